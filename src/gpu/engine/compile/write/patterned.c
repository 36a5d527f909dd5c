// Accesses whose lanes lie in a known pattern. One comparison for each chunk tests a whole batch of
// them. They are then made of a few whole vectors, *pieces*, and shuffles.
#include "gpu/engine/compile/write/writer.h"

enum { MOST_PIECES = 4, LONGEST_BATCH = 256, MOST_TRAILS = 3 };

static uint32_t add_batch(IrWriter *w, const Step *step, const LaneShape *index,
                          int64_t lane_span) {
  uint32_t number = batch_add(w, step, (uint32_t)lane_span, LONGEST_BATCH),
           bytes = step->site.bytes;
  Errand *errand = &w->code->errands.items[number];
  memcpy(errand->pattern, index->pattern, sizeof errand->pattern);
  errand->least_index = INT32_MAX;
  errand->most_index = INT32_MIN;
  errand->has_wide_index = graph_value(w->graph, step->in[ACCESS_INDEX])->width == WIDTH_64;
  errand->is_common = index->is_common;
  errand->is_contiguous = true;
  for (unsigned lane = 0; lane < w->lanes; lane++) {
    if (index->pattern[lane] < errand->least_index) errand->least_index = index->pattern[lane];
    if (index->pattern[lane] > errand->most_index) errand->most_index = index->pattern[lane];
    errand->is_contiguous &=
        (int64_t)(index->pattern[lane] - index->pattern[0]) * step->detail.access.scale ==
        lane * bytes;
  }
  errand->can_keep_trails = w->plan->options.is_checked && errand->step_count <= MOST_TRAILS &&
                            roots_of_step(w->plan->roots, step) & w->plan->updated_roots &&
                            (errand->is_contiguous || errand->least_index == errand->most_index);
  errand->can_log =
      step->op == OP_STORE && !step->detail.access.window && errand->span <= LONGEST_LOGGED_SPAN;
  return number;
}

// Which element of the batch's span each lane's element `k` is.
static void place_lanes(const IrWriter *w, const Errand *errand, const Step *step, unsigned k,
                        int32_t *places) {
  const AccessDetail *detail = &step->detail.access;
  for (unsigned lane = 0; lane < w->lanes; lane++) {
    int64_t bytes = (int64_t)(errand->pattern[lane] - errand->least_index) * detail->scale +
                    (int64_t)errand_step_place(errand, step);
    places[lane] = (int32_t)(bytes / detail->element_bytes + k);
  }
}

static const char *element_place(IrWriter *w, const Step *step, const char *pointer,
                                 int32_t place) {
  return ir_offset(w, pointer, words(w, "%" PRId32, place * step->detail.access.element_bytes));
}

// Returns how many pieces the lanes lie in, and puts the first few into `pieces`.
static unsigned list_pieces(const IrWriter *w, const int32_t *places, int32_t *pieces,
                            unsigned count, unsigned room) {
  for (unsigned lane = 0; lane < w->lanes && count <= room; lane++) {
    int32_t piece = places[lane] / (int32_t)w->lanes;
    unsigned known = 0;
    while (known < count && pieces[known] != piece) known++;
    if (known == count) pieces[count++] = piece;
  }
  return count;
}

static bool is_run(const IrWriter *w, const int32_t *places) {
  for (unsigned lane = 0; lane < w->lanes; lane++)
    if (places[lane] != places[0] + (int32_t)lane) return false;
  return true;
}

// All of a batch's span may be read, whichever lanes are active.
static const char *load_lanes(IrWriter *w, const Errand *errand, const Step *step,
                              const int32_t *places, const char *pointer) {
  const char *type = element_type(w, step), *result = "poison";
  int32_t lanes = (int32_t)w->lanes, pieces[MOST_PIECES + 1], from[MAX_CHUNK_LANES];
  int32_t elements = (int32_t)errand->span / step->detail.access.element_bytes;
  if (is_run(w, places))
    return masked_load(w, type, element_place(w, step, pointer, places[0]), ALL_TRUE);
  unsigned count = list_pieces(w, places, pieces, 0, MOST_PIECES);
  if (count > MOST_PIECES)
    return gather(w, type, pointer, step->detail.access.element_bytes,
                  ir_constants(w, "i32", places), ALL_TRUE);
  for (int32_t lane = 0; lane < lanes; lane++) from[lane] = -1;
  for (unsigned i = 0; i < count; i++) {
    int32_t first = pieces[i] * lanes, is_inside[MAX_CHUNK_LANES];
    if (first + lanes > elements && elements >= lanes) first = elements - lanes;
    for (int32_t lane = 0; lane < lanes; lane++) {
      is_inside[lane] = lane < elements;
      if (from[lane] >= 0) from[lane] = lane;
      if (places[lane] / lanes == pieces[i]) from[lane] = lanes + places[lane] - first;
    }
    const char *mask = elements < lanes ? ir_constants(w, "i1", is_inside) : ALL_TRUE;
    result = ir_shuffle(w, type, result,
                        masked_load(w, type, element_place(w, step, pointer, first), mask), from);
  }
  return result;
}

static void write_load(IrWriter *w, const Errand *errand, const Step *step,
                       const ValueBundle *index, const char *const *pointers) {
  bool is_scalar = shape_is_flat(&index->shape);
  for (unsigned k = 0; k < step->out_count; k++) {
    ValueBundle out = vector_bundle(graph_value(w->graph, step->out[k])->width);
    if (is_scalar) out.shape = index->shape;
    int32_t places[MAX_CHUNK_LANES];
    place_lanes(w, errand, step, k, places);
    FOR_EACH_CHUNK(u, w) {
      if (u && index->shape.is_common) {
        out.part[u] = out.part[0];
        continue;
      }
      const char *loaded = is_scalar ? ir_load(w, element_type(w, step),
                                               element_place(w, step, pointers[u], places[0]))
                                     : load_lanes(w, errand, step, places, pointers[u]);
      out.part[u] = element_loaded(w, step, loaded, !is_scalar);
    }
    value_set(w, step->out[k], out);
  }
}

// The last active lane's value stays, as it does in the interpreter.
static void store_last_lane(IrWriter *w, const char *type, const char *values, const char *place,
                            const char *mask) {
  const char *active = ir_new_label(w), *after = ir_new_label(w);
  ir_do(w, "br i1 %s, label %%%s, label %%%s", mask_any(w, mask), active, after);
  ir_begin(w, active);
  ir_declare(w, "i%u @llvm.ctlz.i%u(i%u, i1)", w->lanes, w->lanes, w->lanes);
  const char *bits = ir(w, "bitcast %s %s to i%u", vector_of(w, "i1"), mask, w->lanes);
  const char *above =
      ir(w, "call i%u @llvm.ctlz.i%u(i%u %s, i1 true)", w->lanes, w->lanes, w->lanes, bits);
  const char *lane = ir(w, "xor i%u %s, %u", w->lanes, above, w->lanes - 1);
  ir_store(w, type,
           ir(w, "extractelement %s %s, i%u %s", vector_of(w, type), values, w->lanes, lane),
           place);
  ir_go_on(w, after);
}

typedef struct {
  unsigned count;
  const char *values[MAX_OUTPUTS], *mask;
  int32_t places[MAX_OUTPUTS][MAX_CHUNK_LANES];
} ChunkStore;

static void store_piece(IrWriter *w, const Step *step, const ChunkStore *store, int32_t piece,
                        const char *pointer) {
  int32_t lanes = (int32_t)w->lanes, from[MAX_CHUNK_LANES], owner[MAX_CHUNK_LANES];
  const char *type = element_type(w, step), *value = "poison";
  for (int32_t at = 0; at < lanes; at++) from[at] = -1, owner[at] = lanes;
  for (unsigned k = 0; k < store->count; k++) {
    for (int32_t at = 0; at < lanes; at++) from[at] = from[at] < 0 ? -1 : at;
    for (int32_t lane = 0; lane < lanes; lane++) {
      if (store->places[k][lane] / lanes != piece) continue;
      from[store->places[k][lane] % lanes] = lanes + lane;
      owner[store->places[k][lane] % lanes] = lane;
    }
    value = ir_shuffle(w, type, value, store->values[k], from);
  }
  masked_store(w, type, value, element_place(w, step, pointer, piece * lanes),
               ir_shuffle(w, "i1", store->mask, ZEROS, owner));
}

static bool lanes_differ(const IrWriter *w, const Errand *errand) {
  for (unsigned a = 0; a < w->lanes; a++)
    for (unsigned b = 0; b < a; b++)
      if (errand->pattern[a] == errand->pattern[b]) return false;
  return true;
}

static void store_chunk(IrWriter *w, const Errand *errand, const ChunkStore *store, bool is_flat,
                        const char *pointer) {
  const Step *step = errand->steps[0];
  const char *type = element_type(w, step);
  int32_t pieces[MOST_PIECES + 1];
  unsigned count = 0;
  for (unsigned k = 0; k < store->count; k++)
    count = list_pieces(w, store->places[k], pieces, count, MOST_PIECES);
  if (count <= MOST_PIECES && lanes_differ(w, errand) && !is_run(w, store->places[0])) {
    for (unsigned i = 0; i < count; i++) store_piece(w, step, store, pieces[i], pointer);
    return;
  }
  for (unsigned k = 0; k < store->count; k++) {
    const int32_t *places = store->places[k];
    const char *first = element_place(w, step, pointer, places[0]);
    if (is_flat)
      store_last_lane(w, type, store->values[k], first, store->mask);
    else if (is_run(w, places))
      masked_store(w, type, store->values[k], first, store->mask);
    else
      scatter(w, type, store->values[k], pointer, step->detail.access.element_bytes,
              ir_constants(w, "i32", places), store->mask);
  }
}

static void write_store(IrWriter *w, const Errand *errand, const ValueBundle *index,
                        const char *const *pointers) {
  const Step *step = errand->steps[0];
  ChunkStore store = {.count = step->detail.access.elements};
  ValueBundle values[MAX_OUTPUTS];
  for (unsigned k = 0; k < store.count; k++) {
    values[k] = value_get_bits(w, step->in[ACCESS_DATA + k]);
    place_lanes(w, errand, step, k, store.places[k]);
  }
  FOR_EACH_CHUNK(u, w) {
    for (unsigned k = 0; k < store.count; k++)
      store.values[k] = element_to_store(w, step, &values[k], u);
    store.mask = w->masks.part[u];
    store_chunk(w, errand, &store, shape_is_flat(&index->shape), pointers[u]);
  }
}

// The bytes from the lowest lane's first to the highest one's last, or 0 if they do not suit.
static int64_t span_of_lanes(const IrWriter *w, const Step *step, const LaneShape *index) {
  int64_t least = INT32_MAX, most = INT32_MIN, scale = step->detail.access.scale;
  for (unsigned lane = 0; lane < w->lanes; lane++) {
    if ((index->pattern[lane] - index->pattern[0]) * scale % step->site.bytes) return 0;
    if (index->pattern[lane] < least) least = index->pattern[lane];
    if (index->pattern[lane] > most) most = index->pattern[lane];
  }
  int64_t span = (most - least) * scale + step->site.bytes;
  return span <= LONGEST_SPAN ? span : 0;
}

bool write_patterned_access(IrWriter *w, const Step *step) {
  LaneShape shape = shape_at(w->plan, step->in[ACCESS_INDEX], w->run);
  int64_t lane_span = shape.kind == SHAPE_PATTERN ? span_of_lanes(w, step, &shape) : 0;
  if (!lane_span || !access_has_one_place(w->plan, step)) return false;
  ValueBundle index = value_get(w, step->in[ACCESS_INDEX]);
  BatchMember own = batch_of(w, step);
  if (!own.step) {
    own.errand = add_batch(w, step, &shape, lane_span);
    own.pointers = aim_batch(w, own.errand, &index);
    batch_keep(w, own.errand, own.pointers);
  }
  const Errand *errand = &w->code->errands.items[own.errand];
  if (step->op == OP_LOAD)
    write_load(w, errand, step, &index, own.pointers);
  else
    write_store(w, errand, &index, own.pointers);
  return true;
}
