// Prints each call with its result, so that a run can be compared with a card's.
#pragma once
#include <cstdio>

static inline void show(const char *what, cudaError_t error) {
  printf("%s -> %s\n", what, cudaGetErrorName(error));
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
// Also clears the last error.
#define TRY(...) (show(#__VA_ARGS__, __VA_ARGS__), (void)cudaGetLastError())
#define LAUNCH(...)                                                                                \
  do {                                                                                             \
    __VA_ARGS__;                                                                                   \
    show(#__VA_ARGS__, cudaGetLastError());                                                        \
  } while (0)
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
