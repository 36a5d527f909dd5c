// Source files come in, and an executable goes out. Each source is compiled and cached on its own,
// so that only what changed is built again.
#pragma once
#include "base/process.h"
#include "base/status.h"
#include "device/device.h"
#include "tool/sandbox/sandbox.h"

typedef enum { GPU_VIRTUAL, GPU_REAL } Gpu;

static inline const char *gpu_name(Gpu gpu) { return gpu == GPU_REAL ? "real" : "virtual"; }

// Any but a program is made for the virtual GPU, of one input, which is GPU source whatever its
// name.
typedef enum {
  PRODUCT_PROGRAM,
  PRODUCT_OBJECT,
  PRODUCT_ASSEMBLY,
  PRODUCT_PTX,
  PRODUCT_PREPROCESSED
} BuildProduct;

// The compile flag that keeps a kernel's multiplications and additions apart.
#define NEVER_FUSE_FLAG "-ffp-contract=off"

// The one that stands for nvcc's --expt-relaxed-constexpr.
#define RELAXED_CONSTEXPR_FLAG "-D__CUDACC_RELAXED_CONSTEXPR__"

// What nvcc's flags allow a source. A zeroed one allows what a build for a card does.
typedef struct {
  int architecture;     // as 75, if it is older than the device's; else 0
  bool is_for_one_card; // as with sm_90a
  bool lacks_extended_lambda;
  int max_registers;     // for each thread, or 0
  bool is_whole_program; // no device code is linked between files
} NvccCall;

// Lists are NULL-terminated, or NULL when empty. Relative paths start at the working folder. A
// source that is named by an absolute path, with flags that name no relative one, is compiled once
// for all working folders.
typedef struct {
  Gpu gpu;
  BuildProduct product;
  const Device *device;             // the virtual one; NULL for the default of the sources' dialect
  bool check;                       // keep the bugs that the optimizer would erase
  bool colour;                      // in the messages
  const char *const *inputs;        // .cu, .hip, .cpp, .c, .o, .a and .so files
  const char *const *compile_flags; // -I, -D, -U, -O, -std and -W, each joined to its value
  const char *const *link_flags;    // -L and -l, likewise
  const char *const *host_flags;    // clang's, for the host pass of GPU source alone
  NvccCall nvcc;
  // NULL, or for each input a list of compile flags that are for it alone.
  const char *const *const *input_flags;
  bool runs_elsewhere;    // with GPU_REAL and WARPLAB_GPU_ARCH set, this machine needs no card
  double timeout_seconds; // for each compiler run; 0 for none
  // Compiling and linking then run in it, and their products stay out of the shared cache. Only
  // sources under the `trusted_folders`, which it may read, are built as usual.
  const Sandbox *sandbox;
  const char *const *trusted_folders;
  const char *concealed_folder; // is trusted too, but stays out of the sandbox's view
} BuildRequest;

typedef struct {
  // STATUS_OK; STATUS_USAGE for an input that is missing or of no known kind; STATUS_NO_BUILD;
  // STATUS_UNSUPPORTED for a refused feature or a missing tool or card; STATUS_FAILED when the disk
  // fails us; or STATUS_SIGNAL + an interrupt.
  int status;
  const char *messages;   // to show the user: the cause of a failure, or warnings; "" if none
  const char *executable; // or other product: an absolute path, valid until build_release
  Strings files;          // what was read for a product that is not a program
  const char *card;       // with GPU_REAL, the name of the card that it was built for
  const char *temporary;  // the folder that stands in for the shared cache, or NULL
  const Sandbox *sandbox; // to run the executable in: the request's, with the sources in view
} Build;

// Prints nothing. Safe beside other threads and processes that build.
Build build_program(Arena *arena, const BuildRequest *request);
void build_release(Build *build);

// Whether the name is that of a source, an object or a library.
bool build_accepts(const char *path);
