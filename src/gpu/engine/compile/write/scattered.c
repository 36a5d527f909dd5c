// Accesses whose lanes may lie anywhere. Each lane's address becomes a *place*: a count of units
// from the start of the aim. Those often turn out to be consecutive, or all one.
#include "gpu/engine/compile/write/writer.h"

// A place has 32 bits, and aims are kept below half of what those can count.
enum { PLACE_BITS = 30 };

typedef struct {
  const Step *step; // the first of its batch
  uint32_t errand;
  Errand batch;
  unsigned unit_bits;
  ValueBundle index, base, places;
  Masks strays; // lanes whose place means nothing
} Scattering;

static const char *rotate_right(IrWriter *w, const char *type, const char *vector, unsigned bits) {
  const char *all = vector_of(w, type), *name = words(w, "@llvm.fshr.v%u%s", w->lanes, type);
  if (!bits) return vector;
  ir_declare(w, "%s %s(%s, %s, %s)", all, name, all, all, all);
  return ir(w, "call %s %s(%s %s, %s %s, %s splat (%s %u))", all, name, all, vector, all, vector,
            all, type, bits);
}

// In the width of the address itself. Rotating sends a misaligned lane beyond any limit.
static void place_exactly(IrWriter *w, Scattering *s, const char *beyond_start, const char *limit) {
  const AccessDetail *detail = &s->step->detail.access;
  unsigned bits = detail->window ? 32 : 64, index_bits = s->index.width == WIDTH_64 ? 64 : 32;
  const char *type = words(w, "i%u", bits), *vector = vector_of(w, type);
  const char *added = ir_splat(w, type, ir_resize(w, beyond_start, 64, bits, false));
  limit = ir_splat(w, type, ir_resize(w, limit, 64, bits, false));
  FOR_EACH_CHUNK(u, w) {
    const char *index = bundle_vector(w, &s->index, u);
    index = index_bits < bits && detail->signed_index
                ? ir(w, "sext %s %s to %s", vector_of(w, "i32"), index, vector)
                : ir_resize(w, index, index_bits, bits, true);
    const char *bytes =
        ir(w, "mul %s %s, splat (%s %" PRIu32 ")", vector, index, type, detail->scale);
    const char *units =
        rotate_right(w, type, ir(w, "add %s %s, %s", vector, bytes, added), s->unit_bits);
    s->strays.part[u] = ir(w, "icmp uge %s %s, %s", vector, units, limit);
    s->places.part[u] = ir_resize(w, units, bits, 32, true);
  }
}

// In 32 bits, for an index that counts whole units. Nothing wraps while both terms are small.
static void place_by_index(IrWriter *w, Scattering *s, const char *beyond_start,
                           const char *limit) {
  const AccessDetail *detail = &s->step->detail.access;
  uint32_t factor = detail->scale >> s->unit_bits, bound = (1U << PLACE_BITS) / factor;
  const char *vector = vector_of(w, "i32");
  const char *units =
      ir_resize(w, ir(w, "ashr i64 %s, %u", beyond_start, s->unit_bits), 64, 32, false);
  const char *small =
      ir(w, "ashr i32 %s, %d", ir(w, "shl i32 %s, %d", units, 31 - PLACE_BITS), 31 - PLACE_BITS);
  const char *again = ir(w, "shl i64 %s, %u", ir(w, "sext i32 %s to i64", small), s->unit_bits);
  limit =
      ir(w, "select i1 %s, i64 %s, i64 0", ir(w, "icmp eq i64 %s, %s", again, beyond_start), limit);
  limit = ir_splat(w, "i32", ir_resize(w, limit, 64, 32, false));
  units = ir_splat(w, "i32", units);
  FOR_EACH_CHUNK(u, w) {
    const char *index = bundle_vector(w, &s->index, u);
    s->places.part[u] =
        ir(w, "add %s %s, %s", vector,
           ir(w, "mul %s %s, splat (i32 %" PRIu32 ")", vector, index, factor), units);
    s->strays.part[u] = ir(w, "icmp uge %s %s, %s", vector, s->places.part[u], limit);
    if (factor == 1 && detail->signed_index) continue;
    uint32_t below = detail->signed_index ? bound : 0;
    const char *is_large =
        ir(w, "icmp uge %s %s, splat (i32 %" PRIu32 ")", vector,
           ir(w, "add %s %s, splat (i32 %" PRIu32 ")", vector, index, below), below + bound);
    s->strays.part[u] = ir(w, "or %s %s, %s", vector_of(w, "i1"), s->strays.part[u], is_large);
  }
}

static void find_places(IrWriter *w, Scattering *s) {
  const AccessDetail *detail = &s->step->detail.access;
  const char *address =
      ir(w, "add i64 %s, %" PRId64, s->base.part[0], (int64_t)s->batch.least_offset);
  const char *beyond_start =
      ir(w, "sub i64 %s, %s", address, aim_field(w, s->errand, "i64", offsetof(Aim, start)));
  bool counts_units =
      !detail->window && s->index.width == WIDTH_32 && detail->scale % (1U << s->unit_bits) == 0;
  s->places = vector_bundle(WIDTH_32);
  (counts_units ? place_by_index : place_exactly)(
      w, s, beyond_start, aim_field(w, s->errand, "i64", offsetof(Aim, limit)));
  FOR_EACH_CHUNK(u, w) s->strays.part[u] = mask_and(w, w->masks.part[u], s->strays.part[u]);
}

// The index is hashed and not the place, which depends on the aim.
static void hash_index(IrWriter *w, const Scattering *s) {
  const char *vector = vector_of(w, "i32"), *place = ir_slot(w, vector, "lane_hashes");
  const char *hashes = ir_load(w, vector, place);
  FOR_EACH_CHUNK(u, w) {
    const char *index = ir_resize(w, bundle_vector(w, &s->index, u),
                                  s->index.width == WIDTH_64 ? 64 : 32, 32, true);
    index = ir(w, "select %s %s, %s %s, %s splat (i32 -1)", vector_of(w, "i1"), w->masks.part[u],
               vector, index, vector);
    const char *mixed = ir(w, "mul %s %s, splat (i32 -1640531535)", vector,
                           ir(w, "xor %s %s, %s", vector, hashes, index));
    hashes = rotate_right(w, "i32", mixed, 15);
  }
  ir_store(w, vector, hashes, place);
  hash_add(w, s->base.part[0]);
}

// The step that gives the batch's `k`th value, which is that step's `k % out_count`th.
static const Step *loader_of(const Scattering *s, unsigned k) {
  return s->batch.steps[k / s->step->out_count];
}

static ValueBundle loaded_bundle(const IrWriter *w, const Scattering *s, unsigned k) {
  return vector_bundle(graph_value(w->graph, loader_of(s, k)->out[k % s->step->out_count])->width);
}

static void leave_to_engine(IrWriter *w, const Scattering *s) {
  const Step *step = s->step;
  frame_put(w, offsetof(MachineFrame, index), &s->index);
  ir_store(w, "i64", s->base.part[0], FRAME_FIELD(w, base));
  frame_put_operands(w, step, ACCESS_DATA);
  errand_run(w, step->op == OP_ATOMIC ? ERRAND_ATOMIC : ERRAND_ACCESS, s->errand);
  for (unsigned k = 0; k < s->batch.step_count * step->out_count; k++) {
    ValueBundle out = frame_take(w, values_offset(k), loaded_bundle(w, s, k).width);
    results_put(w, loader_of(s, k), k % step->out_count, &out);
  }
}

static const char *first_place(IrWriter *w, const Scattering *s, unsigned u) {
  return ir(w, "extractelement %s %s, i32 0", vector_of(w, "i32"), s->places.part[u]);
}

// Whether in every chunk each active lane's place is the first lane's plus its number times `step`.
static const char *are_in_line(IrWriter *w, const Scattering *s, int32_t step) {
  ValueBundle line = {.shape.kind = SHAPE_PATTERN, .width = WIDTH_32};
  Masks out_of_line = {0};
  for (unsigned lane = 0; lane < w->lanes; lane++) line.shape.pattern[lane] = (int32_t)lane * step;
  FOR_EACH_CHUNK(u, w) {
    line.part[u] = first_place(w, s, u);
    const char *differs = ir(w, "icmp ne %s %s, %s", vector_of(w, "i32"), s->places.part[u],
                             bundle_vector(w, &line, u));
    out_of_line.part[u] = mask_and(w, w->masks.part[u], differs);
  }
  return ir(w, "xor i1 %s, true", masks_any(w, out_of_line));
}

static const char *host_place(IrWriter *w, const Scattering *s, const char *host,
                              const char *place) {
  return ir(w, "getelementptr [%u x i8], ptr %s, i32 %s", 1U << s->unit_bits, host, place);
}

// No processor gathers bytes, so this gathers the words that hold them. An aim's host is aligned.
static const char *gather_small(IrWriter *w, const Scattering *s, const char *host, uint32_t beyond,
                                unsigned u) {
  const char *vector = vector_of(w, "i32");
  const char *bytes =
      ir(w, "add %s %s, splat (i32 %" PRIu32 ")", vector,
         ir(w, "shl %s %s, splat (i32 %u)", vector, s->places.part[u], s->unit_bits), beyond);
  const char *word = gather(w, "i32", host, 1, ir(w, "and %s %s, splat (i32 -4)", vector, bytes),
                            w->masks.part[u]);
  const char *shift =
      ir(w, "shl %s %s, splat (i32 3)", vector, ir(w, "and %s %s, splat (i32 3)", vector, bytes));
  return ir_resize(w, ir(w, "lshr %s %s, %s", vector, word, shift), 32, 8U << s->unit_bits, true);
}

typedef enum { LANES_ANYWHERE, LANES_IN_A_ROW, LANES_AT_ONE_PLACE } LaneOrder;

static const char *load_chunk(IrWriter *w, const Scattering *s, LaneOrder order, const char *host,
                              uint32_t beyond, unsigned u) {
  const char *type = element_type(w, s->step), *mask = w->masks.part[u];
  if (order == LANES_ANYWHERE && s->step->site.bytes < sizeof(uint32_t) && s->step->out_count == 1)
    return gather_small(w, s, host, beyond, u);
  host = ir_offset(w, host, words(w, "%" PRIu32, beyond));
  if (order == LANES_IN_A_ROW)
    return masked_load(w, type, host_place(w, s, host, first_place(w, s, u)), mask);
  if (order == LANES_ANYWHERE)
    return gather(w, type, host, 1U << s->unit_bits, s->places.part[u], mask);
  const char *place = ir(w, "select i1 %s, i32 %s, i32 0", mask_any(w, mask), first_place(w, s, u));
  return ir_splat(w, type, ir_load(w, type, host_place(w, s, host, place)));
}

static void move_elements(IrWriter *w, const Scattering *s, LaneOrder order, const char *host) {
  const Step *step = s->step;
  const char *type = element_type(w, step);
  for (unsigned k = 0; k < s->batch.element_count; k++) {
    uint32_t beyond = s->batch.element_places[k];
    if (step->op == OP_LOAD) {
      ValueBundle out = loaded_bundle(w, s, k);
      FOR_EACH_CHUNK(u, w)
      out.part[u] = element_loaded(w, step, load_chunk(w, s, order, host, beyond, u), true);
      results_put(w, loader_of(s, k), k % step->out_count, &out);
      continue;
    }
    const char *own = ir_offset(w, host, words(w, "%" PRIu32, beyond));
    ValueBundle in = value_get_bits(w, step->in[ACCESS_DATA + k]);
    FOR_EACH_CHUNK(u, w) {
      const char *values = element_to_store(w, step, &in, u);
      if (order == LANES_IN_A_ROW)
        masked_store(w, type, values, host_place(w, s, own, first_place(w, s, u)),
                     w->masks.part[u]);
      else
        scatter(w, type, values, own, 1U << s->unit_bits, s->places.part[u], w->masks.part[u]);
    }
  }
}

static void move_if(IrWriter *w, const Scattering *s, const char *condition, LaneOrder order,
                    const char *host, const char *after) {
  const char *does = ir_new_label(w), *otherwise = ir_new_label(w);
  ir_do(w, "br i1 %s, label %%%s, label %%%s", condition, does, otherwise);
  ir_begin(w, does);
  move_elements(w, s, order, host);
  ir_do(w, "br label %%%s", after);
  ir_begin(w, otherwise);
}

static void access_within_aim(IrWriter *w, const Scattering *s, const char *after) {
  const Step *step = s->step;
  bool is_single = step->detail.access.elements == 1;
  const char *is_row = is_single ? are_in_line(w, s, 1) : "false";
  const char *watched = ir_if_rare(
      w, ir(w, "icmp ne i8 %s, 0", aim_field(w, s->errand, "i8", offsetof(Aim, is_watched))));
  frame_put(w, offsetof(MachineFrame, index), &s->places);
  ir_store(w, "i8", ir_resize(w, is_row, 1, 8, false), FRAME_FIELD(w, is_contiguous));
  if (w->plan->options.is_checked) frame_put_operands(w, step, ACCESS_DATA);
  errand_run(w, ERRAND_WATCH, s->errand);
  ir_go_on(w, watched);

  const char *host = aim_field(w, s->errand, "ptr", offsetof(Aim, host));
  if (is_single) move_if(w, s, is_row, LANES_IN_A_ROW, host, after);
  if (step->op == OP_LOAD) move_if(w, s, are_in_line(w, s, 0), LANES_AT_ONE_PLACE, host, after);
  move_elements(w, s, LANES_ANYWHERE, host);
}

static uint32_t add_batch(IrWriter *w, const Step *step, bool may_grow) {
  const AccessDetail *detail = &step->detail.access;
  uint32_t number =
      batch_add(w, step, step->site.bytes, may_grow ? MAX_ERRAND_VALUES / detail->elements : 1);
  Errand *errand = &w->code->errands.items[number];
  errand->is_scattered = true;
  errand->element_count = errand->step_count * detail->elements;
  for (uint32_t k = 0; k < errand->element_count; k++)
    errand->element_places[k] =
        (uint32_t)errand_step_place(errand, errand->steps[k / detail->elements]) +
        k % detail->elements * detail->element_bytes;
  batch_keep(w, number, NULL);
  return number;
}

void write_scattered_access(IrWriter *w, const Step *step) {
  if (batch_of(w, step).step) return results_take(w, step);
  // The compiler would move or merge an access that others must see when it happens.
  bool is_seen =
      step->op == OP_ATOMIC || (step->site.order != ORDER_WEAK && !step->detail.access.window);
  bool needs_engine = is_seen || step->detail.access.fetch.shape;
  Scattering s = {.step = step,
                  .errand = add_batch(w, step, !needs_engine),
                  .unit_bits = (unsigned)__builtin_ctz(step->site.bytes),
                  .index = value_get(w, step->in[ACCESS_INDEX]),
                  .base = value_get(w, step->in[ACCESS_BASE])};
  s.batch = w->code->errands.items[s.errand];
  if (s.batch.is_hashed) hash_index(w, &s);
  if (needs_engine) {
    leave_to_engine(w, &s);
  } else {
    const char *after = ir_new_label(w);
    write_common_loads(w, s.errand, after);
    find_places(w, &s);
    const char *within = ir_if_rare(w, masks_any(w, s.strays));
    leave_to_engine(w, &s);
    ir_do(w, "br label %%%s", after);
    ir_begin(w, within);
    access_within_aim(w, &s, after);
    ir_go_on(w, after);
  }
  results_take(w, step);
}
