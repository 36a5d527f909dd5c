// Times a program's launches on inputs that change from round to round, and verifies the last
// round's result. It prints the times of the first round and of the best; a wrong result exits 1.
#pragma once
#include <math.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

const int ROUNDS = 4;

inline unsigned random_bits() {
  static unsigned long state = 1;
  return (state = state * 6364136223846793005ul + 1442695040888963407ul) >> 32;
}

// Each gives an array's element from its index.
inline float uniform(int) { return (random_bits() >> 8) / 16777216.0f; }
inline auto below(unsigned limit) {
  return [=](int) { return int((unsigned long)random_bits() * limit >> 32); };
}

inline int blocks_for(int count, int block) { return (count + block - 1) / block; }

// Each round uploads every array, shifted by one more element, so no launch repeats an earlier one.
// A last byte with the round's number sets even arrays of zeros apart.
struct AnyArray {
  static inline AnyArray *newest;
  static inline int shift;
  AnyArray *older = newest;
  size_t count, width;
  char *values;
  Buffer buffer;

  AnyArray(size_t count, size_t width)
      : count(count), width(width), values((char *)calloc(count + ROUNDS, width)),
        buffer(allocate(count * width + 1)) {
    newest = this;
  }
  AnyArray(const AnyArray &) = delete;

  void upload_round() {
    char *first = values + shift * width, *last = first + count * width, value = *last;
    *last = shift;
    upload(buffer, first, count * width + 1);
    *last = value;
  }
  ~AnyArray() { free(values), release(buffer); }
};

template <class T> struct Array : AnyArray {
  explicit Array(int count) : AnyArray(count, sizeof(T)) {} // of zeros
  template <class Make> Array(int count, Make make) : Array(count) {
    for (int i = 0; i < count + ROUNDS; i++) ((T *)values)[i] = make(i);
  }

  // What the last round was given. A reference may work on it in place.
  T &operator[](size_t i) const { return ((T *)values)[shift + i]; }

  template <class U> operator U *() const { return (U *)buffer; }

  // Replaces the host's values with the device's.
  void fetch() const { download(&(*this)[0], buffer, count * width); }
};

inline void require(bool is_right, const char *what) {
  if (!is_right) printf("FAILED: %s\n", what), exit(1);
}

// Compares about 2000 elements, spread over the array, with reference(index). The tolerance is
// relative to 1 + |reference|, and the share `outliers` of them may exceed it.
template <class T, class Reference>
void expect(const Array<T> &array, Reference reference, double tolerance = 0, double outliers = 0) {
  T *result = (T *)malloc(array.count * sizeof(T));
  download(result, array.buffer, array.count * sizeof(T));
  int step = array.count / 2039 | 1, compared = 0, wrong = 0;
  for (int i = array.count - 1; i >= 0; i -= step, compared++) {
    double got = result[i], wanted = reference(i);
    if (fabs(got - wanted) <= tolerance * (1 + fabs(wanted))) continue;
    if (!wrong++ && !outliers) printf("element %d is %.9g, not %.9g\n", i, got, wanted);
  }
  free(result);
  require(wrong <= outliers * compared, "the result differs from the reference");
}

// A raw system call, since warplab's time model replaces the C library's clocks.
inline double real_ms(clockid_t clock) {
  timespec time;
  syscall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

template <class Launches> void timed(Launches launches) {
  [[maybe_unused]] OwnTimer timer;
  double first = 0, best = INFINITY, best_cpu = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    AnyArray::shift = round;
    for (AnyArray *a = AnyArray::newest; a; a = a->older) a->upload_round();
    finish();
    double cpu_start = real_ms(CLOCK_PROCESS_CPUTIME_ID), start = real_ms(CLOCK_MONOTONIC);
    launches();
    finish();
    double ms = real_ms(CLOCK_MONOTONIC) - start;
    best_cpu = fmin(best_cpu, real_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start);
    best = fmin(best, ms);
    if (round == 0) first = ms;
  }
  printf("first=%.3f ms=%.3f cpu=%.3f\n", first, best, best_cpu);
}
