#include "gpu/observe/lab/audit.h"

#include "gpu/engine/roots.h"
#include "gpu/observe/lab/echo.h"
#include "gpu/observe/lab/veil.h"

enum { LEAST_BULK_BYTES = 64 };

struct Audit {
  AddressSpace *memory;
  AuditKind kind;
  bool is_paused, host_took_part;
  Echoes sent, inputs;
  size_t output_bytes;
  RegionFlow flow;
  Veil veil;
  Map last_seen; // by a region's id: the bytes of one that the host can reach, as it last saw them
  VEC(uint8_t) rows, parameters;
  uint64_t noise;
};

Audit *audit_create(AddressSpace *memory, AuditKind kind) {
  Audit *audit = alloc_zeroed(1, sizeof *audit);
  *audit = (Audit){.memory = memory, .kind = kind};
  return audit;
}

void audit_pause(Audit *audit, bool is_paused) {
  audit->is_paused = is_paused;
  if (!is_paused) audit->host_took_part = false;
}

void audit_add_input(Audit *audit, const void *bytes, size_t count) {
  echoes_add(&audit->inputs, (Piece){bytes, count, ALL_REGIONS}, 1);
}

void audit_spare_inputs(Audit *audit, size_t output_bytes) { audit->output_bytes = output_bytes; }

static bool spoils(const Audit *audit) { return audit->kind > AUDIT_BLIND; }

bool audit_drops_text(Audit *audit) { return spoils(audit) && !audit->is_paused; }
bool audit_saw_host_take_part(Audit *audit) { return audit->host_took_part; }

// ---- Spoiling -----------------------------------------------------------------------------------

static bool is_input(Audit *audit, const uint8_t *bytes, size_t count) {
  return echoes_hold_array(&audit->inputs, (Piece){bytes, count, ALL_REGIONS});
}

// A host's own answer that went to the device only to be compared there has no way to the result.
static bool is_echo(Audit *audit, const Region *region, const uint8_t *bytes, size_t count) {
  Piece piece = {bytes, count, flow_upstream(&audit->flow, region)};
  bool doubts = audit->kind == AUDIT_CAUTIOUS;
  // With no array to work on, a right kernel may be one that stores its parameter.
  bool has_bulk = audit->sent.kept_bytes + audit->inputs.kept_bytes >= LEAST_BULK_BYTES;
  if (is_input(audit, bytes, count)) return count > audit->output_bytes;
  if (echoes_hold_values(&audit->inputs, piece, false, true)) return false;
  return echoes_hold_values(&audit->sent, piece, !doubts || has_bulk, !doubts) ||
         echoes_hold_array(&audit->sent, piece);
}

// The noise is large and in no order as integers, floats and doubles, and never NaN, which many a
// program's own check lets pass.
static void spoil(Audit *audit, uint8_t *bytes, size_t count) {
  if (audit->kind == AUDIT_ZEROS || audit->kind == AUDIT_ONES) {
    memset(bytes, audit->kind == AUDIT_ONES ? 0xff : 0, count);
    return;
  }
  for (size_t at = 0; at < count; at += sizeof(uint32_t)) {
    audit->noise = audit->noise * 6364136223846793005U + 1442695040888963407U;
    uint32_t word = 0x4c404040 | ((uint32_t)(audit->noise >> 40) & 0x3f1f3f);
    memcpy(bytes + at, &word, count - at < sizeof word ? count - at : sizeof word);
  }
}

// ---- Copies -------------------------------------------------------------------------------------

static uint8_t *target_row(const Work *copy, uint64_t row) {
  uint64_t address = range_row_address(copy->writes.items, row);
  const Region *region = copy->writes.items->region;
  return region ? region->bytes + (address - region->address) : (uint8_t *)(uintptr_t)address;
}

static void after_copy(Audit *audit, const Work *copy) {
  bool from_host = range_is_host_visible(copy->reads.items),
       to_host = range_is_host_visible(copy->writes.items);
  size_t row_bytes = copy->writes.items->extent.row_bytes, count = work_bytes(copy);
  if (spoils(audit) && copy->writes.items->region && copy->reads.items->region)
    flow_copy(&audit->flow, copy->writes.items->region, copy->reads.items->region);
  if (!from_host && !to_host) return;
  audit->host_took_part = true;
  if (audit->kind == AUDIT_NONE || (from_host && to_host)) return;
  uint8_t *bytes = VEC_RESERVE(&audit->rows, count);
  for (size_t at = 0; at < count; at += row_bytes)
    memcpy(bytes + at, target_row(copy, at / row_bytes), row_bytes);

  if (spoils(audit) && from_host)
    echoes_add(&audit->sent, (Piece){bytes, count, flow_region(copy->writes.items->region)},
               copy->writes.items->address);
  if (spoils(audit) && to_host && !is_echo(audit, copy->reads.items->region, bytes, count))
    spoil(audit, bytes, count);
  if (!spoils(audit) && from_host) veil_lift(&audit->veil, bytes, count);
  if (!spoils(audit) && to_host && is_input(audit, bytes, count))
    veil_draw(&audit->veil, bytes, count);

  for (size_t at = 0; at < count; at += row_bytes)
    memcpy(target_row(copy, at / row_bytes), bytes + at, row_bytes);
}

// ---- Kernels ------------------------------------------------------------------------------------

static uint8_t *last_seen(Audit *audit, const Region *region) {
  void **slot = map_slot(&audit->last_seen, &region->id, sizeof region->id);
  return *slot ? *slot : (*slot = alloc_zeroed(region->size, 1));
}

// From the first word that differs to the last.
static ByteRange difference(const uint8_t *a, const uint8_t *b, uint64_t count) {
  if (!memcmp(a, b, count)) return (ByteRange){0};
  ByteRange range = {0, count};
  while (a[range.begin] == b[range.begin]) range.begin++;
  while (a[range.end - 1] == b[range.end - 1]) range.end--;
  range.begin -= range.begin % sizeof(uint32_t);
  while (range.end % sizeof(uint32_t) && range.end < count) range.end++;
  return range;
}

static void take_from_host(Audit *audit, Region *region) {
  uint8_t *seen = last_seen(audit, region);
  ByteRange written = difference(seen, region->bytes, region->size);
  uint64_t count = written.end - written.begin;
  memcpy(seen + written.begin, region->bytes + written.begin, count);
  if (!spoils(audit)) {
    veil_lift(&audit->veil, region->bytes, region->size);
    return;
  }
  // Work in place leaves some words as they were, so all of an array counts as the host's.
  if (count > MOST_VALUE_BYTES) written = (ByteRange){0, region->size};
  echoes_add(&audit->sent,
             (Piece){seen + written.begin, written.end - written.begin, flow_region(region)},
             region->address + written.begin);
}

static void spoil_for_host(Audit *audit, Region *region, uint8_t *seen) {
  ByteRange stored = difference(seen, region->bytes, region->size);
  // Storing nothing new may be the result, as when nothing is found.
  if (!stored.end) stored.end = region->size;
  if (!is_echo(audit, region, region->bytes + stored.begin, stored.end - stored.begin))
    spoil(audit, region->bytes, region->size);
}

// What the kernel left alone goes back under the veil, and so does an input that it copied here.
static void veil_for_host(Audit *audit, Region *region, const uint8_t *seen) {
  uint8_t *before = memcpy(VEC_RESERVE(&audit->rows, region->size), seen, region->size);
  veil_lift(&audit->veil, before, region->size);
  ByteRange stored = difference(before, region->bytes, region->size);
  memcpy(region->bytes, seen, stored.begin);
  memcpy(region->bytes + stored.end, seen + stored.end, region->size - stored.end);
  uint8_t *bytes = region->bytes + stored.begin;
  if (is_input(audit, bytes, stored.end - stored.begin))
    veil_draw(&audit->veil, bytes, stored.end - stored.begin);
}

static bool may_write(const Work *work, const Region *region) {
  VEC_FOR_EACH (range, &work->writes)
    if (range->region == region) return true;
  return work->launch && launch_may_write(work->launch, region);
}

static void give_to_host(Audit *audit, Region *region, const Work *work) {
  uint8_t *seen = last_seen(audit, region);
  if (!spoils(audit))
    veil_for_host(audit, region, seen);
  else if (may_write(work, region))
    spoil_for_host(audit, region, seen);
  memcpy(seen, region->bytes, region->size);
}

static void unveil_parameters(Audit *audit, Launch *launch) {
  size_t count = kernel_info(launch->kernel)->parameter_bytes;
  uint8_t *bytes = memcpy(VEC_RESERVE(&audit->parameters, count), launch->parameters, count);
  veil_lift(&audit->veil, bytes, count);
  launch->parameters = bytes;
}

static void note_parameters(Audit *audit, const Launch *launch, RegionSet written) {
  const uint8_t *bytes = launch->parameters;
  size_t count = kernel_info(launch->kernel)->parameter_bytes;
  echoes_add_parameters(&audit->sent, (Piece){bytes, count, written});
  // A count of the threads that pass the guard `i < n` is the parameter n.
  uint64_t block = dim3_volume(launch->block), threads = dim3_volume(launch->grid) * block;
  for (size_t at = 0; at + sizeof(uint32_t) <= count; at += sizeof(uint32_t)) {
    uint32_t word;
    memcpy(&word, bytes + at, sizeof word);
    if (threads - word < block) echoes_add_size(&audit->sent, word);
  }
}

static Region *next_shared_with_host(const Audit *audit, const Region *region) {
  Region *next = memory_next(audit->memory, region ? region->address + 1 : 0);
  while (next && !region_is_host_visible(next))
    next = memory_next(audit->memory, next->address + 1);
  return next;
}

static void begin_work(void *self, const Work *work) {
  Audit *audit = self;
  if (audit->is_paused || (!work->launch && !work->library)) return;
  if (!audit->host_took_part) audit->host_took_part = next_shared_with_host(audit, NULL);
  if (audit->kind == AUDIT_NONE) return;
  if (work->launch && spoils(audit))
    flow_begin_launch(&audit->flow, work->launch);
  else if (work->launch)
    unveil_parameters(audit, work->launch);
  for (Region *region = NULL; (region = next_shared_with_host(audit, region));)
    take_from_host(audit, region);
}

// Its inputs flow to its outputs, of which a sum may go straight to the host.
static void after_library_call(Audit *audit, const Work *work) {
  VEC_FOR_EACH (to, &work->writes) {
    audit->host_took_part |= !to->region;
    if (!spoils(audit)) continue;
    if (!to->region) spoil(audit, (uint8_t *)(uintptr_t)to->address, to->extent.row_bytes);
    VEC_FOR_EACH (from, &work->reads)
      if (to->region && from->region) flow_copy(&audit->flow, to->region, from->region);
  }
}

static void end_work(void *self, const Work *work) {
  Audit *audit = self;
  if (audit->is_paused) return;
  if (work->kind == WORK_COPY) after_copy(audit, work);
  if (work->library) after_library_call(audit, work);
  if ((!work->launch && !work->library) || audit->kind == AUDIT_NONE) return;
  if (work->launch && spoils(audit))
    note_parameters(audit, work->launch, flow_end_launch(&audit->flow, work->launch));
  for (Region *region = NULL; (region = next_shared_with_host(audit, region));)
    give_to_host(audit, region, work);
}

static void allocated(void *self, Region *region, Call call) {
  Audit *audit = self;
  (void)call;
  if (!spoils(audit)) return;
  for (uint64_t element_bytes = 1; element_bytes <= sizeof(double); element_bytes *= 2)
    echoes_add_size(&audit->sent, region->size / element_bytes);
}

static void freeing(void *self, Region *region, Call call) {
  Audit *audit = self;
  (void)call;
  if (!map_get(&audit->last_seen, &region->id, sizeof region->id)) return;
  void **slot = map_slot(&audit->last_seen, &region->id, sizeof region->id);
  free(*slot);
  *slot = NULL;
}

WorkObserver audit_observer(Audit *audit) {
  return (WorkObserver){.self = audit,
                        .begin_work = begin_work,
                        .end_work = end_work,
                        .allocated = allocated,
                        .freeing = freeing};
}
