// Runs a program under the channel: settings go in through its environment, and the merged report
// of all its processes comes out.
#pragma once
#include "channel/settings.h"
#include "tool/report/report.h"
#include "tool/toolchain/build.h"

typedef struct {
  ProcessSpec process; // the executable and its arguments, folder, limits and captured streams
  Settings settings;   // its `channel` is made here
  Gpu gpu;
  const char *card;           // with GPU_REAL, what the report calls the device
  const char *const *sources; // as the user named them; NULL-terminated, or NULL
  // The program then runs in it, and may also read itself and its `sources`. The report names no
  // file that the sandbox cannot read.
  const Sandbox *sandbox;
  bool shows_findings; // on standard error, during a long run outside a sandbox
} RunRequest;

typedef struct {
  ProcessResult process;
  Report report; // the caller frees it
  // What `warplab run` ends with: an interrupt's status, else the first that applies of
  // STATUS_UNSUPPORTED, STATUS_FINDING, STATUS_TIMEOUT and the program's own.
  int status;
  bool started; // so that `status` may be the program's own
} ProgramRun;

// Prints nothing unasked. Returns false, with nothing to free, if the program could not start.
bool run_program(const RunRequest *request, ProgramRun *run, Diag *diag);

// The outcome for a program that never started, with an empty report.
ProgramRun run_skipped(const RunRequest *request, int status);

// Appends a line on how the program ended if that was not by its own exit and no finding explains
// it: a crash, a time limit or an interrupt.
void run_describe_ending(Text *out, const RunRequest *request, const ProgramRun *run);
