// unwritten-output, where the elements do have old values: a grid is too small. The kernel's own
// guard shows it, since threads of one more block would pass. A kernel that reads `gridDim` may
// cover the rest with a loop, and another launch may be for the rest. So unless the grid was just
// rounded down, this must be the only launch that writes the array.
#include <inttypes.h>

#include "gpu/observe/check/host/dossier.h"

// Each look at a kernel costs about what a small launch of it does.
enum { MOST_LOOKS = 16 };

typedef struct {
  uint64_t last_launch; // a hash of its sizes and arguments
  unsigned looks;
} KernelLooks;

typedef struct {
  HostChecks *checks;
  const Launch *launch;
  LaunchConstants wider; // along each axis whose size the kernel does not read
  Forms *forms;
} GridSearch;

static uint32_t along(Dim3 size, unsigned axis) {
  return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

static bool is_line(const Launch *launch) {
  return dim3_volume(launch->grid) == launch->grid.x &&
         dim3_volume(launch->block) == launch->block.x;
}

// The form in the block that was not launched. False if anything but the thread takes part: another
// axis' block, a loop, or a quotient, which may be the block's own.
static bool in_next_block(const GridSearch *search, unsigned axis, const AffineForm *form,
                          AffineForm *rest) {
  *rest = (AffineForm){.constant = form->constant};
  bool is_alone = true;
  for (const AffineTerm *term = form->terms; term < form->terms + form->term_count; term++) {
    if (term->unknown == BLOCK_X + axis)
      rest->constant += term->factor * along(search->launch->grid, axis);
    else if (term->unknown >= BLOCK_X)
      is_alone = false;
    else
      rest->terms[rest->term_count++] = *term;
  }
  return is_alone;
}

// What the guards allow beyond the grid.
typedef struct {
  uint64_t blocks;
  uint64_t threads; // along the axis, if that is part of one block; else 0
} GridShortfall;

static GridShortfall find_shortfall(const GridSearch *search, unsigned axis, const Guard *guards) {
  GridShortfall least = {0};
  for (const Guard *guard = guards; guard; guard = guard->next) {
    AffineForm rest;
    int64_t per_block = form_factor(&guard->form, BLOCK_X + axis);
    if (per_block <= 0) continue;
    if (!in_next_block(search, axis, &guard->form, &rest)) return (GridShortfall){0};
    SumRange range = form_range(search->forms, &rest, NULL);
    if (range.lowest > 0) return (GridShortfall){0};
    GridShortfall own = {(uint64_t)(-range.lowest / per_block) + 1,
                         range.highest > 0 ? (uint64_t)(1 - range.lowest) : 0};
    if (!least.blocks || own.blocks < least.blocks || (own.threads && own.threads < least.threads))
      least = own;
  }
  return least;
}

// The dossier of the array in which that block would begin, with the suspicion filled in.
static Dossier *locate(const GridSearch *search, unsigned axis, const AffineForm *address,
                       const Guard *guards, const Step *step, ShortGrid *found) {
  AffineForm rest;
  in_next_block(search, axis, address, &rest);
  uint64_t first = (uint64_t)form_range(search->forms, &rest, NULL).lowest;
  uint64_t last = (uint64_t)form_range(search->forms, address, guards).highest;
  Dossier *dossier = dossier_of(search->checks, memory_find(search->checks->memory, first));
  if (!dossier || !(dossier->use.roots & roots_of_step(&search->launch->kernel->roots, step)) ||
      dossier->use.kernel != kernel_info(search->launch->kernel))
    return NULL;
  uint64_t base = dossier->region->address;
  ByteRange missed = {first - base, last - base + step->site.bytes};
  *found = (ShortGrid){.use = dossier->use,
                       .site = &dossier->use.kernel->sites[step->number],
                       .axis = axis,
                       .lacking_blocks = 1,
                       .missed = range_intersection(missed, (ByteRange){0, dossier->region->size})};
  return dossier;
}

// A test's spare elements after an array all hold one value, which the array's last does not.
static bool looks_like_canary(const Region *region, ByteRange tail, uint32_t element) {
  const uint8_t *bytes = region->bytes + tail.begin;
  return !memcmp(bytes, bytes + element, tail.end - tail.begin - element) &&
         memcmp(bytes, bytes - element, element) != 0;
}

static bool loads_same_address(const Run *run, const Step *store) {
  for (const Step *step = run->steps.items; step < store; step++)
    if (step->op == OP_LOAD && steps_share_address(step, store)) return true;
  return false;
}

// Without a guard, only the array's size speaks. A halo or a sentinel is shorter than this.
static bool ends_short_of_array(const GridSearch *search, const Dossier *dossier,
                                const AffineForm *address, ShortGrid *found) {
  enum { FEWEST_ELEMENTS = 3 };
  const Region *region = dossier->region;
  uint32_t element = found->site->bytes;
  uint64_t rest = region->size - found->missed.begin;
  bool is_flat = address->term_count == 2 && form_factor(address, THREAD_X) == element &&
                 form_factor(address, BLOCK_X) == (int64_t)element * search->launch->block.x;
  if (!is_flat || (uint64_t)address->constant != region->address || rest % element ||
      rest < (uint64_t)FEWEST_ELEMENTS * element ||
      rest >= (uint64_t)element * search->launch->block.x)
    return false;
  found->awaits_fetch = !region_is_host_visible(region);
  return !looks_like_canary(region, found->missed, element);
}

static Dossier *judge_access(const GridSearch *search, uint32_t run, const Step *step,
                             ShortGrid *found) {
  const Launch *launch = search->launch;
  const Guard *guards;
  AffineForm address;
  if (!forms_reach(search->forms, run, &guards) || !form_of_address(search->forms, step, &address))
    return NULL;
  for (unsigned axis = 0; axis < AXES; axis++) {
    if (search->wider.grid[axis] == along(launch->grid, axis) ||
        form_factor(&address, BLOCK_X + axis) <= 0)
      continue;
    GridShortfall lack = find_shortfall(search, axis, guards);
    bool is_bare = !guards && is_line(launch) && step->op == OP_STORE &&
                   loads_same_address(graph_run(&launch->kernel->graph, run), step);
    Dossier *dossier =
        lack.blocks || is_bare ? locate(search, axis, &address, guards, step, found) : NULL;
    if (!dossier) continue;
    if (is_bare) return ends_short_of_array(search, dossier, &address, found) ? dossier : NULL;
    bool is_plain = is_line(launch) && (uint64_t)address.constant == dossier->region->address;
    // A single thread may be for a boundary, or come from a guard with `<=`.
    if (lack.threads > 1 || (lack.threads && is_plain)) return dossier;
    found->lacking_blocks = lack.blocks;
    found->is_far = true;
    found->awaits_fetch = !region_is_host_visible(dossier->region);
    if (is_plain && step->op == OP_STORE && found->missed.end == dossier->region->size &&
        !dossier->previous.may_write)
      return dossier;
  }
  return NULL;
}

// A guard that every thread passes is not kept, so a line is made as long as its arrays.
static uint32_t blocks_to_try(const HostChecks *checks, const Launch *launch) {
  enum { MOST_THREADS = 1 << 28 };
  uint64_t threads = 0;
  VEC_FOR_EACH (each, &checks->arrays)
    if ((*each)->region->size > threads && is_line(launch)) threads = (*each)->region->size;
  uint64_t blocks = (threads < MOST_THREADS ? threads : MOST_THREADS) / launch->block.x;
  return (uint32_t)(blocks > launch->grid.x ? blocks : launch->grid.x) + 1;
}

static bool stores_for_each_thread(const Kernel *kernel) {
  FOR_EACH_STEP (step, &kernel->graph)
    if (step->op == OP_STORE && roots_of_step(&kernel->roots, step) &&
        kernel->varies[step->in[ACCESS_INDEX]] & VARIES_BY_THREAD &&
        !(kernel->varies[step->in[ACCESS_INDEX]] & VARIES_BY_STATE))
      return true;
  return false;
}

// Loads count only in a kernel that sums them up, since a tile's halo reaches into the next block.
static Dossier *find_short_grid(HostChecks *checks, const Launch *launch, ShortGrid *found) {
  const Graph *graph = &launch->kernel->graph;
  GridSearch search = {checks, launch, launch_constants(launch), NULL};
  for (unsigned axis = 0; axis < AXES; axis++) search.wider.grid[axis]++;
  search.wider.grid[0] = blocks_to_try(checks, launch);
  VEC_FOR_EACH (value, &graph->values)
    if (value->definer == DEFINED_AS_PRESET && value->preset.kind == PRESET_GRID_DIM)
      search.wider.grid[value->preset.bits] = along(launch->grid, (unsigned)value->preset.bits);
  search.forms = analyze_forms(graph, search.wider);
  Op telling = stores_for_each_thread(launch->kernel) ? OP_STORE : OP_LOAD;
  Dossier *dossier = NULL;
  for (uint32_t run = 0; run < graph->runs.count && !dossier; run++)
    VEC_FOR_EACH (step, &graph_run(graph, run)->steps)
      if (!dossier && step->op == telling && roots_of_step(&launch->kernel->roots, step))
        dossier = judge_access(&search, run, step, found);
  forms_free(search.forms);
  return dossier;
}

static bool is_worth_a_look(HostChecks *checks, const Launch *launch) {
  const KernelInfo *info = kernel_info(launch->kernel);
  KernelLooks **known = (KernelLooks **)map_slot(&checks->grid_looks, &info, sizeof(KernelInfo *));
  if (!*known) *known = alloc_zeroed(1, sizeof **known);
  if ((*known)->looks == MOST_LOOKS) return false;
  const Dim3 sizes[] = {launch->grid, launch->block};
  uint64_t hash =
      hash_bytes(hash_bytes(0, sizes, sizeof sizes), launch->parameters, info->parameter_bytes);
  if (hash == (*known)->last_launch) return false;
  **known = (KernelLooks){hash, (*known)->looks + 1};
  return true;
}

static bool may_do_the_rest(const ArrayUse *other, const ArrayUse *use) {
  return other->kernel && (other->start != use->start || use_threads(other) < use_threads(use));
}

// A kernel that is looked at anew may have been given the next chunk.
static void judge_launch(HostChecks *checks, const Launch *launch) {
  const KernelInfo *info = kernel_info(launch->kernel);
  bool looks = checks->arrays.count && is_worth_a_look(checks, launch);
  VEC_FOR_EACH (each, &checks->arrays) {
    ShortGrid *suspect = &(*each)->grid;
    if (may_do_the_rest(&(*each)->use, &suspect->use) || (looks && suspect->use.kernel == info) ||
        (suspect->is_far && (*each)->use.may_write))
      *suspect = (ShortGrid){0};
  }
  ShortGrid found;
  Dossier *dossier = looks ? find_short_grid(checks, launch, &found) : NULL;
  if (dossier && !dossier->grid.site && !may_do_the_rest(&dossier->previous, &found.use))
    dossier->grid = found;
}

// The host may send the rest, or fetch only what was covered.
static void judge_transfer(HostChecks *checks, const WorkRange *range, bool is_write) {
  Dossier *dossier = dossier_of(checks, range->region);
  if (!dossier || !dossier->grid.site) return;
  ShortGrid *suspect = &dossier->grid;
  ByteRange bytes = range_bytes(range);
  if (is_write ? bytes.begin >= suspect->missed.begin : bytes.end == suspect->missed.begin)
    *suspect = (ShortGrid){0};
  else if (!is_write && bytes.end >= suspect->missed.end)
    suspect->awaits_fetch = false;
}

static void begin_work(void *self, const Work *work) {
  if (work->launch) judge_launch(self, work->launch);
  VEC_FOR_EACH (range, &work->reads) judge_transfer(self, range, false);
  VEC_FOR_EACH (range, &work->writes) judge_transfer(self, range, true);
}

void short_grid_close(const Dossier *dossier) {
  const ShortGrid *suspect = &dossier->grid;
  if (!suspect->site || suspect->awaits_fetch) return;
  const ArrayUse *use = &suspect->use;
  Arena arena = {0};
  uint32_t blocks = along(use->grid, suspect->axis);
  bool is_flat = use_threads(use) == (uint64_t)use->grid.x * use->block.x;
  const char *missed =
      is_flat ? range_phrase(&arena, suspect->missed, suspect->site->bytes)
              : arena_format(&arena, "the end of its array along %c", "xyz"[suspect->axis]);
  Finding finding = {
      .kind = FINDING_UNWRITTEN_OUTPUT,
      .message =
          arena_format(&arena, "kernel `%s` has no threads for %s", use->kernel->name, missed),
      .help = arena_format(&arena,
                           "launch %" PRIu64 " blocks%s, not %u: round the grid up with "
                           "`(n + threads - 1) / threads`, and guard the kernel with `if (i < n)`",
                           blocks + suspect->lacking_blocks,
                           is_flat ? "" : arena_format(&arena, " along %c", "xyz"[suspect->axis]),
                           blocks),
      .kernel = use->kernel->name};
  add_launch_location(&arena, &finding, use);
  add_kernel_location(&finding, suspect->site,
                      suspect->site->access == ACCESS_LOAD
                          ? "this never reads them"
                          : "those elements keep their old values");
  add_region_locations(&arena, &finding, dossier->region);
  channel_finding(&finding);
  arena_free(&arena);
}

const WorkObserver short_grid_check = {.begin_work = begin_work};
