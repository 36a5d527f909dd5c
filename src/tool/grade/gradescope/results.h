// The results of grade/result.h come in, and Gradescope's results.json goes out, with a test for
// each lab. All of its output is marked as text, since Gradescope would take it for HTML.
#pragma once
#include "tool/course/pack.h"
#include "tool/grade/gradescope/assignment.h"

bool results_write(const char *path, const Lab *const *labs, const json_t *results,
                   const Assignment *assignment, double seconds, Diag *diag);
// For a fault of the autograder's own: no points, and the cause.
bool results_write_failure(const char *path, const char *cause, Diag *diag);
