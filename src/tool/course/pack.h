// A pack's folder comes in, and its labs go out, in order. docs/writing-labs.md has the format.
#pragma once
#include <stdint.h>

#include "base/process.h"
#include "device/device.h"
#include "tool/course/pack_text.h"

enum { PACK_FORMAT = 1, LAB_DEFAULT_POINTS = 10, LAB_DEFAULT_WORK_LIMIT = 1000000000 };
#define LAB_PATTERN_FLAGS (REG_EXTENDED | REG_ICASE | REG_NOSUB)

typedef struct Pack Pack;

typedef enum {
  LAB_FUNCTION, // the learner's functions, which check.cpp calls
  LAB_PROGRAM,  // one file with a main(), judged by what it prints
  LAB_MAKE,     // likewise a folder with a Makefile
} LabKind;

// One run of a whole program. `input` and `expected` are relative to the lab's folder.
typedef struct {
  const char *name, *group;
  int line; // in lab.ini
  double weight;
  const char *target; // to make in place of running the program, or NULL
  Strings arguments;  // in which {seed} stands for the seed
  const char *input;  // or NULL
  const char *expected;
  const char *output_file; // which the program writes, to compare in place of what it prints
  int status;
  double tolerance, relative_tolerance;
  Strings ignored; // patterns of lines
  bool needs_kernel;
  bool is_parallel; // its work must be spread over threads
  bool is_hidden;   // from a handout
} LabCase;

typedef struct {
  const Pack *pack;
  const char *name;           // "saxpy"
  const char *title;          // "SAXPY: y = a*x + y"
  const char *folder;         // absolute
  const char *chapter_folder; // "2_indexing"
  const char *chapter;        // "Indexing"
  const char *starter_fails;  // or NULL
  int starter_fails_line;
  LabKind kind;
  const char *starter; // "saxpy.cu", "saxpy.hip", or the folder "starter"
  uint64_t work_limit; // warp instructions, for each process
  double points;       // for passing every case
  bool is_folder;      // whether a student hands in a folder, and not one file
  Strings quiet_warnings;
  Strings forbidden;  // libraries
  Strings hip_rules;  // the old text and the new, by turns
  Strings given;      // check.cpp, the headers and ready-made sources; the chapter's as "../a.h"
  bool has_main;      // whether one of those is main.cpp, which `run` and `build` then use
  Strings libraries;  // that main.cpp would like
  Strings solutions;  // as "solutions/1_name.cu", the reference first; a handout has none
  const char *vendor; // as "vendor/cublasSaxpy.cu": the same job by a library; or NULL

  LabCase *cases; // unless they are in check.cpp
  size_t case_count;
  const char *target, *program; // what to make (NULL for the first target), and what that leaves
  Strings make_arguments;
  Strings fixed; // files of the starter that a submission cannot replace
} Lab;

struct Pack {
  const char *folder, *name, *title;
  Strings hip_rules;
  const Device *hip_device; // for answers in HIP; NULL for the same as CUDA's
  uint64_t work_limit;      // for the labs that set none
  Strings forbidden;        // likewise
  Lab *labs;
  size_t lab_count;
};

// The built-in course, beside which are the harness and the files of a new workspace.
const char *pack_builtin_folder(Arena *arena);
// "05_saxpy" gives "saxpy", and a name of any other form NULL.
const char *pack_after_number(const char *name);
bool pack_is_lab_name(const char *name);
// Whether an entry of solutions/ or wrong/ is of the kind that can take the starter's place.
bool pack_is_answer(const Lab *lab, const char *path);
// With no `folder`, the built-in course. NULL on failure, with the file, line and cause in the
// message.
const Pack *pack_load(Arena *arena, const char *folder, Diag *diag);
// NULL on failure, with the name that was probably meant in the message.
const Lab *pack_find(Arena *arena, const Pack *pack, const char *name, Diag *diag);
