// Chooses each instruction's handlers, from the widest instruction set that the processor has.
#include "base/processor.h"
#include "gpu/engine/interpret/checks.h"
#include "gpu/engine/interpret/fetch.h"
#include "gpu/engine/interpret/simd/variants.h"
#include "gpu/engine/interpret/translation.h"
#include "gpu/engine/schedule/gang.h"

typedef struct {
  void (*choose_lanewise)(Insn *in);
  Handler *(*access)(const Insn *in);
  GangHandler *(*gang_access)(const Insn *in);
  GangHandler *(*control)(Op op);
  Handler *matrix;
  MatrixProduct *multiply;
} Variant;

#define VARIANT(name)                                                                              \
  (Variant) {                                                                                      \
    choose_lanewise_##name, access_handler_##name, gang_access_handler_##name,                     \
        control_handler_##name, exec_matrix_##name, multiply_matrices_##name                       \
  }

static Variant choose_variant(void) {
#ifdef HAS_AVX_VARIANTS
  if (processor_find()->kind == PROCESSOR_AVX512) return VARIANT(avx512);
  if (processor_find()->kind == PROCESSOR_AVX2) return VARIANT(avx2);
#endif
  return VARIANT(baseline);
}

MatrixProduct *tensor_product(void) { return choose_variant().multiply; }

static void choose_for(const Variant *variant, Insn *in) {
  static Handler *const special[OP_COUNT] = {
#define SPECIAL(enumerator, name) [OP_##enumerator] = exec_##name,
      SPECIAL_OPS(SPECIAL)
#undef SPECIAL
  };
  if (op_is_lanewise(in->op)) {
    variant->choose_lanewise(in);
  } else if (in->op == OP_LOAD && in->detail.access.fetch.shape) {
    in->step = exec_fetch;
    in->run = gang_step_each;
  } else if (op_is_access(in->op)) {
    in->step = variant->access(in);
    in->run = variant->gang_access(in);
  } else {
    in->step = in->op == OP_MATRIX ? variant->matrix : special[in->op];
    in->run = in->op == OP_CHECK ? gang_check
              : in->op < OP_JUMP ? gang_step_each
                                 : variant->control(in->op);
  }
}

void choose_handlers(Insn *code, size_t count) {
  Variant variant = choose_variant();
  for (size_t i = 0; i < count; i++) choose_for(&variant, &code[i]);
}
