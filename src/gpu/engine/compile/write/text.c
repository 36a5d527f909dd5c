// Instructions, blocks, variables and masks, as the text of LLVM's IR.
#include "gpu/engine/compile/write/writer.h"

#define FORMATTED(text, w, format)                                                                 \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  const char *text = arena_vformat(&(w)->arena, format, arguments);                                \
  va_end(arguments)

const char *words(IrWriter *w, const char *format, ...) {
  FORMATTED(text, w, format);
  return text;
}

const char *ir(IrWriter *w, const char *format, ...) {
  FORMATTED(text, w, format);
  const char *name = words(w, "%%t%u", w->next_name++);
  text_format(&w->body, "  %s = %s\n", name, text);
  return name;
}

void ir_do(IrWriter *w, const char *format, ...) {
  FORMATTED(text, w, format);
  text_format(&w->body, "  %s\n", text);
}

void ir_declare(IrWriter *w, const char *format, ...) {
  FORMATTED(text, w, format);
  if (map_get_name(&w->declared, text)) return;
  map_put_name(&w->declared, text, w);
  text_format(&w->declarations, "declare %s\n", text);
}

const char *ir_new_label(IrWriter *w) { return words(w, "b%u", w->next_name++); }

void ir_begin(IrWriter *w, const char *label) { text_format(&w->body, "%s:\n", label); }

void ir_go_on(IrWriter *w, const char *label) {
  ir_do(w, "br label %%%s", label);
  ir_begin(w, label);
}

const char *ir_if_rare(IrWriter *w, const char *condition) {
  const char *rare = ir_new_label(w), *after = ir_new_label(w);
  ir_do(w, "br i1 %s, label %%%s, label %%%s, !prof !0", condition, rare, after);
  ir_begin(w, rare);
  return after;
}

void ir_end_if(IrWriter *w, const char *condition, BlockEnding ending) {
  const char *after = ir_new_label(w);
  ir_do(w, "br i1 %s, label %%ending%d, label %%%s, !prof !0", condition, ending, after);
  ir_begin(w, after);
}

const char *ir_slot(IrWriter *w, const char *type, const char *name) {
  void **known = map_slot(&w->slot_names, name, strlen(name));
  if (*known) return *known;
  *known = (void *)words(w, "%%%s", name);
  text_format(&w->slots, "  %%%s = alloca %s, align 64\n", name, type);
  return *known;
}

const char *ir_load(IrWriter *w, const char *type, const char *place) {
  return ir(w, "load %s, ptr %s, align 1", type, place);
}

void ir_store(IrWriter *w, const char *type, const char *value, const char *place) {
  ir_do(w, "store %s %s, ptr %s, align 1", type, value, place);
}

const char *ir_offset(IrWriter *w, const char *place, const char *bytes) {
  return strcmp(bytes, "0") ? ir(w, "getelementptr i8, ptr %s, i64 %s", place, bytes) : place;
}

const char *scalar_type(Width width) {
  return width == WIDTH_64 ? "i64" : width == WIDTH_32 ? "i32" : "i1";
}

const char *vector_of(IrWriter *w, const char *type) {
  return words(w, "<%u x %s>", w->lanes, type);
}

const char *ir_splat(IrWriter *w, const char *type, const char *scalar) {
  if (*scalar != '%') return words(w, "splat (%s %s)", type, scalar);
  const char *vector = vector_of(w, type);
  const char *first = ir(w, "insertelement %s poison, %s %s, i32 0", vector, type, scalar);
  return ir(w, "shufflevector %s %s, %s poison, %s " ZEROS, vector, first, vector,
            vector_of(w, "i32"));
}

static const char *list_lanes(IrWriter *w, const char *type, const int32_t *lanes, bool has_gaps) {
  Text text = {0};
  for (unsigned lane = 0; lane < w->lanes; lane++) {
    text_format(&text, "%s%s ", lane ? ", " : "<", type);
    text_format(&text, has_gaps && lanes[lane] < 0 ? "poison" : "%" PRId32, lanes[lane]);
  }
  text_format(&text, ">");
  return text_move(&w->arena, &text);
}

const char *ir_constants(IrWriter *w, const char *type, const int32_t *lanes) {
  return list_lanes(w, type, lanes, false);
}

const char *ir_shuffle(IrWriter *w, const char *type, const char *a, const char *b,
                       const int32_t *from) {
  const char *vector = vector_of(w, type);
  return ir(w, "shufflevector %s %s, %s %s, %s %s", vector, a, vector, b, vector_of(w, "i32"),
            list_lanes(w, "i32", from, true));
}

const char *ir_resize(IrWriter *w, const char *value, unsigned from_bits, unsigned to_bits,
                      bool is_vector) {
  if (from_bits == to_bits) return value;
  const char *from = words(w, "i%u", from_bits), *to = words(w, "i%u", to_bits);
  return ir(w, "%s %s %s to %s", from_bits < to_bits ? "zext" : "trunc",
            is_vector ? vector_of(w, from) : from, value, is_vector ? vector_of(w, to) : to);
}

const char *mask_and(IrWriter *w, const char *a, const char *b) {
  if (mask_is_full(a) || mask_is_full(b)) return mask_is_full(a) ? b : a;
  return ir(w, "and %s %s, %s", vector_of(w, "i1"), a, b);
}

static const char *mask_bits(IrWriter *w, const char *mask) {
  return ir(w, "bitcast %s %s to i%u", vector_of(w, "i1"), mask, w->lanes);
}

const char *mask_any(IrWriter *w, const char *mask) {
  return mask_is_full(mask) ? "true" : ir(w, "icmp ne i%u %s, 0", w->lanes, mask_bits(w, mask));
}

const char *masks_any(IrWriter *w, Masks masks) {
  const char *all = masks.part[0];
  for (unsigned u = 1; u < w->chunks; u++)
    all = ir(w, "or %s %s, %s", vector_of(w, "i1"), all, masks.part[u]);
  return mask_any(w, all);
}

const char *masks_bits(IrWriter *w, Masks masks) {
  if (mask_is_full(masks.part[0]) && mask_is_full(masks.part[w->chunks - 1]))
    return words(w, "%" PRId64, (int64_t)(UINT64_MAX >> (64 - w->chunks * w->lanes)));
  const char *all = "0";
  FOR_EACH_CHUNK(u, w) {
    const char *own = ir_resize(w, mask_bits(w, masks.part[u]), w->lanes, 64, false);
    all = ir(w, "or i64 %s, %s", all, ir(w, "shl i64 %s, %u", own, u * w->lanes));
  }
  return all;
}

Masks masks_of_bits(IrWriter *w, const char *bits) {
  Masks masks = {0};
  FOR_EACH_CHUNK(u, w) {
    const char *own =
        ir_resize(w, ir(w, "lshr i64 %s, %u", bits, u * w->lanes), 64, w->lanes, false);
    masks.part[u] = ir(w, "bitcast i%u %s to %s", w->lanes, own, vector_of(w, "i1"));
  }
  return masks;
}
