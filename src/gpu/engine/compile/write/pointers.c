// Loads through a pointer that all lanes share, though nothing says so beforehand. Functions that
// are not inlined do little else: they read `this`, and their callers' variables by reference. The
// code tries the stack, the aim and the haunts in turn, each with a few scalar instructions.
#include "gpu/engine/compile/write/writer.h"
#include "gpu/ir/windows.h"

enum { WORD_BYTES = 4 };

typedef struct {
  uint32_t number;
  const Errand *errand;
  const char *address; // of the span
  const char *after;
} Following;

// Goes on only if the condition holds.
static void require(IrWriter *w, const char *condition, const char *otherwise) {
  const char *holds = ir_new_label(w);
  ir_do(w, "br i1 %s, label %%%s, label %%%s", condition, holds, otherwise);
  ir_begin(w, holds);
}

// If the active lanes have one index, the bits of all together are that.
static const char *find_common_index(IrWriter *w, const ValueBundle *index, const char *otherwise) {
  const char *vector = vector_of(w, "i64"), *all = ZEROS;
  FOR_EACH_CHUNK(u, w)
  all = ir(w, "or %s %s, %s", vector, all,
           ir(w, "select %s %s, %s %s, %s " ZEROS, vector_of(w, "i1"), w->masks.part[u], vector,
              index->part[u], vector));
  ir_declare(w, "i64 @llvm.vector.reduce.or.v%ui64(%s)", w->lanes, vector);
  const char *common =
      ir(w, "call i64 @llvm.vector.reduce.or.v%ui64(%s %s)", w->lanes, vector, all);
  const char *expected = ir_splat(w, "i64", common);
  Masks others = {0};
  FOR_EACH_CHUNK(u, w)
  others.part[u] =
      mask_and(w, w->masks.part[u], ir(w, "icmp ne %s %s, %s", vector, index->part[u], expected));
  require(w, ir(w, "xor i1 %s, true", masks_any(w, others)), otherwise);
  return common;
}

static void put_element(IrWriter *w, const Following *f, unsigned k, const char *const *chunks) {
  unsigned count = f->errand->steps[0]->out_count;
  const Step *step = f->errand->steps[k / count];
  ValueBundle out = vector_bundle(graph_value(w->graph, step->out[k % count])->width);
  FOR_EACH_CHUNK(u, w) out.part[u] = chunks[u];
  results_put(w, step, k % count, &out);
}

static const char *stack_word(IrWriter *w, const char *row, uint32_t place, unsigned u) {
  uint32_t beyond = (u * w->code->stack_bytes + place) * w->lanes;
  return ir_load(w, vector_of(w, "i32"), ir_offset(w, row, words(w, "%" PRIu32, beyond)));
}

static void try_stack(IrWriter *w, const Following *f) {
  const char *otherwise = ir_new_label(w), *wide = vector_of(w, "i64");
  const char *offset = ir(w, "sub i64 %s, %" PRIu64, f->address, LOCAL_WINDOW + STACK_BASE);
  const char *limit =
      ir(w, "add i64 %s, %" PRId64, ir_resize(w, stack_frame(w), 32, 64, false),
         (int64_t)w->graph->functions.items[w->function].stack_bytes - f->errand->span);
  require(w,
          ir(w, "and i1 %s, %s", ir(w, "icmp sge i64 %s, 0", offset),
             ir(w, "icmp sle i64 %s, %s", offset, limit)),
          otherwise);
  const char *row = ir(w, "getelementptr [%u x i8], ptr %s, i64 %s", w->lanes,
                       ir_load(w, "ptr", ir_slot(w, "ptr", "stacks")), offset);
  for (unsigned k = 0; k < f->errand->element_count; k++) {
    const char *chunks[MAX_CHUNKS];
    uint32_t place = f->errand->element_places[k];
    FOR_EACH_CHUNK(u, w) {
      chunks[u] = stack_word(w, row, place, u);
      if (f->errand->steps[0]->detail.access.element_bytes == WORD_BYTES) continue;
      const char *high = ir_resize(w, stack_word(w, row, place + WORD_BYTES, u), 32, 64, true);
      chunks[u] = ir(w, "or %s %s, %s", wide, ir(w, "shl %s %s, splat (i64 32)", wide, high),
                     ir_resize(w, chunks[u], 32, 64, true));
    }
    put_element(w, f, k, chunks);
  }
  ir_do(w, "br label %%%s", f->after);
  ir_begin(w, otherwise);
}

static void load_for_all(IrWriter *w, const Following *f, const char *host, const char *offset) {
  const char *type = element_type(w, f->errand->steps[0]);
  const char *span = ir(w, "getelementptr i8, ptr %s, i64 %s", host, offset);
  for (unsigned k = 0; k < f->errand->element_count; k++) {
    const char *place = ir_offset(w, span, words(w, "%" PRIu32, f->errand->element_places[k]));
    const char *value = ir_splat(w, type, ir_load(w, type, place));
    const char *chunks[MAX_CHUNKS];
    FOR_EACH_CHUNK(u, w) chunks[u] = value;
    put_element(w, f, k, chunks);
  }
  ir_do(w, "br label %%%s", f->after);
}

static void try_aim(IrWriter *w, const Following *f) {
  const char *otherwise = ir_new_label(w);
  const char *offset =
      ir(w, "sub i64 %s, %s", f->address, aim_field(w, f->number, "i64", offsetof(Aim, start)));
  const char *fits =
      ir(w, "icmp ult i64 %s, %s", ir(w, "lshr i64 %s, %u", offset, f->errand->unit_bits),
         aim_field(w, f->number, "i64", offsetof(Aim, limit)));
  const char *is_free =
      ir(w, "icmp eq i8 %s, 0", aim_field(w, f->number, "i8", offsetof(Aim, is_watched)));
  require(w, ir(w, "and i1 %s, %s", fits, is_free), otherwise);
  load_for_all(w, f, aim_field(w, f->number, "ptr", offsetof(Aim, host)), offset);
  ir_begin(w, otherwise);
}

#define HAUNT_FIELD(w, haunt, type, field)                                                         \
  ir_load(w, type, ir_offset(w, haunt, words(w, "%zu", offsetof(Haunt, field))))

// Only those on the heap are found here.
static void try_haunts(IrWriter *w, const Following *f, const char *otherwise) {
  const char *table = ir_load(w, "ptr", FRAME_FIELD(w, haunts));
  require(w, ir(w, "icmp ne ptr %s, null", table), otherwise);
  const char *key =
      ir(w, "xor i64 %s, %" PRIu64, ir(w, "lshr i64 %s, %d", f->address, HAUNT_HEAP_BITS),
         haunt_salt(f->number));
  const char *place =
      ir(w, "lshr i64 %s, %d", ir(w, "mul i64 %s, %" PRId64, key, (int64_t)HAUNT_FACTOR),
         64 - HAUNT_BITS);
  const char *haunt =
      ir(w, "getelementptr [%zu x i8], ptr %s, i64 %s", sizeof(Haunt), table, place);
  const char *offset = ir(w, "sub i64 %s, %s", f->address, HAUNT_FIELD(w, haunt, "i64", start));
  const char *fits = ir(w, "icmp ult i64 %s, %s", offset,
                        ir_resize(w, HAUNT_FIELD(w, haunt, "i32", limit), 32, 64, false));
  const char *is_own =
      ir(w, "icmp eq i32 %s, %" PRIu32, HAUNT_FIELD(w, haunt, "i32", errand), f->number);
  require(w, ir(w, "and i1 %s, %s", fits, is_own), otherwise);
  load_for_all(w, f, HAUNT_FIELD(w, haunt, "ptr", host), offset);
}

void write_common_loads(IrWriter *w, uint32_t errand, const char *after) {
  Following f = {errand, &w->code->errands.items[errand], NULL, after};
  const Step *step = f.errand->steps[0];
  const AccessDetail *detail = &step->detail.access;
  ValueBundle index = value_get(w, step->in[ACCESS_INDEX]);
  if (!w->function || step->op != OP_LOAD || detail->window || detail->element_bytes < WORD_BYTES ||
      index.width != WIDTH_64 || index.shape.kind != SHAPE_VECTOR)
    return;
  const char *otherwise = ir_new_label(w), *base = value_get(w, step->in[ACCESS_BASE]).part[0];
  const char *scaled =
      ir(w, "mul i64 %s, %" PRIu32, find_common_index(w, &index, otherwise), detail->scale);
  f.address = ir(w, "add i64 %s, %" PRId64, ir(w, "add i64 %s, %s", base, scaled),
                 (int64_t)f.errand->least_offset);
  require(w,
          ir(w, "icmp eq i64 %s, 0",
             ir(w, "and i64 %s, %u", f.address, (1U << f.errand->unit_bits) - 1)),
          otherwise);
  try_stack(w, &f);
  try_aim(w, &f);
  try_haunts(w, &f, otherwise);
  ir_begin(w, otherwise);
}
