// The values that no step computes: from constants, from the thread's number, or from the table.
#include "gpu/engine/compile/write/writer.h"

const char *stack_frame(IrWriter *w) { return w->function ? "%stack_frame" : "0"; }

static const char *apply_formula(IrWriter *w, const char *thread, uint32_t divisor,
                                 uint32_t modulus, bool is_vector) {
  const char *type = is_vector ? vector_of(w, "i32") : "i32";
  const char *operations[] = {"udiv", "urem"};
  const uint32_t operands[] = {divisor, modulus};
  for (unsigned k = 0; k < 2 && operands[k]; k++) {
    const char *operand = words(w, "%" PRIu32, operands[k]);
    thread = ir(w, "%s %s %s, %s", operations[k], type, thread,
                is_vector ? ir_splat(w, "i32", operand) : operand);
  }
  return thread;
}

static void fill_from_thread(IrWriter *w, ValueBundle *bundle, uint32_t divisor, uint32_t modulus) {
  ValueBundle threads = {.shape.kind = SHAPE_PATTERN, .width = WIDTH_32};
  bool is_vector = bundle->shape.kind != SHAPE_PATTERN;
  for (unsigned lane = 0; lane < w->lanes; lane++) threads.shape.pattern[lane] = (int32_t)lane;
  FOR_EACH_CHUNK(u, w) {
    if (bundle->shape.is_common) {
      bundle->part[u] = "0";
      continue;
    }
    threads.part[u] = ir(w, "add nuw nsw i32 %s, %u", w->first_thread, u * w->lanes);
    const char *thread = is_vector ? bundle_vector(w, &threads, u) : threads.part[u];
    bundle->part[u] = apply_formula(w, thread, divisor, modulus, is_vector);
  }
}

static const char *from_table(IrWriter *w, const ValueInfo *info) {
  size_t place = 0;
  CompiledCode *code = w->code;
  while (place < code->presets.count &&
         memcmp(&code->presets.items[place], &info->preset, sizeof(Preset)) != 0)
    place++;
  if (place == code->presets.count) VEC_PUSH(&code->presets, info->preset);
  const char *bits = ir(w, "load i64, ptr %s, !invariant.load !1",
                        ir_offset(w, "%presets", words(w, "%zu", place * sizeof(uint64_t))));
  return ir_resize(w, bits, 64,
                   info->width == WIDTH_64   ? 64
                   : info->width == WIDTH_32 ? 32
                                             : 1,
                   false);
}

ValueBundle preset_get(IrWriter *w, Value value) {
  const ValueInfo *info = graph_value(w->graph, value);
  ValueBundle bundle = {.shape = w->plan->values[value].shape, .width = info->width};
  uint32_t divisor, modulus;
  uint64_t bits;
  const char *scalar;
  if (known_bits(w->plan, value, &bits)) {
    scalar = words(w, "%" PRId64, info->width == WIDTH_32 ? (int32_t)bits : (int64_t)bits);
  } else if (thread_formula(w->plan, info->preset, &divisor, &modulus)) {
    fill_from_thread(w, &bundle, divisor, modulus);
    return bundle;
  } else if (info->preset.kind == PRESET_FRAME) {
    scalar = ir_resize(w, stack_frame(w), 32, info->width == WIDTH_64 ? 64 : 32, false);
  } else {
    scalar = from_table(w, info);
  }
  FOR_EACH_CHUNK(u, w) bundle.part[u] = scalar;
  return bundle;
}
