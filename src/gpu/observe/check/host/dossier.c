#include "gpu/observe/check/host/dossier.h"

#include <inttypes.h>

// `free` must not have its address taken. In a program that is not position-independent, that
// address leads through the program's own import, which heap_blocks.c turns back to warplab.
static void free_dossier(void *dossier) { free(dossier); }

Dossier *dossier_of(HostChecks *checks, Region *region) {
  if (!region || !region->number || region->kind == REGION_HEAP) return NULL;
  Dossier *dossier = side_table_get(&checks->dossiers, region);
  if (dossier) return dossier;
  if (!checks->dossiers.free_entry) side_table_attach(&checks->dossiers, checks->memory);
  checks->dossiers.free_entry = free_dossier;
  dossier = alloc_zeroed(1, sizeof *dossier);
  dossier->region = region;
  return side_table_offer(&checks->dossiers, region, dossier);
}

static uint64_t size_bit(uint64_t bytes) { return bytes < 64 ? UINT64_C(1) << bytes : 0; }

// Stores through pointers that were loaded count only if there are no others.
static void read_accesses(const Kernel *kernel, ArrayUse *use) {
  const Roots *roots = &kernel->roots;
  uint64_t storing = roots->written & use->roots ? use->roots : UNKNOWN_ROOT, stored_sizes = 0;
  use->may_write = roots->written & storing;
  FOR_EACH_STEP (step, &kernel->graph) {
    uint64_t own = roots_of_step(roots, step);
    const Site *site = &use->kernel->sites[step->number];
    if (own & storing && step->op == OP_STORE) stored_sizes |= size_bit(site->element_bytes);
    if (!(own & use->roots)) continue;
    if (step->op != OP_LOAD && !use->store) use->store = site;
    use->element_sizes |= size_bit(site->element_bytes) | size_bit(site->bytes) |
                          (site->index_scale > site->bytes ? size_bit(site->index_scale) : 0);
  }
  if (__builtin_popcountll(stored_sizes) == 1)
    use->stored_bytes = (uint32_t)__builtin_ctzll(stored_sizes);
}

static void list_arrays(HostChecks *checks, const Launch *launch) {
  const Roots *roots = &launch->kernel->roots;
  LaunchConstants constants = launch_constants(launch);
  for (unsigned i = 0; i < roots->count; i++) {
    uint64_t address = 0, root = UINT64_C(1) << i;
    launch_constant(&constants, roots->presets[i], &address);
    Dossier *dossier = dossier_of(checks, memory_find(checks->memory, address));
    if (!dossier) continue;
    bool is_listed = false;
    VEC_FOR_EACH (each, &checks->arrays) is_listed |= *each == dossier;
    if (!is_listed) {
      VEC_PUSH(&checks->arrays, dossier);
      dossier->previous = dossier->use;
      dossier->use = (ArrayUse){0};
    }
    if (!is_listed || (roots->written & root && !(roots->written & dossier->use.roots)))
      dossier->use.start = address - dossier->region->address;
    dossier->use.roots |= root;
  }
}

static void begin_work(void *self, const Work *work) {
  HostChecks *checks = self;
  const Launch *launch = work->launch;
  checks->arrays.count = 0;
  if (!launch) return;
  list_arrays(checks, launch);
  VEC_FOR_EACH (each, &checks->arrays) {
    Dossier *dossier = *each;
    ArrayUse *use = &dossier->use;
    uint64_t start = use->start;
    use->kernel = kernel_info(launch->kernel);
    if (use->kernel == dossier->previous.kernel && use->roots == dossier->previous.roots)
      *use = dossier->previous;
    else
      read_accesses(launch->kernel, use);
    use->start = start;
    use->caller = work->call.caller;
    use->grid = launch->grid;
    use->block = launch->block;
    if (use->may_write) dossier->writer = *use;
    dossier->element_sizes |= use->element_sizes;
  }
}

static void freeing(void *self, Region *region, Call call) {
  HostChecks *checks = self;
  const Dossier *dossier = side_table_get(&checks->dossiers, region);
  (void)call;
  if (!dossier) return;
  if (!channel_has_errors()) {
    short_grid_close(dossier);
    short_copy_close(dossier);
    memset_value_close(checks, dossier);
    unread_result_close(checks, dossier);
  }
  side_table_remove(&checks->dossiers, region);
}

void dossiers_close(HostChecks *checks) {
  for (Region *region = memory_next(checks->memory, 0); region;
       region = memory_next(checks->memory, region->address + 1))
    freeing(checks, region, (Call){0});
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  (void)status, (void)unprinted_bytes;
  dossiers_close(self);
}

void add_launch_location(Arena *arena, Finding *finding, const ArrayUse *use) {
  add_host_location(
      finding, use->caller,
      arena_format(arena, "%" PRIu64 " threads were launched here", use_threads(use)));
}

void add_kernel_location(Finding *finding, const Site *site, const char *label) {
  if (site && site->where.file && finding->location_count < FINDING_MAX_LOCATIONS)
    finding->locations[finding->location_count++] =
        (Location){.source = site->where, .label = label};
}

const WorkObserver dossier_check = {
    .begin_work = begin_work, .freeing = freeing, .process_exits = process_exits};
