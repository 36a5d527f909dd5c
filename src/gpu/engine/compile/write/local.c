// Accesses to the threads' stacks. The same word of a chunk's stacks is one vector, so all of them
// are made of whole words.
#include "gpu/engine/compile/write/writer.h"

enum { WORD_BYTES = 4 };

// Offsets in the stack: one scalar for all lanes, or vectors.
static ValueBundle find_offsets(IrWriter *w, const Step *step) {
  const AccessDetail *detail = &step->detail.access;
  ValueBundle index = value_get(w, step->in[ACCESS_INDEX]),
              base = value_get(w, step->in[ACCESS_BASE]);
  bool is_vector = !index.shape.is_common || !shape_is_flat(&index.shape);
  ValueBundle offsets =
      is_vector ? vector_bundle(WIDTH_32) : (ValueBundle){index.shape, WIDTH_32, {0}};
  const char *added = ir(w, "add i32 %s, %" PRId32, ir_resize(w, base.part[0], 64, 32, false),
                         (int32_t)((uint32_t)detail->offset - STACK_BASE));
  const char *scale = words(w, "%" PRIu32, detail->scale),
             *type = is_vector ? vector_of(w, "i32") : "i32";
  if (is_vector) added = ir_splat(w, "i32", added), scale = ir_splat(w, "i32", scale);
  FOR_EACH_CHUNK(u, w) {
    const char *own = is_vector ? bundle_vector(w, &index, u) : index.part[u];
    own = ir_resize(w, own, index.width == WIDTH_64 ? 64 : 32, 32, is_vector);
    offsets.part[u] = u && !is_vector ? offsets.part[0]
                                      : ir(w, "add %s %s, %s", type,
                                           ir(w, "mul %s %s, %s", type, own, scale), added);
  }
  return offsets;
}

static void check_offsets(IrWriter *w, const Step *step, const ValueBundle *offsets) {
  int64_t own_bytes = w->graph->functions.items[w->function].stack_bytes;
  const char *last = ir(w, "add i32 %s, %" PRId64, stack_frame(w), own_bytes - step->site.bytes);
  ir_end_if(w, ir(w, "icmp slt i32 %s, 0", last), BLOCK_ABANDONED);
  bool is_vector = offsets->shape.kind != SHAPE_PATTERN;
  const char *type = is_vector ? vector_of(w, "i32") : "i32",
             *low_bits = words(w, "%d", step->site.bytes - 1);
  if (is_vector) last = ir_splat(w, "i32", last), low_bits = ir_splat(w, "i32", low_bits);
  Masks strays = {0};
  FOR_EACH_CHUNK(u, w) {
    const char *is_beyond = ir(w, "icmp ugt %s %s, %s", type, offsets->part[u], last);
    const char *is_misaligned = ir(w, "icmp ne %s %s, " ZEROS, type,
                                   ir(w, "and %s %s, %s", type, offsets->part[u], low_bits));
    const char *is_bad =
        ir(w, "or %s %s, %s", is_vector ? vector_of(w, "i1") : "i1", is_beyond, is_misaligned);
    if (!is_vector) return ir_end_if(w, is_bad, BLOCK_ABANDONED);
    strays.part[u] = mask_and(w, w->masks.part[u], is_bad);
  }
  ir_end_if(w, masks_any(w, strays), BLOCK_ABANDONED);
}

// One chunk's word at some offset.
typedef struct {
  const char *place, *indices; // the second is NULL if all lanes have one offset
  const char *shifts, *mask;   // the bits below the element
} StackWord;

static StackWord find_word(IrWriter *w, const ValueBundle *offsets, unsigned beyond, unsigned u) {
  const char *vector = vector_of(w, "i32");
  const char *stacks = ir_offset(w, ir_load(w, "ptr", ir_slot(w, "ptr", "stacks")),
                                 words(w, "%" PRIu32, u * w->lanes * w->code->stack_bytes));
  const char *own =
      ir(w, "add %s %s, splat (i32 %u)", vector, bundle_vector(w, offsets, u), beyond);
  StackWord word = {
      stacks, NULL,
      ir(w, "shl %s %s, splat (i32 3)", vector, ir(w, "and %s %s, splat (i32 3)", vector, own)),
      w->masks.part[u]};
  if (offsets->shape.kind == SHAPE_PATTERN) {
    const char *aligned =
        ir(w, "and i32 %s, -4", ir(w, "add i32 %s, %u", offsets->part[u], beyond));
    word.place = ir(w, "getelementptr [%u x i8], ptr %s, i32 %s", w->lanes, stacks, aligned);
    return word;
  }
  int32_t lanes[MAX_CHUNK_LANES];
  for (unsigned lane = 0; lane < w->lanes; lane++) lanes[lane] = (int32_t)lane;
  const char *row = ir(w, "mul %s %s, splat (i32 %u)", vector,
                       ir(w, "lshr %s %s, splat (i32 2)", vector, own), w->lanes);
  word.indices = ir(w, "add %s %s, %s", vector, row, ir_constants(w, "i32", lanes));
  return word;
}

static const char *load_word(IrWriter *w, const StackWord *word) {
  return word->indices ? gather(w, "i32", word->place, WORD_BYTES, word->indices, word->mask)
                       : ir_load(w, vector_of(w, "i32"), word->place);
}

// Blending lets a load that follows take the value straight from the store.
static void store_word(IrWriter *w, const StackWord *word, const char *value) {
  const char *vector = vector_of(w, "i32");
  if (word->indices)
    return scatter(w, "i32", value, word->place, WORD_BYTES, word->indices, word->mask);
  if (!mask_is_full(word->mask))
    value = ir(w, "select %s %s, %s %s, %s %s", vector_of(w, "i1"), word->mask, vector, value,
               vector, load_word(w, word));
  ir_store(w, vector, value, word->place);
}

static const char *low_ones(IrWriter *w, unsigned bytes) {
  return words(w, "splat (i32 %u)", (1U << 8 * bytes) - 1);
}

static const char *load_element(IrWriter *w, const ValueBundle *offsets, unsigned at,
                                unsigned bytes, unsigned u) {
  StackWord word = find_word(w, offsets, at, u);
  const char *vector = vector_of(w, "i32"), *wide = vector_of(w, "i64"), *low = load_word(w, &word);
  if (bytes == WORD_BYTES) return low;
  if (bytes < WORD_BYTES)
    return ir(w, "and %s %s, %s", vector, ir(w, "lshr %s %s, %s", vector, low, word.shifts),
              low_ones(w, bytes));
  word = find_word(w, offsets, at + WORD_BYTES, u);
  const char *high =
      ir(w, "shl %s %s, splat (i64 32)", wide, ir_resize(w, load_word(w, &word), 32, 64, true));
  return ir(w, "or %s %s, %s", wide, high, ir_resize(w, low, 32, 64, true));
}

static void store_element(IrWriter *w, const ValueBundle *offsets, unsigned at, unsigned bytes,
                          const ValueBundle *in, unsigned u) {
  StackWord word = find_word(w, offsets, at, u);
  const char *vector = vector_of(w, "i32"), *whole = bundle_vector(w, in, u);
  const char *low = ir_resize(w, whole, in->width == WIDTH_64 ? 64 : 32, 32, true);
  if (bytes < WORD_BYTES) {
    const char *old = load_word(w, &word),
               *field = ir(w, "shl %s %s, %s", vector, low_ones(w, bytes), word.shifts);
    const char *changes =
        ir(w, "xor %s %s, %s", vector, old, ir(w, "shl %s %s, %s", vector, low, word.shifts));
    low = ir(w, "xor %s %s, %s", vector, old, ir(w, "and %s %s, %s", vector, changes, field));
  }
  store_word(w, &word, low);
  if (bytes <= WORD_BYTES) return;
  word = find_word(w, offsets, at + WORD_BYTES, u);
  store_word(
      w, &word,
      ir_resize(w, ir(w, "lshr %s %s, splat (i64 32)", vector_of(w, "i64"), whole), 64, 32, true));
}

void write_local_access(IrWriter *w, const Step *step) {
  unsigned bytes = step->detail.access.element_bytes;
  ValueBundle offsets = find_offsets(w, step);
  check_offsets(w, step, &offsets);
  for (unsigned k = 0; k < step->detail.access.elements; k++) {
    if (step->op == OP_STORE) {
      ValueBundle in = value_get_bits(w, step->in[ACCESS_DATA + k]);
      FOR_EACH_CHUNK(u, w) store_element(w, &offsets, k * bytes, bytes, &in, u);
      continue;
    }
    ValueBundle out = vector_bundle(graph_value(w->graph, step->out[k])->width);
    FOR_EACH_CHUNK(u, w) out.part[u] = load_element(w, &offsets, k * bytes, bytes, u);
    value_set(w, step->out[k], out);
  }
}
