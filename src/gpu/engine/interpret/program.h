// A kernel as the interpreter runs it: instructions over slots, each with its handlers.
#pragma once
#include "gpu/engine/lanes.h"
#include "gpu/ir/graph.h"

typedef struct Block Block;
typedef struct Warp Warp;
typedef struct Insn Insn;

// A register: a value for each lane. A slot is only as long as its width needs.
typedef union {
  uint32_t u32[WARP_SIZE];
  uint64_t u64[WARP_SIZE];
  float f32[WARP_SIZE];
  double f64[WARP_SIZE];
  PackedLanes mask;
} Reg;

// Where a register is kept: an offset, and a tag in the low byte that says its file and width.
// - The block's file holds what is the same for all its threads throughout.
// - A steady file holds what is the same for threads that keep in step (engine/schedule/gang.h).
// - A warp's file holds the rest.
typedef uint32_t Slot;
enum { WARP_FILE, BLOCK_FILE, STEADY_FILE, FILE_COUNT };

enum { SLOT_TAGS = 16, MAX_FILE_BYTES = 8 << 24 };

static inline Slot slot_make(unsigned file, Width width, uint32_t offset) {
  return offset / 8 << 8 | (uint32_t)width << 2 | file;
}
static inline unsigned slot_tag(Slot slot) { return slot & 0xff; }
static inline unsigned slot_file(Slot slot) { return slot & 3; }
static inline Width slot_width(Slot slot) { return (Width)(slot >> 2 & 3); }
static inline size_t slot_offset(Slot slot) { return (size_t)(slot >> 8) * 8; }
// A predicate's slot has room for those of all the warps of a block.
static inline uint32_t width_bytes(Width width) { return WARP_SIZE * (width == WIDTH_64 ? 8 : 4); }

// What the interpreter adds to an access.
typedef struct {
  uint32_t target; // its entry in a block's cache of regions
  uint32_t memo;   // if a thread's address never changes in a launch: its entry among a block's
                   // memos, or 0
  // The indices of neighbouring elements can be next to each other, and differ by 1 << this.
  bool can_be_contiguous;
  uint8_t step_shift;
} Shortcuts;

// And to the instruction that ends a run.
typedef struct {
  uint32_t next, taken;           // pcs
  const Insn *next_at, *taken_at; // the same, for speed
  uint32_t work; // the run's instructions; 0 in a loop that polls, whose trips the schedule decides
  bool polls;    // a backward edge closes a loop that can wait for another thread
} Route;

// Executes the instruction for one warp. Returns the instruction to go on with, or NULL when the
// warp cannot.
typedef const Insn *Handler(Warp *w, const Insn *in);
// Executes it for `warps` of the block's gang (engine/schedule/gang.h) and, as a tail call, what
// follows.
typedef void GangHandler(Block *block, const Insn *in, WarpMask warps);

struct Insn {
  GangHandler *run;
  Handler *step;
  PackedLanes keeps_idle; // all ones if the outputs' idle lanes hold values that matter
  Slot out[MAX_OUTPUTS], in[MAX_INPUTS];
  uint32_t pc;   // its index in the code
  uint32_t site; // of the step that it comes from, or stands next to
  uint16_t op;
  uint8_t out_count, in_count;
  bool is_steady; // its output is
  Detail detail;
  union {
    Shortcuts shortcuts;
    Route route;
  };
};

// A register that is filled in before any code runs.
typedef struct {
  Slot slot;
  Preset preset;
} PresetSlot;

// What changes less often than once a thread is computed by set-up code: once a launch, once a
// launch for each warp of a block, or once a block.
typedef enum { SETUP_LAUNCH, SETUP_WARP, SETUP_BLOCK, SETUP_COUNT } SetupLevel;
typedef struct {
  const PresetSlot *presets;
  size_t preset_count;
  const Insn *code;
  size_t code_count;
} Setup;

// A device function.
typedef struct {
  uint64_t address;
  uint32_t entry;
  uint32_t stack_bytes; // its frame, with the arguments of its own calls
  uint32_t function;    // its place in the graph
  const Slot *saved;    // if it can be active twice in one thread: its registers
  size_t saved_count;
} Routine;

typedef struct Program {
  const Insn *code;
  uint32_t code_count;
  Setup setup[SETUP_COUNT];
  uint32_t file_bytes[FILE_COUNT];
  uint32_t access_count, last_memo;
  const Routine *routines; // the kernel first, then by address
  size_t routine_count;
  Slot stack_pointer;
} Program;
