// The arguments of nvcc or hipcc come in, and what they ask for goes out. It touches no file and no
// variable of the environment by itself.
#pragma once
#include "base/diag.h"
#include "base/strings.h"

typedef enum { DRIVER_NVCC, DRIVER_HIPCC } Driver;

// Where the work stops. Of several, the later in this list wins.
typedef enum {
  PHASE_LINK,
  PHASE_RUN,
  PHASE_ARCHIVE,
  PHASE_COMPILE,
  PHASE_DEVICE_LINK,
  PHASE_HOST_SOURCE,
  PHASE_PTX,
  PHASE_MODULE, // for the driver API to load
  PHASE_CHECK_SYNTAX,
  PHASE_PREPROCESS,
  PHASE_DEPENDENCIES,
  PHASE_CLEAN,
  PHASE_LIST_CODES,
  PHASE_LIST_ARCHITECTURES,
  PHASE_VERSION,
  PHASE_HELP,
} Phase;

typedef enum { ITEM_GPU_SOURCE, ITEM_CXX_SOURCE, ITEM_C_SOURCE, ITEM_FILE, ITEM_FLAG } ItemKind;

// A source, or a file or flag for the linker.
typedef struct {
  ItemKind kind;
  const char *text;
} Item;

typedef struct {
  Phase phase;
  Item *items; // in their order, which matters to the linker
  size_t item_count;
  Strings source_flags;  // for every source: -I, -D, -U, -isystem and -include, joined to the value
  Strings host_flags;    // for the host's compiler, as gcc spells them
  Strings architectures; // nvcc's, as "80", "90a" or "native"
  Strings amd_targets;   // as "gfx90a"
  Strings run_arguments;
  // Each is NULL unless it was given.
  const char *output, *output_folder, *keep_folder, *host_compiler, *standard;
  const char *rule_file, *rule_target; // -MF, -MT
  const char *unsupported;             // a flag that asks for a vendor's own kind of code
  const char *module_kind;             // "cubin", "fatbin" or "genco"
  int max_registers;                   // or 0
  bool writes_rule, rule_omits_system, rule_has_phony_targets;
  bool flushes_denormals, never_fuses, is_relocatable, wants_resource_usage, has_extended_lambda;
  bool has_nvidia_target, wants_64_lanes;
  bool keeps, is_verbose, is_dry_run, is_shared, has_no_runtime, is_device_only;
} CompilerCall;

// Returns the text of an options file, or NULL with the reason in `diag`.
typedef char *OptionsReader(Arena *arena, const char *path, size_t *length, Diag *diag);

// `arguments` follow the compiler's name, and end in NULL.
bool flags_parse(Arena *arena, Driver driver, const char *const *arguments, OptionsReader *read,
                 CompilerCall *call, Diag *diag);
