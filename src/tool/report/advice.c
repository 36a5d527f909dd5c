// A kernel's counters come in, and what to change goes out. Each rule is a function, and speaks
// only when the waste is plain.
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "tool/report/profile.h"

enum { LANES = 32, BANK_ROW_BYTES = 128, LARGEST_STRUCT_BYTES = 64 };

// What a rule looks at: a line, or for the rules on launches the kernel itself.
typedef struct {
  json_t *subject;
  const json_t *kernel, *peaks;
  Arena *arena;
} Case;

__attribute__((format(printf, 4, 5))) static void
advise(const Case *c, const char *kind, const char *help, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(c->arena, format, arguments);
  va_end(arguments);
  json_array_append_new(
      json_object_get(c->subject, "advice"),
      json_pack("{ss so ss}", "kind", kind, "message", json_text(message), "help", help));
}

static double count(const Case *c, const char *name) { return profile_counter(c->subject, name); }

// As "global_load_sectors".
static double count_of(const Case *c, const char *space, const char *access, const char *what) {
  return count(c, arena_format(c->arena, "%s_%s_%s", space, access, what));
}

// The share of the subject's time that is due to one part of the card.
static double caused_by(const Case *c, const char *part) {
  double ms = profile_ms(c->subject);
  return ms > 0 ? json_number_at(json_object_get(c->subject, "causes_ms"), part) / ms : 0;
}

// The line's most wasteful request of that kind, or NULL.
static const json_t *worst_request(const Case *c, const char *space, const char *access) {
  const json_t *request = NULL;
  size_t index = 0;
  json_array_foreach(json_object_get(c->subject, "requests"), index, request) {
    if (json_string_is(request, "space", space) && json_string_is(request, "access", access))
      return request;
  }
  return NULL;
}

// The program does not choose the lanes' addresses within a tile of the tensor cores.
static bool is_tile(const json_t *request) {
  return json_is_true(json_object_get(request, "tile"));
}

// The bytes from one active lane to the next, if most of them agree on it; otherwise 0.
static double usual_stride(const json_t *request) {
  double strides[LANES];
  size_t count = 0;
  const json_t *previous = NULL;
  for (size_t lane = 0; lane < LANES; lane++) {
    const json_t *offset = json_array_get(json_object_get(request, "offsets"), lane);
    if (!json_is_integer(offset)) continue;
    if (previous) strides[count++] = json_number_value(offset) - json_number_value(previous);
    previous = offset;
  }
  for (size_t i = 0; i < count; i++) {
    size_t alike = 0;
    for (size_t j = 0; j < count; j++) alike += strides[j] == strides[i];
    if (2 * alike > count) return fabs(strides[i]);
  }
  return 0;
}

// Whether every lane is where it would be in a contiguous request, and only idle ones leave gaps.
static bool has_only_idle_gaps(const json_t *request) {
  double start = NAN;
  for (size_t lane = 0; lane < LANES; lane++) {
    const json_t *offset = json_array_get(json_object_get(request, "offsets"), lane);
    if (!json_is_integer(offset)) continue;
    double own = json_number_value(offset) - (double)lane * json_number_at(request, "bytes");
    if (!isnan(start) && own != start) return false;
    start = own;
  }
  return true;
}

static const char *coalescing_help(const Case *c, double stride, double bytes) {
  if (stride == 0)
    return "sort or group the data so that a warp's lanes use neighbouring addresses, or gather "
           "it in shared memory first";
  json_int_t width = json_integer_value(json_array_get(json_object_get(c->kernel, "block"), 0));
  if (stride <= bytes)
    return width % LANES ? "make blockDim.x a multiple of 32, so that a warp stays within one row"
                         : "give each warp 32 neighbouring elements of one row";
  if (stride <= LARGEST_STRUCT_BYTES)
    return "give neighbouring threads neighbouring elements; if this is a field of a struct, keep "
           "each field in an array of its own";
  return "let threadIdx.x step through neighbouring elements (a row, not a column or a chunk); "
         "where both orders are needed, go through a tile in shared memory";
}

static void coalescing(const Case *c, const char *access) {
  double requests = count_of(c, "global", access, "requests");
  const json_t *request = worst_request(c, "global", access);
  if (requests == 0 || is_tile(request)) return;
  double sectors = count_of(c, "global", access, "sectors") / requests;
  double ideal = count_of(c, "global", access, "ideal_sectors") / requests;
  double stride = usual_stride(request);
  double bytes = json_number_at(request, "bytes");
  const char *waste = arena_format(c->arena, "each %s touches %.3g sectors where %.3g would do",
                                   access, sectors, ideal);
  bool is_large = sectors >= 1.5 * ideal && sectors >= ideal + 2;
  if (is_large && has_only_idle_gaps(request)) {
    advise(c, "uncoalesced",
           "pack the elements that are used, and give them to neighbouring threads",
           "%s: idle lanes leave gaps", waste);
  } else if (is_large) {
    const char *why = stride > bytes ? arena_format(c->arena, "lanes are %.0f bytes apart", stride)
                      : stride > 0   ? "a warp covers pieces of several rows"
                                     : "the lanes' addresses are scattered";
    advise(c, "uncoalesced", coalescing_help(c, stride, bytes), "%s: %s", waste, why);
  } else if (sectors >= 1.2 * ideal && stride > 0 && stride == bytes) {
    advise(c, "misaligned",
           "a small loss; to avoid it, start each warp's range at a multiple of 32 bytes, as "
           "cudaMallocPitch does for rows",
           "%s: the lanes are neighbours, but start inside a sector", waste);
  }
}

static const char *banks_help(const json_t *request, double slowdown) {
  double stride = usual_stride(request), half_row = BANK_ROW_BYTES / 2.0;
  if (is_tile(request))
    return "pad each row of the tile by 16 bytes, so that its rows start in different banks";
  if (stride >= half_row && fmod(stride, half_row) == 0 && slowdown >= 6)
    return "pad each row by one element, as in tile[32][33], so that a column spreads over all 32 "
           "banks";
  return "have neighbouring threads use neighbouring words, or an odd stride; in a reduction, add "
         "the upper half to the lower";
}

static void banks(const Case *c, const char *access) {
  double wavefronts = count_of(c, "shared", access, "wavefronts");
  double ideal = wavefronts - count_of(c, "shared", access, "conflicts");
  const json_t *request = worst_request(c, "shared", access);
  if (!request || wavefronts < 1.3 * ideal || wavefronts == 0) return;
  double stride = usual_stride(request);
  advise(c, "bank-conflict", banks_help(request, wavefronts / ideal),
         "bank conflicts make shared %ss take %.3g times the fewest wavefronts, at worst %.3g%s",
         access, wavefronts / ideal,
         json_number_at(request, "cost") / json_number_at(request, "ideal"),
         stride > 0 ? arena_format(c->arena, ", with lanes %.0f bytes apart", stride) : "");
}

// The mean lanes of a warp, given the block's size.
static double launched_lanes(const json_t *kernel) {
  double threads = profile_volume(kernel, "block");
  return threads / ceil(threads / LANES);
}

static void divergence(const Case *c) {
  double lanes = profile_counter(c->kernel, "thread_instructions") /
                 profile_counter(c->kernel, "warp_instructions");
  double splits = count(c, "divergent_branches");
  // A guard that splits the grid's last warp is no fault.
  double blocks = profile_volume(c->kernel, "grid") * json_number_at(c->kernel, "launches");
  if (splits <= blocks || splits < 0.1 * count(c, "branches") ||
      splits < 0.25 * profile_counter(c->kernel, "divergent_branches") ||
      lanes > 0.8 * launched_lanes(c->kernel))
    return;
  advise(
      c, "divergence",
      "arrange the work so that the 32 lanes of a warp go the same way: give it to "
      "neighbouring threads, or sort it",
      "%.0f %% of the branches here split their warp, and the kernel has %.3g of 32 lanes active",
      100 * splits / count(c, "branches"), lanes);
}

static void contention(const Case *c) {
  double global = count(c, "global_atomics");
  double shared = count(c, "shared_atomics");
  double blocks = profile_volume(c->kernel, "grid") * json_number_at(c->kernel, "launches");
  if (global > 0 && caused_by(c, "atomics") > 0.5)
    advise(c, "atomic-contention",
           global > blocks ? "combine within each block first, in shared memory or with shuffles, "
                             "and then make one global atomic per block and address"
                           : "there is only one for each block already, so launch fewer blocks, "
                             "and give each more elements with a grid-stride loop",
           "%.0f global atomics queue for a few addresses", global);
  if (shared > 0 && count(c, "shared_atomic_conflicts") > shared / 2 && caused_by(c, "l1") > 0.3)
    advise(c, "atomic-contention",
           "combine within each warp first, with shuffles, or keep several copies of the counters",
           "%.0f %% of the shared atomics wait for another lane of their warp",
           100 * count(c, "shared_atomic_conflicts") / shared);
}

static void local_memory(const Case *c) {
  if (count(c, "local_requests") == 0 || json_number_at(c->subject, "share") < 0.15 ||
      caused_by(c, "l1") + caused_by(c, "l2") < 0.3)
    return;
  advise(c, "local-memory",
         "index it with constants, by unrolling the loop, so that it fits in registers; or move it "
         "to shared memory",
         "a thread's own array is kept in memory, and takes %.0f requests",
         count(c, "local_requests"));
}

static void double_precision(const Case *c) {
  if (caused_by(c, "fp64") < 0.5) return;
  advise(c, "double-precision",
         "if float is exact enough, use it throughout: 0.5f and sqrtf, not 0.5 and sqrt",
         "it computes in double, which this card does %.0f times slower than float",
         json_number_at(c->peaks, "fp32_gflops") / json_number_at(c->peaks, "fp64_gflops"));
}

static void repeated_loads(const Case *c) {
  enum { REPEATS = 8 };
  double footprint = profile_counter(c->kernel, "footprint_bytes");
  double times = footprint > 0 ? count(c, "global_load_bytes") / footprint : 0;
  if (times < REPEATS || json_number_at(c->subject, "share") < 0.3 ||
      profile_counter(c->kernel, "shared_load_requests") > 0)
    return;
  // What the line itself keeps changing cannot be loaded once and reused.
  double stored_times = count(c, "global_store_bytes") / footprint;
  if (stored_times >= REPEATS / 2.0)
    advise(c, "repeated-loads",
           "if one thread makes these updates, make them in a variable and store it once; if "
           "several threads update one element, they race, and need an atomic such as atomicAdd",
           "it loads and stores %.0f times as many bytes as the kernel has data",
           times + stored_times);
  else
    advise(c, "repeated-loads",
           "load each value once per block into shared memory, or once per thread into a variable, "
           "and reuse it from there",
           "it loads %.0f times as many bytes as the kernel has data", times);
}

static bool agree(const json_t *a, const json_t *b, const char *key) {
  return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static bool is_in_race(const Case *c, const json_t *findings) {
  const json_t *finding = NULL, *place = NULL;
  size_t i = 0, k = 0;
  json_array_foreach(findings, i, finding) {
    if (!json_string_is(finding, "kind", "race") || !agree(finding, c->kernel, "kernel")) continue;
    json_array_foreach(json_object_get(finding, "locations"), k, place) {
      if (agree(place, c->subject, "file") && agree(place, c->subject, "line")) return true;
    }
  }
  return false;
}

static void advise_line(const Case *c) {
  coalescing(c, "load");
  coalescing(c, "store");
  banks(c, "load");
  banks(c, "store");
  contention(c);
  divergence(c);
  local_memory(c);
  double_precision(c);
  repeated_loads(c);
}

static void grid_size(const Case *c) {
  double blocks = profile_volume(c->kernel, "grid");
  double sms = json_number_at(c->peaks, "multiprocessors");
  const json_t *occupancy = json_object_get(c->kernel, "occupancy");
  double filled = json_number_at(occupancy, "waves") * json_number_at(occupancy, "occupancy");
  const char *help = "launch more blocks and give each thread less to do";
  if (caused_by(c, "launch") > 0.3) return;
  if (blocks < sms)
    advise(c, "few-blocks", help, "with %.0f block%s, %.0f of the %.0f SMs are idle", blocks,
           blocks == 1 ? "" : "s", sms - blocks, sms);
  else if (json_number_at(occupancy, "waves") < 1 && filled < 0.5 && caused_by(c, "latency") > 0.5)
    advise(c, "few-blocks", help,
           "the grid fills %.0f %% of the card: too few warps to hide each other's waiting",
           100 * filled);
}

static void block_size(const Case *c) {
  double threads = profile_volume(c->kernel, "block");
  double blocks = profile_volume(c->kernel, "grid");
  if (launched_lanes(c->kernel) < 0.8 * LANES && blocks > 1)
    advise(c, "partial-warps", "make the block's size a multiple of 32, such as 256",
           "blocks of %.0f thread%s leave %.0f %% of their lanes idle", threads,
           threads == 1 ? "" : "s", 100 - 100 * launched_lanes(c->kernel) / LANES);
  if (caused_by(c, "blocks") > 0.3)
    advise(c, "small-blocks",
           threads < 256 ? "use fewer, larger blocks, such as 256 threads each"
                         : "give each thread several elements, with a grid-stride loop",
           "handing out %.0f blocks takes longer than running them", blocks);
}

static void low_occupancy(const Case *c) {
  const json_t *occupancy = json_object_get(c->kernel, "occupancy");
  const char *limiter =
      json_string_value(json_array_get(json_object_get(occupancy, "limiters"), 0));
  if (!limiter || json_number_at(occupancy, "occupancy") > 0.5 ||
      json_number_at(occupancy, "waves") <= 1 || caused_by(c, "latency") < 0.5)
    return;
  advise(c, "low-occupancy",
         !strcmp(limiter, "shared")
             ? "use less shared memory per thread; `warplab occupancy` shows how much less"
             : "change the block's size; `warplab occupancy` shows which sizes fill an SM",
         "occupancy is %.0f %%: too few warps to hide each other's waiting",
         100 * json_number_at(occupancy, "occupancy"));
}

static void advise_launches(const Case *c) {
  grid_size(c);
  block_size(c);
  low_occupancy(c);
  double launches = json_number_at(c->kernel, "launches");
  if (launches >= 10 && caused_by(c, "launch") > 0.5)
    advise(c, "launch-overhead", "do more in each launch: merge kernels, or loop inside one",
           "each of its %.0f launches takes longer to start than to run", launches);
  if (caused_by(c, "bus") > 0.5)
    advise(c, "host-memory", "copy data that is used more than once to the device first",
           "it waits for the host's memory, across the bus");
}

void profile_advise(json_t *kernel, const json_t *document) {
  Arena arena = {0};
  const json_t *peaks = json_object_get(document, "peaks");
  Case c = {.subject = kernel, .kernel = kernel, .peaks = peaks, .arena = &arena};
  json_object_set_new(kernel, "advice", json_array());
  advise_launches(&c);
  size_t index = 0;
  json_array_foreach(json_object_get(kernel, "lines"), index, c.subject) {
    json_object_set_new(c.subject, "advice", json_array());
    // The cure for a race changes the line's accesses, and making it faster first only misleads.
    if (!is_in_race(&c, json_object_get(document, "findings"))) advise_line(&c);
  }
  arena_free(&arena);
}
