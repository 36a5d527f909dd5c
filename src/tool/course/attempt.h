// One file that is meant to solve one lab comes in, and the lab's program or its judge goes out.
#pragma once
#include "channel/finding.h"
#include "tool/course/translate.h"
#include "tool/toolchain/build.h"

enum { ATTEMPT_DEFAULT_SEED = 1, ATTEMPT_GRADED_SECONDS = 60 };

typedef struct {
  const Lab *lab;
  Dialect dialect;
  const char *file; // as the user would name it; with `lab->is_folder`, a folder
  // Everything but the inputs. Its compile flags are for `file` alone.
  BuildRequest build;
  uint64_t seed;          // of the inputs and of the schedule
  double timeout_seconds; // 0 for the default. For each run, or when grading for the lab in all
  bool is_graded;         // every group of cases is tried, and not only those up to a failure
  bool is_for_student;    // the verdict must give away neither the seed nor a hidden case
  bool writes_expected;   // a whole program's output becomes the expected one, where there is none
} Attempt;

// The virtual GPU that it is judged on: the one that its build names, or else the pack's.
const Device *attempt_device(Arena *arena, const Attempt *attempt);

// Makes one of the lab's own files, such as "wrong/no_guard.cu", the attempt's file.
bool attempt_use_pack_file(Arena *arena, Attempt *attempt, const char *name, Diag *diag);
// Makes the lab's solution number `step`, from 0, the attempt's file.
bool attempt_use_solution(Arena *arena, Attempt *attempt, size_t step, Diag *diag);

// The file, linked with the lab's check and the harness, or as a whole program. Only the file is
// compiled again after an edit.
Build attempt_build_program(Arena *arena, const Attempt *attempt);
// The lab's check without the file.
Build attempt_build_judge(Arena *arena, const Attempt *attempt);
// The same from the lab's files as a handout has them: a case that it does not list is hidden.
Build attempt_build_public_judge(Arena *arena, const Attempt *attempt);
// Whether the two differ.
bool attempt_has_hidden_lines(Arena *arena, const Attempt *attempt);
// An empty program, which fails to build only if a tool or a card is missing.
Build attempt_build_probe(Arena *arena, const Attempt *attempt);
// What `run` and `build` give: the file with the lab's main.cpp if it has one, and else the above
// program of cases.
Build attempt_build_for_user(Arena *arena, const Attempt *attempt);

// A finding may name the cache's copy of check.cpp or of a ready-made file. This names the one
// beside the learner's own file instead.
void attempt_name_familiar_files(Arena *arena, const Attempt *attempt, Finding *finding);
