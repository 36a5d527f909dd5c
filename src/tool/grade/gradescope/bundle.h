// A pack and an assignment come in, and an autograder's zip goes out:
//
//   setup.sh, run_autograder   from scripts/
//   warplab.tar.gz, harness/   what it takes to build warplab and a lab
//   pack/, assignment.json     the assigned labs, with their solutions
#pragma once
#include "tool/course/pack.h"
#include "tool/grade/gradescope/assignment.h"

// The assignment's labs are all in the pack. A failure leaves `path` as it was.
bool bundle_write(Arena *arena, const Pack *pack, const Assignment *assignment, const char *path,
                  Diag *diag);
