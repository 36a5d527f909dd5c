// Chooses each instruction's handler, from the widest instruction set that the processor has.
#include <string.h>

#include "exec/run/warp.h"
#include "exec/simd/variants.h"

typedef struct {
  Handler *(*lanewise)(const Insn *in);
  Handler *(*access)(const Insn *in);
  Handler *matrix;
} Variant;

// WARPLAB_SIMD=baseline or avx2 sets a ceiling, so that one machine can test them all.
static Variant choose_variant(void) {
#ifdef __x86_64__
  const char *ceiling = getenv("WARPLAB_SIMD");
  bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
              __builtin_cpu_supports("bmi2") && !(ceiling && strcmp(ceiling, "baseline") == 0);
  bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                __builtin_cpu_supports("avx512dq") && !(ceiling && strcmp(ceiling, "avx2") == 0);
  if (avx2 && avx512)
    return (Variant){lanewise_handler_avx512, access_handler_avx512, exec_matrix_avx512};
  if (avx2) return (Variant){lanewise_handler_avx2, access_handler_avx2, exec_matrix_avx2};
#endif
  return (Variant){lanewise_handler_baseline, access_handler_baseline, exec_matrix_baseline};
}

Handler *handler_for(const Insn *in) {
  static Handler *const special[OP_COUNT] = {
#define SPECIAL(enumerator, handler) [OP_##enumerator] = (handler),
      SPECIAL_OPS(SPECIAL)
#undef SPECIAL
  };
  static Variant variant;
  if (!variant.lanewise) variant = choose_variant();
  if (op_is_lanewise(in->op)) return variant.lanewise(in);
  if (in->op == OP_MATRIX) return variant.matrix;
  return op_is_access(in->op) ? variant.access(in) : special[in->op];
}
