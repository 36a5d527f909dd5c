// One case of a whole program comes in, is run in a new folder, and its output goes out.
#pragma once
#include "tool/course/trial.h"

#define CASE_SEED_MARK "{seed}"

// The output to compare, or NULL if the run failed, with the cause in the trial's verdict.
const char *case_run(Trial *trial, const LabCase *one, double seconds);
// The same for a run that is no part of the verdict: of `program`, which is the trial's own or its
// reference, and under an audit or none. `failure` gets the reason for a NULL.
const char *case_run_aside(Trial *trial, const LabCase *one, const Build *program, AuditKind audit,
                           double seconds, Diag *failure);
// The lab's reference, built at the first request. NULL on failure.
const Build *case_reference(Trial *trial, Diag *diag);
