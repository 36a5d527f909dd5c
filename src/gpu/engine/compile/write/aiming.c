// Finds where a batch of patterned accesses goes: within its aim, at the cost of one comparison for
// each chunk, or else wherever the engine says.
#include "gpu/engine/compile/write/writer.h"

// How far ahead it fetches, for a block of one row and for one of several.
enum { PREFETCH_BYTES = 1024, TILE_PREFETCH_BYTES = 256 };

typedef struct {
  uint32_t number;
  const Errand *errand;
  const AccessDetail *detail;
  const ValueBundle *index;
  const char *base;
  unsigned count;                // of different chunks
  const char *units[MAX_CHUNKS]; // where each begins in the aim, as an address is wide
} Aiming;

// In the width of an address.
static const char *lowest_index(IrWriter *w, const Aiming *a, unsigned u) {
  const char *lowest = ir(w, "add %s %s, %" PRId32, scalar_type(a->index->width), a->index->part[u],
                          a->errand->least_index);
  if (a->index->width == WIDTH_64)
    return ir_resize(w, lowest, 64, a->detail->window ? 32 : 64, false);
  return a->detail->window
             ? lowest
             : ir(w, "%s i32 %s to i64", a->detail->signed_index ? "sext" : "zext", lowest);
}

// Puts where each chunk begins into `pointers`, and returns whether any misses the aim.
static const char *try_aim(IrWriter *w, Aiming *a, const char **pointers) {
  unsigned bits = a->detail->window ? 32 : 64, unit_bits = a->errand->unit_bits;
  // Unless the index counts whole units, each chunk's alignment is tested.
  unsigned shift = a->detail->scale % (1U << unit_bits) ? 0 : unit_bits;
  const char *type = words(w, "i%u", bits),
             *host = aim_field(w, a->number, "ptr", offsetof(Aim, host));
  const char *limit = aim_field(w, a->number, type, offsetof(Aim, limit));
  const char *address = ir_resize(
      w, ir(w, "add i64 %s, %" PRId64, a->base, (int64_t)a->errand->least_offset), 64, bits, false);
  const char *beyond =
      ir(w, "sub %s %s, %s", type, address, aim_field(w, a->number, type, offsetof(Aim, start)));
  const char *misses =
      ir(w, "icmp ne %s %s, 0", type, ir(w, "and %s %s, %u", type, beyond, (1U << shift) - 1));
  beyond = ir(w, "ashr %s %s, %u", type, beyond, shift);
  for (unsigned u = 0; u < a->count; u++) {
    const char *scaled =
        ir(w, "mul %s %s, %" PRIu32, type, lowest_index(w, a, u), a->detail->scale >> shift);
    const char *place = ir(w, "add %s %s, %s", type, scaled, beyond), *units = place;
    if (shift != unit_bits) {
      ir_declare(w, "%s @llvm.fshr.%s(%s, %s, %s)", type, type, type, type, type);
      units = ir(w, "call %s @llvm.fshr.%s(%s %s, %s %s, %s %u)", type, type, type, place, type,
                 place, type, unit_bits);
    }
    misses = ir(w, "or i1 %s, %s", misses, ir(w, "icmp uge %s %s, %s", type, units, limit));
    a->units[u] = units;
    pointers[u] = ir(w, "getelementptr [%u x i8], ptr %s, i64 %s", 1U << shift, host,
                     ir_resize(w, place, bits, 64, false));
  }
  return misses;
}

static const char *wide_index(IrWriter *w, const Aiming *a, unsigned u) {
  return ir_resize(w, a->index->part[u], a->index->width == WIDTH_64 ? 64 : 32, 64, false);
}

static void hash_batch(IrWriter *w, const Aiming *a) {
  hash_add(w, a->base);
  for (unsigned u = 0; u < a->count; u++) hash_add(w, wide_index(w, a, u));
}

static void log_spans(IrWriter *w, const Aiming *a, const char *next, const char *const *pointers) {
  const char *logs = ir_new_label(w), *after = ir_new_label(w);
  ir_do(w, "br i1 %s, label %%%s, label %%%s",
        ir(w, "icmp ne i8 %s, 0", aim_field(w, a->number, "i8", offsetof(Aim, is_logged))), logs,
        after);
  ir_begin(w, logs);
  ir_declare(w, "void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)");
  FOR_EACH_CHUNK(u, w) {
    const char *pointer = pointers[u < a->count ? u : 0],
               *entry = ir_offset(w, next, words(w, "%" PRIu32, a->errand->span));
    ir_do(w, "call void @llvm.memcpy.inline.p0.p0.i64(ptr %s, ptr %s, i64 %" PRIu32 ", i1 false)",
          next, pointer, a->errand->span);
    ir_store(w, "ptr", pointer, entry);
    ir_store(w, "i32", words(w, "%" PRIu32, a->number),
             ir_offset(w, entry, words(w, "%zu", offsetof(LogEntry, errand))));
    ir_store(w, vector_of(w, "i1"), w->masks.part[u],
             ir_offset(w, entry, words(w, "%zu", offsetof(LogEntry, lanes))));
    next = ir_offset(w, entry, words(w, "%zu", sizeof(LogEntry)));
  }
  ir_store(w, "ptr", next, FRAME_FIELD(w, log_next));
  ir_go_on(w, after);
}

static void keep_trails(IrWriter *w, const Aiming *a) {
  const char *trails = aim_field(w, a->number, "ptr", offsetof(Aim, trails)),
             *after = ir_if_rare(w, ir(w, "icmp ne ptr %s, null", trails)),
             *firsts = ir_slot(w, words(w, "[%d x i64]", MAX_CHUNKS), "trail_firsts");
  ir_declare(w, "void @trail_add_chunks(ptr, ptr, i64, i32, i64, i32, i32)");
  FOR_EACH_CHUNK(u, w)
  ir_store(w, "i64", a->units[u < a->count ? u : 0],
           ir_offset(w, firsts, words(w, "%zu", u * sizeof(uint64_t))));
  for (uint32_t k = 0; k < a->errand->step_count; k++)
    ir_do(w,
          "call void @trail_add_chunks(ptr %s, ptr %s, i64 %" PRIu64
          ", i32 %d, i64 %s, i32 %u, i32 %u)",
          ir_offset(w, trails, words(w, "%zu", k * sizeof(Trail))), firsts,
          errand_step_place(a->errand, a->errand->steps[k]) >> a->errand->unit_bits,
          a->errand->is_contiguous, masks_bits(w, w->masks), w->chunks, w->lanes);
  ir_go_on(w, after);
}

static void ask_engine(IrWriter *w, const Aiming *a, const char *const *slots) {
  const Step *step = a->errand->steps[0];
  for (unsigned u = 0; u < a->count; u++)
    ir_store(w, "i64", wide_index(w, a, u),
             frame_place(w, offsetof(MachineFrame, index) + u * sizeof(uint64_t)));
  ir_store(w, "i64", a->base, FRAME_FIELD(w, base));
  if (step->op == OP_STORE && step->detail.access.elements == 1 && w->plan->options.is_checked)
    frame_put_operands(w, step, ACCESS_DATA);
  errand_run(w, ERRAND_FIT, a->number);
  for (unsigned u = 0; u < a->count; u++)
    ir_store(
        w, "ptr",
        ir_load(w, "ptr", frame_place(w, offsetof(MachineFrame, pointers) + u * sizeof(uint8_t *))),
        slots[u]);
}

// The blocks that follow mostly go on along the same rows, of which there are more than the
// processor can follow.
static void prefetch(IrWriter *w, const Aiming *a, const char *pointer) {
  if (a->detail->window || !a->errand->is_contiguous || a->errand->is_common) return;
  unsigned ahead =
      w->plan->threads == w->plan->options.block[0] ? PREFETCH_BYTES : TILE_PREFETCH_BYTES;
  ir_declare(w, "void @llvm.prefetch.p0(ptr, i32, i32, i32)");
  for (unsigned at = 0; at < w->lanes << a->errand->unit_bits; at += CACHE_LINE_BYTES)
    ir_do(w, "call void @llvm.prefetch.p0(ptr %s, i32 0, i32 3, i32 1)",
          ir_offset(w, pointer, words(w, "%u", ahead + at)));
}

const char *const *aim_batch(IrWriter *w, uint32_t number, const ValueBundle *index) {
  const Errand *errand = &w->code->errands.items[number];
  const Step *step = errand->steps[0];
  Aiming a = {number,
              errand,
              &step->detail.access,
              index,
              value_get(w, step->in[ACCESS_BASE]).part[0],
              index->shape.is_common ? 1 : w->chunks,
              {0}};
  const char **pointers = ARENA_NEW(&w->arena, const char *, MAX_CHUNKS), *slots[MAX_CHUNKS] = {0};
  if (errand->is_hashed) hash_batch(w, &a);
  const char *misses = try_aim(w, &a, pointers), *log_next = NULL, *after = ir_new_label(w);
  if (errand->can_log) {
    log_next = ir_load(w, "ptr", FRAME_FIELD(w, log_next));
    misses =
        ir(w, "or i1 %s, %s", misses,
           ir(w, "icmp ugt ptr %s, %s", log_next, ir_load(w, "ptr", FRAME_FIELD(w, log_limit))));
  }
  for (unsigned u = 0; u < a.count; u++) {
    slots[u] = ir_slot(w, "ptr", words(w, "a%" PRIu32 ".%u", number, u));
    ir_store(w, "ptr", pointers[u], slots[u]);
  }
  const char *within = ir_if_rare(w, misses);
  ask_engine(w, &a, slots);
  ir_do(w, "br label %%%s", after);
  ir_begin(w, within);
  if (log_next) log_spans(w, &a, log_next, pointers);
  if (errand->can_keep_trails) keep_trails(w, &a);
  ir_go_on(w, after);
  FOR_EACH_CHUNK(u, w) {
    pointers[u] = u < a.count ? ir_load(w, "ptr", slots[u]) : pointers[0];
    prefetch(w, &a, pointers[u]);
  }
  return pointers;
}
