#include "base/processor.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

const Processor *processor_find(void) {
#ifdef __x86_64__
  static const Processor all[] = {{PROCESSOR_BASELINE, "baseline", 0, 0},
                                  {PROCESSOR_AVX2, "avx2", 8, 16},
                                  {PROCESSOR_AVX512, "avx512", 16, 32}};
  const char *ceiling = getenv("WARPLAB_SIMD");
  // The names of whole levels, such as "x86-64-v3", need GCC 12.
  bool has_next[] = {__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                         __builtin_cpu_supports("bmi2"),
                     __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                         __builtin_cpu_supports("avx512dq"),
                     false};
  const Processor *best = all;
  while (has_next[best->kind] && !(ceiling && !strcmp(ceiling, best->name))) best++;
  return best;
#else
  static const Processor pairs_of_128_bits = {PROCESSOR_BASELINE, "baseline", 8, 16};
  return &pairs_of_128_bits;
#endif
}
