// What compiled code and the engine share. The code runs a *group* of a block's threads at a time,
// as a few *chunks* that each fill a vector register. What it does not do itself is an *errand*: it
// puts the operands into the frame, and calls the engine with the errand's number.
#pragma once
#include "gpu/engine/lanes.h"
#include "gpu/engine/trail.h"
#include "gpu/ir/graph.h"

// The narrowest chunks have 8 lanes, and a group may have to hold a whole warp.
enum { MAX_CHUNKS = WARP_SIZE / 8, MAX_CHUNK_LANES = 16, MAX_GROUP_LANES = 64 };

// What one errand can give or take.
enum { MAX_ERRAND_VALUES = 8 };

typedef uint64_t GroupMask; // bit i stands for lane i of the group

typedef union {
  _Alignas(64) uint32_t u32[MAX_GROUP_LANES];
  uint64_t u64[MAX_GROUP_LANES];
} GroupValues;

// An access, or a *batch* of loads at one index, has one of the first three.
typedef enum {
  // The lanes lie in a known pattern, but the chunk missed its aim. In: each chunk's `index.u64`.
  // Out: `pointers`.
  ERRAND_FIT,
  // The lanes lie anywhere, and missed the aim. In: `index`. The engine moves the `values`.
  ERRAND_ACCESS,
  // They lie within the aim, which is watched. In: their places in `index.u32`. It has the number
  // of the ERRAND_ACCESS.
  ERRAND_WATCH,
  ERRAND_ATOMIC, // like ERRAND_ACCESS
  ERRAND_MATH,
  ERRAND_COLLECTIVE, // out: the value and the predicate, in `index` and `live`
  ERRAND_MATRIX,
  ERRAND_WARP_BARRIER, // of whole warps
  ERRAND_COPY,         // a step of an asynchronous copy
  ERRAND_BARRIER,
  ERRAND_PAUSE, // in a loop, now and then
  ERRAND_KINDS,
} ErrandKind;

typedef struct {
  const Step *const *steps; // one, or a batch
  uint32_t step_count;
  // Of an access: an aim counts in units of 1 << unit_bits bytes, and `span` bytes must fit.
  uint32_t unit_bits, span;
  uint64_t least_offset; // of its steps
  // With a pattern: each lane's index beyond the chunk's, and the range of those.
  int32_t pattern[MAX_CHUNK_LANES], least_index, most_index;
  // Without one: where in a lane's span each element of each step lies.
  uint32_t element_places[MAX_ERRAND_VALUES], element_count;
  bool has_wide_index;
  bool can_log, can_keep_trails; // see Aim
  bool is_common;                // all chunks have the same index
  bool is_contiguous;            // each lane's bytes follow those of the lane before
  bool is_hashed;                // its addresses and lanes go into `MachineFrame.hash`
  bool is_scattered;             // it has no pattern
} Errand;

// Of a batch: how far into a chunk's span the lane begins.
static inline uint64_t errand_lane_place(const Errand *errand, unsigned lane) {
  return (uint64_t)(errand->pattern[lane] - errand->least_index) *
         errand->steps[0]->detail.access.scale;
}

// The region that an errand reached last.
typedef struct {
  uint64_t start; // its address, less the access's window
  uint64_t limit; // the units at which the access may begin; 0 makes the code ask
  uint8_t *host;
  const Trail *trails; // or NULL. By step: the code adds each access there
  bool is_watched;
  bool is_logged; // the code adds each chunk's span to the log before it stores there
} Aim;

// A region in which an errand has needed nothing done. Code that follows pointers goes back and
// forth between many, so they are kept in a table by a hash of the errand and the address.
typedef struct {
  uint64_t start;
  uint8_t *host;
  uint32_t limit; // the bytes at which a span may begin
  uint32_t errand;
  struct Region *region;
} Haunt;
enum { HAUNT_BITS = 13, HAUNT_HEAP_BITS = 16 };
#define HAUNT_FACTOR UINT64_C(0x9e3779b97f4a7c15)
static inline uint64_t haunt_salt(uint32_t errand) { return (uint64_t)errand << 40; }

// In the log of a block's stores, this follows the old bytes.
typedef struct {
  uint8_t *at;
  uint32_t errand; // whose span they are, or NO_ERRAND
  uint32_t lanes;  // of the chunk; or without an errand, the number of bytes
} LogEntry;
#define NO_ERRAND UINT32_MAX
enum {
  LONGEST_LOGGED_SPAN = 256,
  LOG_RESERVE = MAX_CHUNKS * (LONGEST_LOGGED_SPAN + sizeof(LogEntry))
};

// Within a window, addresses have 32 bits.
static inline int64_t access_constant_offset(const AccessDetail *detail) {
  return detail->window ? (int32_t)detail->offset : (int64_t)detail->offset;
}

// How far beyond the least offset the step's is.
static inline uint64_t errand_step_place(const Errand *errand, const Step *step) {
  return (uint64_t)access_constant_offset(&step->detail.access) - errand->least_offset;
}

typedef struct MachineFrame MachineFrame;
// False abandons the block.
typedef bool ErrandRunner(MachineFrame *frame, uint32_t errand);

struct MachineFrame {
  GroupValues index, values[MAX_ERRAND_VALUES];
  uint8_t *pointers[MAX_CHUNKS];
  uint8_t *log_next, *log_limit; // beyond the second, a store asks for room
  uint64_t base;
  GroupMask lanes, live;
  uint8_t *stacks; // of the group: for each chunk, each word of its lanes side by side
  uint32_t first_thread, stack_top;
  uint64_t hash;         // of what the block did in shared memory
  uint64_t work;         // warp instructions, if the code is metered
  bool is_contiguous;    // of an ERRAND_WATCH
  bool hears_barriers;   // the two errands on barriers are wanted
  uint32_t deepest_call; // a block that nests more is abandoned
  Haunt *haunts;         // NULL until errands often change their regions
  ErrandRunner *runners[ERRAND_KINDS];
  Aim aims[]; // by errand
};

typedef enum { BLOCK_DONE, BLOCK_ABANDONED, BLOCK_MISJUDGED } BlockEnding;

// Runs one block. `presets` has an entry for each of the code's, and `storage` holds the threads'
// values from one stage to the next, and their stacks. BLOCK_MISJUDGED means that an index was
// negative or wrapped, which code that is not cautious takes never to happen.
typedef BlockEnding BlockRunner(MachineFrame *frame, const uint64_t *presets, uint8_t *storage);
#define BLOCK_RUNNER_NAME "run_block"
