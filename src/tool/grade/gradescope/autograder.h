// Inside Gradescope's container: the unpacked zip and one submission come in, and results.json goes
// out, anew after each lab.
#pragma once
#include "tool/grade/gradescope/assignment.h"
#include "tool/grade/rules.h"

typedef struct {
  Assignment assignment;
  Sandbox sandbox;
  Rules rules;
} Autograder;

// Student code will run as `user`, or with NULL under bubblewrap.
bool autograder_open(Arena *arena, Autograder *autograder, const char *source, const char *user,
                     Diag *diag);
// Ends before the container's time does. False only if `results` could not be written.
bool autograder_grade(Arena *arena, Autograder *autograder, const char *submission,
                      const char *results, Diag *diag);
// Grades each lab's reference, and prints its verdict. Returns whether all of them passed.
bool autograder_prove(Arena *arena, Autograder *autograder);
