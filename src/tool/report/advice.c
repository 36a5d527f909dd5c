// A kernel's counters come in, and what to change goes out. Each rule is a function, and speaks
// only when the waste is plain.
#include <math.h>

#include "channel/dialect/dialect.h"
#include "device/geometry.h"
#include "tool/report/profile.h"

enum { BANK_ROW_BYTES = 128, LARGEST_STRUCT_BYTES = 64 };

const char *const advice_names[] = {
#define ADVICE(id, name) name,
#include "tool/report/advice.def"
#undef ADVICE
};

// What a rule looks at: a line, or for the rules on launches the kernel itself.
typedef struct {
  Arena *arena;
  const Device *device;
  unsigned lanes; // of a warp
  const KernelReport *kernel;
  const LineReport *line; // or NULL
  AdviceList *advice;
} Advised;

static const char *in_amds_words(Arena *arena, const char *prose) {
  Text translated = {0};
  dialect_to_amd_prose(&translated, prose);
  return text_move(arena, &translated);
}

__attribute__((format(printf, 4, 5))) static void
advise(const Advised *c, AdviceKind kind, const char *help, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(c->arena, format, arguments);
  va_end(arguments);
  if (c->device->sm->is_amd) {
    message = in_amds_words(c->arena, message);
    if (help) help = in_amds_words(c->arena, help);
  }
  LIST_PUSH(c->arena, c->advice, (Advice){kind, message, help});
}

#define ON_LINE(c, counter) ((double)(c)->line->profile.counters.counter)
#define IN_KERNEL(c, counter) ((double)(c)->kernel->profile.counters.counter)
// As `global_load_sectors`.
#define OF_ACCESS(c, space, access, what)                                                          \
  ((access) == REQUEST_LOAD ? ON_LINE(c, space##_load_##what) : ON_LINE(c, space##_store_##what))

static double volume(const uint32_t sizes[3]) { return (double)sizes[0] * sizes[1] * sizes[2]; }

// The share of the subject's time that is due to one part of the card.
static double caused_by(const Advised *c, Bound part) {
  double ms = c->line ? c->line->estimated_ms : c->kernel->estimated_ms;
  const Parts *causes = c->line ? &c->line->profile.causes_ms : &c->kernel->profile.causes_ms;
  return ms > 0 ? causes->of[part] / ms : 0;
}

// The line's most wasteful request of that kind, or one without lanes.
static SampledRequest worst_request(const Advised *c, RequestSpace space, RequestAccess access) {
  VEC_FOR_EACH (request, &c->line->profile.requests)
    if (request->space == space && request->access == access) return *request;
  return (SampledRequest){0};
}

// The bytes from one active lane to the next, if most of them agree on it; otherwise 0.
static double usual_stride(const SampledRequest *request) {
  double strides[REQUEST_MOST_LANES], previous = NAN;
  size_t count = 0;
  for (size_t lane = 0; lane < request->lane_count; lane++) {
    if (!(request->active_lanes >> lane & 1)) continue;
    if (!isnan(previous)) strides[count++] = (double)request->offsets[lane] - previous;
    previous = (double)request->offsets[lane];
  }
  for (size_t i = 0; i < count; i++) {
    size_t alike = 0;
    for (size_t j = 0; j < count; j++) alike += strides[j] == strides[i];
    if (2 * alike > count) return fabs(strides[i]);
  }
  return 0;
}

// Whether every lane is where it would be in a contiguous request, and only idle ones leave gaps.
static bool has_only_idle_gaps(const SampledRequest *request) {
  double start = NAN;
  for (size_t lane = 0; lane < request->lane_count; lane++) {
    if (!(request->active_lanes >> lane & 1)) continue;
    double own = (double)request->offsets[lane] - (double)lane * request->bytes;
    if (!isnan(start) && own != start) return false;
    start = own;
  }
  return true;
}

static const char *coalescing_help(const Advised *c, double stride, double bytes) {
  if (stride == 0)
    return "sort or group the data so that a warp's lanes use neighbouring addresses, or gather "
           "it in shared memory first";
  if (stride <= bytes)
    return arena_format(
        c->arena,
        c->kernel->profile.block[0] % c->lanes
            ? "make blockDim.x a multiple of %u, so that a warp stays within one row"
            : "give each warp %u neighbouring elements of one row",
        c->lanes);
  if (stride <= LARGEST_STRUCT_BYTES)
    return "give neighbouring threads neighbouring elements; if this is a field of a struct, keep "
           "each field in an array of its own";
  return "let threadIdx.x step through neighbouring elements (a row, not a column or a chunk); "
         "where both orders are needed, go through a tile in shared memory";
}

static void coalescing(const Advised *c, RequestAccess access) {
  double requests = OF_ACCESS(c, global, access, requests);
  SampledRequest request = worst_request(c, REQUEST_GLOBAL, access);
  if (requests == 0 || request.is_tile) return;
  double sectors = OF_ACCESS(c, global, access, sectors) / requests;
  double ideal = OF_ACCESS(c, global, access, ideal_sectors) / requests;
  double stride = usual_stride(&request);
  double bytes = request.bytes;
  MemoryGeometry geometry = sm_geometry(c->device->sm);
  const char *waste =
      arena_format(c->arena, "each %s touches %.3g %ss where %.3g would do",
                   request_access_names[access], sectors, geometry.fetch_name, ideal);
  bool is_large = sectors >= 1.5 * ideal && sectors >= ideal + 2;
  if (is_large && has_only_idle_gaps(&request)) {
    advise(c, ADVICE_UNCOALESCED,
           "pack the elements that are used, and give them to neighbouring threads",
           "%s: idle lanes leave gaps", waste);
  } else if (is_large) {
    const char *why = stride > bytes ? arena_format(c->arena, "lanes are %.0f bytes apart", stride)
                      : stride > 0   ? "a warp covers pieces of several rows"
                                     : "the lanes' addresses are scattered";
    advise(c, ADVICE_UNCOALESCED, coalescing_help(c, stride, bytes), "%s: %s", waste, why);
  } else if (sectors >= 1.2 * ideal && stride > 0 && stride == bytes) {
    advise(c, ADVICE_MISALIGNED,
           arena_format(
               c->arena,
               "a small loss; to avoid it, start each warp's range at a multiple of %u bytes, as "
               "cudaMallocPitch does for rows",
               geometry.fetch_bytes),
           "%s: the lanes are neighbours, but start inside a %s", waste, geometry.fetch_name);
  }
}

static const char *banks_help(const SampledRequest *request, double slowdown) {
  double stride = usual_stride(request), half_row = BANK_ROW_BYTES / 2.0;
  if (request->is_tile)
    return "pad each row of the tile by 16 bytes, so that its rows start in different banks";
  if (stride >= half_row && fmod(stride, half_row) == 0 && slowdown >= 6)
    return "pad each row by one element, as in tile[32][33], so that a column spreads over all 32 "
           "banks";
  return "have neighbouring threads use neighbouring words, or an odd stride; in a reduction, add "
         "the upper half to the lower";
}

static void banks(const Advised *c, RequestAccess access) {
  double passes = OF_ACCESS(c, shared, access, wavefronts);
  double ideal = passes - OF_ACCESS(c, shared, access, conflicts);
  SampledRequest request = worst_request(c, REQUEST_SHARED, access);
  if (!request.lane_count || passes < 1.3 * ideal || passes == 0) return;
  double stride = usual_stride(&request);
  advise(c, ADVICE_BANK_CONFLICT, banks_help(&request, passes / ideal),
         "bank conflicts make shared %ss take %.3g times the fewest passes, at worst %.3g%s",
         request_access_names[access], passes / ideal, (double)request.cost / request.ideal,
         stride > 0 ? arena_format(c->arena, ", with lanes %.0f bytes apart", stride) : "");
}

// The mean lanes of a warp, given the block's size.
static double launched_lanes(const Advised *c) {
  double threads = volume(c->kernel->profile.block);
  return threads / ceil(threads / c->lanes);
}

static void divergence(const Advised *c) {
  double lanes = IN_KERNEL(c, thread_instructions) / IN_KERNEL(c, warp_instructions);
  double splits = ON_LINE(c, divergent_branches);
  // A guard that splits the grid's last warp is no fault.
  double blocks = volume(c->kernel->profile.grid) * (double)c->kernel->launches;
  if (splits <= blocks || splits < 0.1 * ON_LINE(c, branches) ||
      splits < 0.25 * IN_KERNEL(c, divergent_branches) || lanes > 0.8 * launched_lanes(c))
    return;
  advise(
      c, ADVICE_DIVERGENCE,
      arena_format(c->arena,
                   "arrange the work so that the %u lanes of a warp go the same way: give it to "
                   "neighbouring threads, or sort it",
                   c->lanes),
      "%.0f %% of the branches here split their warp, and the kernel has %.3g of %u lanes active",
      100 * splits / ON_LINE(c, branches), lanes, c->lanes);
}

static void contention(const Advised *c) {
  double global = ON_LINE(c, global_atomics);
  double shared = ON_LINE(c, shared_atomics);
  double blocks = volume(c->kernel->profile.grid) * (double)c->kernel->launches;
  if (global > 0 && caused_by(c, BOUND_ATOMICS) > 0.5)
    advise(c, ADVICE_ATOMIC_CONTENTION,
           global > blocks ? "combine within each block first, in shared memory or with shuffles, "
                             "and then make one global atomic per block and address"
                           : "there is only one for each block already, so launch fewer blocks, "
                             "and give each more elements with a grid-stride loop",
           "%.0f global atomics queue for a few addresses", global);
  if (shared > 0 && ON_LINE(c, shared_atomic_conflicts) > shared / 2 &&
      caused_by(c, BOUND_L1) > 0.3)
    advise(c, ADVICE_ATOMIC_CONTENTION,
           "combine within each warp first, with shuffles, or keep several copies of the counters",
           "%.0f %% of the shared atomics wait for another lane of their warp",
           100 * ON_LINE(c, shared_atomic_conflicts) / shared);
}

static void local_memory(const Advised *c) {
  if (ON_LINE(c, local_requests) == 0 || c->line->share < 0.15 ||
      caused_by(c, BOUND_L1) + caused_by(c, BOUND_L2) < 0.3)
    return;
  advise(c, ADVICE_LOCAL_MEMORY,
         "index it with constants, by unrolling the loop, so that it fits in registers; or move it "
         "to shared memory",
         "a thread's own array is kept in memory, and takes %.0f requests",
         ON_LINE(c, local_requests));
}

static void double_precision(const Advised *c) {
  if (caused_by(c, BOUND_FP64) < 0.5) return;
  advise(c, ADVICE_DOUBLE_PRECISION,
         "if float is exact enough, use it throughout: 0.5f and sqrtf, not 0.5 and sqrt",
         "it computes in double, which this card does %.0f times slower than float",
         device_peak_flops(c->device, false) / device_peak_flops(c->device, true));
}

static void repeated_loads(const Advised *c) {
  enum { REPEATS = 8 };
  double footprint = IN_KERNEL(c, footprint_bytes);
  double times = footprint > 0 ? ON_LINE(c, global_load_bytes) / footprint : 0;
  if (times < REPEATS || c->line->share < 0.3 || IN_KERNEL(c, shared_load_requests) > 0) return;
  // What the line itself keeps changing cannot be loaded once and reused.
  double stored_times = ON_LINE(c, global_store_bytes) / footprint;
  if (stored_times >= REPEATS / 2.0)
    advise(c, ADVICE_REPEATED_LOADS,
           "if one thread makes these updates, make them in a variable and store it once; if "
           "several threads update one element, they race, and need an atomic such as atomicAdd",
           "it loads and stores %.0f times as many bytes as the kernel has data",
           times + stored_times);
  else
    advise(c, ADVICE_REPEATED_LOADS,
           "load each value once per block into shared memory, or once per thread into a variable, "
           "and reuse it from there",
           "it loads %.0f times as many bytes as the kernel has data", times);
}

static bool is_in_race(const Advised *c, const Findings *findings) {
  VEC_FOR_EACH (finding, findings) {
    if (finding->kind != FINDING_RACE || !finding->kernel ||
        strcmp(finding->kernel, c->kernel->name) != 0)
      continue;
    for (size_t i = 0; i < finding->location_count; i++)
      if (same_line(finding->locations[i].source, c->line->profile.where)) return true;
  }
  return false;
}

static void advise_line(const Advised *c) {
  coalescing(c, REQUEST_LOAD);
  coalescing(c, REQUEST_STORE);
  banks(c, REQUEST_LOAD);
  banks(c, REQUEST_STORE);
  contention(c);
  divergence(c);
  local_memory(c);
  double_precision(c);
  repeated_loads(c);
}

static void grid_size(const Advised *c) {
  double blocks = volume(c->kernel->profile.grid);
  double sms = c->device->multiprocessors;
  const OccupancyRecord *occupancy = &c->kernel->profile.occupancy;
  double filled = occupancy->waves * occupancy->fraction;
  const char *help = "launch more blocks and give each thread less to do";
  if (caused_by(c, BOUND_LAUNCH) > 0.3) return;
  if (blocks < sms)
    advise(c, ADVICE_FEW_BLOCKS, help, "with %.0f block%s, %.0f of the %.0f SMs are idle", blocks,
           blocks == 1 ? "" : "s", sms - blocks, sms);
  else if (occupancy->waves < 1 && filled < 0.5 && caused_by(c, BOUND_LATENCY) > 0.5)
    advise(c, ADVICE_FEW_BLOCKS, help,
           "the grid fills %.0f %% of the card: too few warps to hide each other's waiting",
           100 * filled);
}

static void block_size(const Advised *c) {
  double threads = volume(c->kernel->profile.block);
  double blocks = volume(c->kernel->profile.grid);
  if (launched_lanes(c) < 0.8 * c->lanes && blocks > 1)
    advise(c, ADVICE_PARTIAL_WARPS,
           arena_format(c->arena, "make the block's size a multiple of %u, such as 256", c->lanes),
           "blocks of %.0f thread%s leave %.0f %% of their lanes idle", threads,
           threads == 1 ? "" : "s", 100 - 100 * launched_lanes(c) / c->lanes);
  if (caused_by(c, BOUND_BLOCKS) > 0.3)
    advise(c, ADVICE_SMALL_BLOCKS,
           threads < 256 ? "use fewer, larger blocks, such as 256 threads each"
                         : "give each thread several elements, with a grid-stride loop",
           "handing out %.0f blocks takes longer than running them", blocks);
}

static void low_occupancy(const Advised *c) {
  const OccupancyRecord *occupancy = &c->kernel->profile.occupancy;
  if (occupancy->fraction > 0.5 || occupancy->waves <= 1 || caused_by(c, BOUND_LATENCY) < 0.5)
    return;
  const bool *limited_by = occupancy->limited_by;
  advise(c, ADVICE_LOW_OCCUPANCY,
         limited_by[LIMIT_SHARED] && !limited_by[LIMIT_THREADS] && !limited_by[LIMIT_REGISTERS]
             ? "use less shared memory per thread; `warplab occupancy` shows how much less"
             : "change the block's size; `warplab occupancy` shows which sizes fill an SM",
         "occupancy is %.0f %%: too few warps to hide each other's waiting",
         100 * occupancy->fraction);
}

static void advise_launches(const Advised *c) {
  grid_size(c);
  block_size(c);
  low_occupancy(c);
  double launches = (double)c->kernel->launches;
  if (launches >= 10 && caused_by(c, BOUND_LAUNCH) > 0.5)
    advise(c, ADVICE_LAUNCH_OVERHEAD, "do more in each launch: merge kernels, or loop inside one",
           "each of its %.0f launches takes longer to start than to run", launches);
  if (caused_by(c, BOUND_BUS) > 0.5)
    advise(c, ADVICE_HOST_MEMORY, "copy data that is used more than once to the device first",
           "it waits for the host's or a peer's memory, across the bus");
}

void profile_advise(Report *report, KernelReport *kernel) {
  const Device *device = report->profile.device;
  Advised c = {&report->arena, device, device->sm->warp_size, kernel, NULL, &kernel->advice};
  advise_launches(&c);
  VEC_FOR_EACH (line, &kernel->lines) {
    c.line = line;
    c.advice = &line->advice;
    // The cure for a race changes the line's accesses, and making it faster first only misleads.
    if (!is_in_race(&c, &report->findings)) advise_line(&c);
  }
}
