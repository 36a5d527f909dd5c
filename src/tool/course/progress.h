// What a workspace remembers of its learner. What cannot be read counts as not yet begun.
#pragma once
#include "tool/course/workspace.h"

bool progress_is_done(const Workspace *workspace, const Lab *lab);
bool progress_set_done(const Workspace *workspace, const Lab *lab, bool done, Diag *diag);
size_t progress_done_count(const Workspace *workspace);

size_t progress_hints_shown(const Workspace *workspace, const Lab *lab);
bool progress_set_hints_shown(const Workspace *workspace, const Lab *lab, size_t count, Diag *diag);

// The lab last worked on if it is not done, else the next that is not; NULL once all are.
const Lab *progress_current(const Workspace *workspace);
bool progress_set_current(const Workspace *workspace, const Lab *lab, Diag *diag);
// The first lab that is not done, from the one after `lab` round to `lab` itself; or NULL.
const Lab *progress_next(const Workspace *workspace, const Lab *lab);
