// Runs any command, such as make, with the stand-ins for nvcc and hipcc first on its PATH. The
// merged report of all the programs that it starts comes out.
#pragma once
#include "tool/runner/run.h"

// As run_program, but `request->process` is the command. `compiler_flags` (NULL-terminated, or
// NULL) go to every call of nvcc or hipcc. If the command fails after a build was refused, the
// status is STATUS_UNSUPPORTED, and the document's "build_messages" says why. `unseen` gets the
// refusals that nobody has printed.
bool exec_command(const RunRequest *request, const char *const *compiler_flags, ProgramRun *run,
                  Text *unseen, Diag *diag);
