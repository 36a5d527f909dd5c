// A decoded kernel: what the decoder makes and the interpreter runs.
#pragma once
#include "gpu/engine/image.h"
#include "gpu/engine/lanes.h"
#include "gpu/engine/math_library.h"
#include "gpu/engine/matrix.h"
#include "gpu/engine/ops.h"

typedef struct Block Block;
typedef struct Warp Warp;
typedef struct Insn Insn;

// A register: a value for each lane. A slot is only as long as its width needs.
typedef union {
  uint32_t u32[WARP_SIZE];
  uint64_t u64[WARP_SIZE];
  float f32[WARP_SIZE];
  double f64[WARP_SIZE];
  LaneMask mask;
} Reg;

// Where a register is kept: an offset, and a tag in the low byte that says its file and width.
// - The block's file holds what is the same for all its threads throughout.
// - A steady file holds what is the same for threads that keep in step (exec/run/gang.h).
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

typedef enum {
  ATOMIC_ADD,
  ATOMIC_MIN,
  ATOMIC_MAX,
  ATOMIC_INC,
  ATOMIC_DEC,
  ATOMIC_AND,
  ATOMIC_OR,
  ATOMIC_XOR,
  ATOMIC_EXCH,
  ATOMIC_CAS,
  ATOMIC_MBARRIER,
} AtomicOp;

// A lane's address is window + ((base + index * scale + offset) & wrap). `base` is the same in
// every lane, and `index` has 32 or 64 bits.
enum { ACCESS_INDEX, ACCESS_BASE, ACCESS_DATA };
typedef struct {
  uint64_t window, wrap, offset;
  uint32_t scale;
  uint32_t target; // this access's entry in a block's cache of regions
  uint32_t memo;   // if a thread's address never changes in a launch: its entry among a block's
                   // memos, or 0
  uint8_t element_bytes, elements;
  // The indices of neighbouring elements can be next to each other, and differ by 1 << this.
  bool can_be_contiguous;
  uint8_t step_shift;
  bool signed_index, may_be_shared;
  uint8_t atomic_op, atomic_type; // AtomicOp and PtxType
} AccessDetail;

// A block's barriers: those that PTX numbers, the grid's, and one for each tile of 64 threads or
// more. Tile i of n threads has GRID_BARRIER + 1024 / n + i.
enum { NAMED_BARRIERS = 16, GRID_BARRIER = NAMED_BARRIERS, BARRIER_COUNT = GRID_BARRIER + 32 };

typedef enum {
  BARRIER_SYNC,
  BARRIER_ARRIVE,
  BARRIER_POPC,
  BARRIER_AND,
  BARRIER_OR,
} BarrierMode;

typedef enum {
  WARP_SYNC,
  SHUFFLE_UP,
  SHUFFLE_DOWN,
  SHUFFLE_BFLY,
  SHUFFLE_IDX,
  VOTE_ALL,
  VOTE_ANY,
  VOTE_UNI,
  VOTE_BALLOT,
  MATCH_ANY,
  MATCH_ALL,
  REDUCE_ADD,
  REDUCE_MIN,
  REDUCE_MAX,
  REDUCE_AND,
  REDUCE_OR,
  REDUCE_XOR,
  MATRIX_MEET, // brings the lanes together, but unlike WARP_SYNC orders no accesses
} CollectiveMode;

typedef struct {
  uint32_t next, taken;           // instruction indices
  const Insn *next_at, *taken_at; // the same, for speed
  uint32_t frame_bytes;           // of a call: how far the callee's frame lies beyond the caller's
  uint32_t work; // the run's instructions; 0 in a loop that polls, whose trips the schedule decides
  uint8_t mode;  // BarrierMode or CollectiveMode
  bool is_signed;   // of a reduction
  bool is_plain;    // of a barrier: it is a __syncthreads()
  bool is_of_group; // of a barrier: its number counts from GRID_BARRIER
  bool may_diverge; // of a barrier that threads may reach in different places
  bool polls;       // a backward edge closes a loop that can wait for another thread
} ControlDetail;

typedef struct {
  uint32_t element_bytes, row_bytes; // of wmma's tile
  uint32_t rows;                     // of ldmatrix
} TileDetail;

enum { MAX_COPY_BYTES = 16 };
typedef struct {
  uint32_t bytes;
  uint32_t least_age; // a wait ends the copies after which the thread committed so many groups
} CopyDetail;

typedef union {
  AccessDetail access;
  MatrixDetail matrix;
  TileDetail tile;
  CopyDetail copy;
  ControlDetail control;
  const MathFunction *math;
  int rounding; // a mode of <fenv.h>
} Detail;

enum { MAX_OUTPUTS = 4, MAX_INPUTS = 6 };

// Executes the instruction for one warp. Returns the instruction to go on with, or NULL when the
// warp cannot.
typedef const Insn *Handler(Warp *w, const Insn *in);
// Executes it for `warps` of the block's gang (exec/run/gang.h) and, as a tail call, what follows.
typedef void GangHandler(Block *block, const Insn *in, WarpMask warps);

struct Insn {
  GangHandler *run;
  Handler *step;
  LaneMask keeps_idle; // all ones if the outputs' idle lanes hold values that matter
  Slot out[MAX_OUTPUTS], in[MAX_INPUTS];
  uint32_t site;
  uint16_t op;
  uint8_t out_count, in_count;
  bool is_steady; // its output is
  Detail detail;
};

typedef enum {
  PRESET_CONSTANT,
  PRESET_PARAMETER, // `bits` is the offset
  PRESET_BLOCK_DIM, // for these four, `bits` is the axis
  PRESET_GRID_DIM,
  PRESET_BLOCK_INDEX,
  PRESET_THREAD_INDEX,
  PRESET_LANE,
  PRESET_WARP,
  PRESET_MULTIPROCESSOR,
  PRESET_MULTIPROCESSORS,
  PRESET_IS_COOPERATIVE,
  PRESET_DYNAMIC_SHARED_BYTES,
  PRESET_SHARED_BYTES,
} PresetKind;

// A register that is filled in before any code runs.
typedef struct {
  Slot slot;
  PresetKind kind;
  uint32_t bytes; // of a parameter
  uint64_t bits;
} Preset;

// What changes less often than once a thread is computed by set-up code: once a launch, once a
// launch for each warp of a block, or once a block.
typedef enum { SETUP_LAUNCH, SETUP_WARP, SETUP_BLOCK, SETUP_COUNT } SetupLevel;
typedef struct {
  const Preset *presets;
  size_t preset_count;
  const Insn *code;
  size_t code_count;
} Setup;

// A device function.
typedef struct {
  uint64_t address;
  uint32_t entry;
  uint32_t stack_bytes; // its frame, with the arguments of its own calls
  const Slot *saved;    // if it can be active twice in one thread: its registers
  size_t saved_count;
} Routine;

typedef struct {
  const char *name;
  uint32_t bytes;
} SharedVariable;

// The constants and parameters from which some of a kernel's global addresses are derived.
typedef struct {
  const Preset *roots;
  size_t root_count;
  bool anywhere; // some address has no known root
} Reach;

struct Kernel {
  KernelInfo info;
  const Insn *code; // one per site
  Setup setup[SETUP_COUNT];
  uint32_t file_bytes[FILE_COUNT];
  uint32_t access_count, last_memo;
  const Routine *routines; // the kernel first, then by address
  size_t routine_count;
  Slot stack_pointer;
  const SharedVariable *shared; // entry DYNAMIC_SHARED is the dynamic array
  size_t shared_count;
  bool uses_dynamic_shared;
  Reach writes, plain_accesses; // plain: not atomic for the whole device
  // Accesses to `root[blockIdx.x * blockDim.x + threadIdx.x]`, and all the rest.
  Reach own_elements, other_elements;
};

// Fills in the handlers for this processor.
void choose_handlers(Insn *in);
