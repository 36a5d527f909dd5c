// A pack's labs come in, and go out proved or with their mistakes: each reference must pass, and
// the starter and each wrong solution must fail for the reason that it gives.
#pragma once
#include "tool/course/verdict.h"

typedef enum { ROLE_REFERENCE, ROLE_SOLUTION, ROLE_RESEEDED, ROLE_STARTER, ROLE_WRONG } Role;

// A mistake in a pack, or with `is_warning` something that may be one.
typedef struct {
  const char *file;
  int line; // 0 if it is the whole file or folder
  const char *message;
  bool is_warning;
} Problem;

typedef struct {
  Problem *items;
  size_t count;
} Problems;

// One file of one lab, to be judged.
typedef struct {
  const Lab *lab;
  Role role;
  const char *name;     // in the lab's folder
  const char *expected; // in its failure, or NULL
  Problem origin;       // where that is written
  const char *skipped;  // why a further solution cannot run on the device, or NULL
  bool is_judged;
  Verdict verdict; // to be freed
  Problems problems;
} Proof;

// From a message of the form "FILE:LINE: cause", or any other.
void verify_add_failure(Arena *arena, Problems *problems, const Diag *diag);
// What the loader passes over in silence, such as a lab's folder without a number.
void verify_layout(Arena *arena, const Pack *pack, Problems *problems);
// The lab's proofs, with the reference's first. What is wrong before anything runs is a problem.
Proof *verify_plan(Arena *arena, const Lab *lab, size_t *count, Problems *problems);
// `model` has all of an attempt but its lab and file. Safe beside other threads, once the lab's
// first proof is done.
void verify_prove(Arena *arena, const Attempt *model, Proof *proof);
