// Runs other programs, by argument vector and never through a shell.
#pragma once
#include "base/arena.h"
#include "base/diag.h"
#include "base/strings.h"
#include "base/text.h"

// Whatever is left zero is inherited or unlimited.
typedef struct {
  const char *const *arguments;   // NULL-terminated; the first is searched for on its PATH
  const char *const *environment; // changes to ours: "NAME=value" sets and "NAME" removes
  const char *folder;
  // A file for standard input, such as "/dev/null". The process is then cut off from the terminal,
  // and whatever it leaves running ends with it.
  const char *input_path;
  Text *output, *errors;     // where to capture these streams; both may be the same
  size_t output_limit_bytes; // a process that writes more than this to them is stopped
  double timeout_seconds;
  int kept_descriptor;         // one more that the process inherits, though it is close-on-exec
  void (*tick)(void *context); // called many times a second while it runs
  void *tick_context;
} ProcessSpec;

typedef enum {
  STOP_NONE, // it ended by itself
  STOP_TIMEOUT,
  STOP_INTERRUPT,
  STOP_OUTPUT_LIMIT,
  STOP_MEMORY_LIMIT, // this and the rest only in a sandbox
  STOP_PROCESS_LIMIT,
  STOP_FILE_LIMIT,
} StopReason;

typedef struct {
  int status; // the exit status, or 128 + signal
  int signal; // the signal that ended it, or 0
  StopReason stopped;
  bool was_killed; // it, or a descendant, did not stop when it was asked to
  double seconds;
  int start_error; // the errno that kept it from starting, or 0
} ProcessResult;

// Returns false if the process could not start. To stop one, it sends SIGTERM (or the interrupt's
// own signal), and after a short grace kills it and its descendants. Safe from any thread.
bool process_run(const ProcessSpec *spec, ProcessResult *result, Diag *diag);
// Standard output and error together, if the command exits with 0 within a minute; else NULL.
char *process_output(Arena *arena, const char *const *arguments);

// The cores that this process may use.
size_t process_core_count(void);

// The path of an executable: `name` itself if it has a slash, or the first on PATH; else NULL.
char *process_find(Arena *arena, const char *name);

// From now on SIGINT, SIGTERM and SIGHUP stop the running children and not this process, which
// should clean up and exit with 128 + process_interrupt().
void process_catch_interrupts(void);
// The signal that was caught, or 0.
int process_interrupt(void);
