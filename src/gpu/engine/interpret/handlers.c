// Chooses each instruction's handlers, from the widest instruction set that the processor has.
#include <string.h>

#include "gpu/engine/interpret/simd/variants.h"
#include "gpu/engine/interpret/translation.h"
#include "gpu/engine/schedule/gang.h"

typedef struct {
  void (*choose_lanewise)(Insn *in);
  Handler *(*access)(const Insn *in);
  GangHandler *(*gang_access)(const Insn *in);
  GangHandler *(*control)(Op op);
  Handler *matrix;
} Variant;

#define VARIANT(name)                                                                              \
  (Variant) {                                                                                      \
    choose_lanewise_##name, access_handler_##name, gang_access_handler_##name,                     \
        control_handler_##name, exec_matrix_##name                                                 \
  }

// WARPLAB_SIMD=baseline or avx2 sets a ceiling, so that one machine can test them all.
static Variant choose_variant(void) {
#ifdef HAS_AVX_VARIANTS
  const char *ceiling = getenv("WARPLAB_SIMD");
  bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
              __builtin_cpu_supports("bmi2") && !(ceiling && strcmp(ceiling, "baseline") == 0);
  bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                __builtin_cpu_supports("avx512dq") && !(ceiling && strcmp(ceiling, "avx2") == 0);
  if (avx2 && avx512) return VARIANT(avx512);
  if (avx2) return VARIANT(avx2);
#endif
  return VARIANT(baseline);
}

static void choose_for(const Variant *variant, Insn *in) {
  static Handler *const special[OP_COUNT] = {
#define SPECIAL(enumerator, name) [OP_##enumerator] = exec_##name,
      SPECIAL_OPS(SPECIAL)
#undef SPECIAL
  };
  if (op_is_lanewise(in->op)) {
    variant->choose_lanewise(in);
  } else if (op_is_access(in->op)) {
    in->step = variant->access(in);
    in->run = variant->gang_access(in);
  } else {
    in->step = in->op == OP_MATRIX ? variant->matrix : special[in->op];
    in->run = in->op < OP_JUMP ? gang_step_each : variant->control(in->op);
  }
}

void choose_handlers(Insn *code, size_t count) {
  Variant variant = choose_variant();
  for (size_t i = 0; i < count; i++) choose_for(&variant, &code[i]);
}
