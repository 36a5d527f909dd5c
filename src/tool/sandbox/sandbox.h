// Runs a stranger's code so that it sees only the system's tools and what it is shown, writes only
// where it is let, and stops at a limit. docs/sandbox.md says what that does and does not prevent.
//
// Open one, and put it in a BuildRequest (for a verdict, `attempt.build.sandbox`) or a RunRequest.
// Wherever a sandbox is taken, NULL means none. All of this is safe from any thread.
#pragma once
#include "base/process.h"

typedef enum {
  SANDBOX_BUBBLEWRAP,
  SANDBOX_BUBBLEWRAP_FROM_ROOT, // the code also becomes another user: no rlimit binds root
  SANDBOX_OTHER_USER,           // for a container in which bubblewrap cannot start
} SandboxKind;

// Each is for one command, with all that it starts.
typedef struct {
  size_t memory_mb, file_mb;
  unsigned processes;
  double compile_seconds; // for each run of a compiler; a program's time is in its ProcessSpec
} SandboxLimits;

// What builds programs, and so must be in view.
typedef struct {
  const char *prefix; // where warplab is installed
  Strings compilers;
  const char *cache; // the user's build cache, which is kept out of view; or NULL
  bool has_card;     // the GPU's device nodes and toolkit come into view too
} SandboxTools;

typedef struct {
  SandboxKind kind;
  SandboxLimits limits; // may be changed once it is open
  Strings readable;     // files and folders, such as the folder of one student's own files
  Strings writable;
  // Folders to cover if they lie among the system's: the pack, the submissions and the results.
  // Nothing else of the machine is in view, so most of the time this changes nothing.
  Strings hidden;

  const char *bubblewrap;
  Strings system; // the folders of tools and libraries
  SandboxTools tools;
  unsigned user, group; // with SANDBOX_OTHER_USER
} Sandbox;

// Tries bubblewrap once. If it cannot start, the message says why and what would help.
bool sandbox_open(Arena *arena, Sandbox *sandbox, SandboxTools tools, Diag *diag);
// Needs root. Only file permissions hide things from that user, and they are widened on what the
// sandbox is shown, so this is for a machine that grades one submission and is thrown away.
bool sandbox_open_as_user(Arena *arena, Sandbox *sandbox, SandboxTools tools, const char *user,
                          Diag *diag);

// A copy that also shows these paths. The lists are NULL-terminated, or NULL.
const Sandbox *sandbox_with(Arena *arena, const Sandbox *sandbox, const char *const *readable,
                            const char *const *writable);

// As process_run. Of our environment, only what finds the tools goes in, and then the spec's. The
// spec's folder is in view only as far as it is readable or writable. Afterwards the writable
// folders are safe to use: they hold no pipe or socket, and no link that leads out of them.
bool sandbox_run(const Sandbox *sandbox, const ProcessSpec *spec, ProcessResult *result,
                 Diag *diag);

// Whether this is a regular file that the sandbox could read. A path that came out of the sandbox
// must pass before it is opened.
bool sandbox_shows(const Sandbox *sandbox, const char *path);
// Those of the paths that pass, at much less cost for each.
Strings sandbox_shown(Arena *arena, const Sandbox *sandbox, const Strings *paths);

// "used more than 2048 MB of memory" and the like, or NULL if it is no limit of the sandbox's.
const char *sandbox_describe_stop(Arena *arena, const Sandbox *sandbox, StopReason reason);
