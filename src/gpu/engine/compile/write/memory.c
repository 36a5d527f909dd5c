// What all accesses share: their elements, LLVM's masked accesses, and the hash.
#include "gpu/engine/compile/write/writer.h"

// A generic address may be known to come from there.
static bool is_on_stack(const IrWriter *w, const Step *step) {
  const Roots *all = w->plan->roots;
  uint64_t roots = roots_of_step(all, step), on_stack = 0;
  for (unsigned i = 0; i < all->count; i++)
    if (all->presets[i].kind == PRESET_CONSTANT && in_window(all->presets[i].bits, LOCAL_WINDOW))
      on_stack |= UINT64_C(1) << i;
  return roots ? !(roots & ~on_stack) : step->detail.access.window == LOCAL_WINDOW;
}

void write_access(IrWriter *w, const Step *step) {
  if (is_on_stack(w, step) && step->op != OP_ATOMIC)
    write_local_access(w, step);
  else if (!write_patterned_access(w, step))
    write_scattered_access(w, step);
}

void hash_mix(IrWriter *w, const char *value) {
  const char *place = ir_slot(w, "i64", "hash");
  const char *product = ir(w, "mul i64 %s, -7046029254386353131",
                           ir(w, "xor i64 %s, %s", ir_load(w, "i64", place), value));
  ir_declare(w, "i64 @llvm.fshl.i64(i64, i64, i64)");
  ir_store(w, "i64", ir(w, "call i64 @llvm.fshl.i64(i64 %s, i64 %s, i64 29)", product, product),
           place);
}

// The factors are as good as random. A sum lets the compiler hoist most of its terms out of loops.
void hash_add(IrWriter *w, const char *value) {
  uint64_t factor = hash_bytes(0, &w->next_name, sizeof w->next_name) | 1;
  const char *term = ir(w, "mul i64 %s, %" PRIu64, value, factor);
  w->node_hash =
      ir(w, "add i64 %s, %s", w->node_hash ? w->node_hash : words(w, "%u", w->next_name), term);
}

void hash_end_node(IrWriter *w) {
  if (!w->node_hash) return;
  hash_mix(w, ir(w, "xor i64 %s, %s", w->node_hash,
                 ir(w, "mul i64 %s, 6364136223846793005", masks_bits(w, w->masks))));
  w->node_hash = NULL;
}

static unsigned element_bits(const Step *step) { return 8U * step->detail.access.element_bytes; }

const char *element_type(IrWriter *w, const Step *step) {
  return words(w, "i%u", element_bits(step));
}

const char *element_loaded(IrWriter *w, const Step *step, const char *value, bool is_vector) {
  return ir_resize(w, value, element_bits(step), element_bits(step) == 64 ? 64 : 32, is_vector);
}

const char *element_to_store(IrWriter *w, const Step *step, const ValueBundle *bundle, unsigned u) {
  return ir_resize(w, bundle_vector(w, bundle, u), bundle->width == WIDTH_64 ? 64 : 32,
                   element_bits(step), true);
}

const char *masked_load(IrWriter *w, const char *type, const char *place, const char *mask) {
  const char *vector = vector_of(w, type), *masks = vector_of(w, "i1");
  if (mask_is_full(mask)) return ir_load(w, vector, place);
  const char *name = words(w, "@llvm.masked.load.v%u%s.p0", w->lanes, type);
  ir_declare(w, "%s %s(ptr, i32, %s, %s)", vector, name, masks, vector);
  return ir(w, "call %s %s(ptr %s, i32 1, %s %s, %s " ZEROS ")", vector, name, place, masks, mask,
            vector);
}

// Only AVX-512 is as quick with a mask as without.
void masked_store(IrWriter *w, const char *type, const char *value, const char *place,
                  const char *mask) {
  const char *vector = vector_of(w, type), *masks = vector_of(w, "i1"), *after = NULL;
  if (mask_is_full(mask)) return ir_store(w, vector, value, place);
  if (w->lanes < MAX_CHUNK_LANES && *mask == '%') {
    const char *whole = ir_new_label(w), *partial = ir_new_label(w);
    const char *has_gaps = mask_any(w, ir(w, "xor %s %s, " ALL_TRUE, masks, mask));
    after = ir_new_label(w);
    ir_do(w, "br i1 %s, label %%%s, label %%%s", has_gaps, partial, whole);
    ir_begin(w, whole);
    ir_store(w, vector, value, place);
    ir_do(w, "br label %%%s", after);
    ir_begin(w, partial);
  }
  const char *name = words(w, "@llvm.masked.store.v%u%s.p0", w->lanes, type);
  ir_declare(w, "void %s(%s, ptr, i32, %s)", name, vector, masks);
  ir_do(w, "call void %s(%s %s, ptr %s, i32 1, %s %s)", name, vector, value, place, masks, mask);
  if (after) ir_go_on(w, after);
}

static const char *lane_places(IrWriter *w, const char *place, unsigned unit, const char *indices) {
  return ir(w, "getelementptr [%u x i8], ptr %s, %s %s", unit, place, vector_of(w, "i32"), indices);
}

const char *gather(IrWriter *w, const char *type, const char *place, unsigned unit,
                   const char *indices, const char *mask) {
  const char *vector = vector_of(w, type), *masks = vector_of(w, "i1"),
             *places = vector_of(w, "ptr");
  const char *name = words(w, "@llvm.masked.gather.v%u%s.v%up0", w->lanes, type, w->lanes);
  ir_declare(w, "%s %s(%s, i32, %s, %s)", vector, name, places, masks, vector);
  return ir(w, "call %s %s(%s %s, i32 1, %s %s, %s " ZEROS ")", vector, name, places,
            lane_places(w, place, unit, indices), masks, mask, vector);
}

void scatter(IrWriter *w, const char *type, const char *value, const char *place, unsigned unit,
             const char *indices, const char *mask) {
  const char *vector = vector_of(w, type), *masks = vector_of(w, "i1"),
             *places = vector_of(w, "ptr");
  const char *name = words(w, "@llvm.masked.scatter.v%u%s.v%up0", w->lanes, type, w->lanes);
  ir_declare(w, "void %s(%s, %s, i32, %s)", name, vector, places, masks);
  ir_do(w, "call void %s(%s %s, %s %s, i32 1, %s %s)", name, vector, value, places,
        lane_places(w, place, unit, indices), masks, mask);
}
