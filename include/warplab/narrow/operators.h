// C++'s operators for a 16-bit format and for its pairs.

#define __WARPLAB_ARITHMETIC(T, op, function)                                                      \
  __WARPLAB_ANYWHERE T operator op(const T &__a, const T &__b) { return function(__a, __b); }      \
  __WARPLAB_ANYWHERE T &operator op##=(T &__a, const T &__b) { return __a = function(__a, __b); }

#define __WARPLAB_STEP(T, op, function, one)                                                       \
  __WARPLAB_ANYWHERE T &operator op(T &__a) { return __a = function(__a, one); }                   \
  __WARPLAB_ANYWHERE T operator op(T &__a, int) {                                                  \
    T __old = __a;                                                                                 \
    op __a;                                                                                        \
    return __old;                                                                                  \
  }

#define __WARPLAB_RELATION(T, op, function)                                                        \
  __WARPLAB_ANYWHERE bool operator op(const T &__a, const T &__b) { return function(__a, __b); }

// A pair's functions have a 2 in their names, and a b if they compare both halves.
#define __WARPLAB_OPERATORS(T, two, both, divide, one)                                             \
  __WARPLAB_ARITHMETIC(T, +, __hadd##two)                                                          \
  __WARPLAB_ARITHMETIC(T, -, __hsub##two)                                                          \
  __WARPLAB_ARITHMETIC(T, *, __hmul##two)                                                          \
  __WARPLAB_ARITHMETIC(T, /, divide)                                                               \
  __WARPLAB_STEP(T, ++, __hadd##two, one)                                                          \
  __WARPLAB_STEP(T, --, __hsub##two, one)                                                          \
  __WARPLAB_ANYWHERE T operator+(const T &__a) { return __a; }                                     \
  __WARPLAB_ANYWHERE T operator-(const T &__a) { return __hneg##two(__a); }                        \
  __WARPLAB_RELATION(T, ==, __h##both##eq##two)                                                    \
  __WARPLAB_RELATION(T, !=, __h##both##neu##two)                                                   \
  __WARPLAB_RELATION(T, <, __h##both##lt##two)                                                     \
  __WARPLAB_RELATION(T, <=, __h##both##le##two)                                                    \
  __WARPLAB_RELATION(T, >, __h##both##gt##two)                                                     \
  __WARPLAB_RELATION(T, >=, __h##both##ge##two)

#ifndef __WARPLAB_NO_OPERATORS
__WARPLAB_OPERATORS(__WARPLAB_ONE, , , __hdiv, __WARPLAB_NAME(__warplab_, _truths)(true, true).x)
#endif
#ifndef __WARPLAB_NO_PAIR_OPERATORS
__WARPLAB_OPERATORS(__WARPLAB_TWO, 2, b, __h2div, __WARPLAB_NAME(__warplab_, _truths)(true, true))
#endif

#undef __WARPLAB_OPERATORS
#undef __WARPLAB_RELATION
#undef __WARPLAB_STEP
#undef __WARPLAB_ARITHMETIC
