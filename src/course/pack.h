// A pack's folder comes in, and its labs go out, in order. docs/writing-labs.md has the format.
#pragma once
#include "base/process.h"

enum { PACK_FORMAT = 1, LAB_DEFAULT_POINTS = 10 };

typedef struct Pack Pack;

typedef struct {
  const Pack *pack;
  const char *name;           // "saxpy"
  const char *title;          // "SAXPY: y = a*x + y"
  const char *folder;         // absolute
  const char *chapter_folder; // "2_indexing"
  const char *chapter;        // "Indexing"
  const char *starter_fails;  // or NULL
  double points;              // for passing every case
  bool is_folder;             // whether a student hands in a folder, and not one file
  Strings quiet_warnings;
  Strings hip_rules;  // the old text and the new, by turns
  Strings given;      // check.cpp, the headers and ready-made sources; the chapter's as "../a.h"
  bool has_main;      // whether one of those is main.cpp, which `run` and `build` then use
  Strings libraries;  // that main.cpp would like
  Strings solutions;  // as "solutions/1_name.cu", the reference first; a handout has none
  const char *vendor; // as "vendor/cublasSaxpy.cu": the same job by a library; or NULL
} Lab;

struct Pack {
  const char *folder, *name, *title;
  Strings hip_rules;
  Lab *labs;
  size_t lab_count;
};

// The built-in course, beside which are the harness and the files of a new workspace.
const char *pack_builtin_folder(Arena *arena);
// A file of a pack, without a byte-order mark and with plain spaces and line ends. NULL on failure.
const char *pack_read_text(Arena *arena, const char *path, Diag *diag);
// NULL on failure, with the file, line and cause in the message.
const Pack *pack_load(Arena *arena, const char *folder, Diag *diag);
// NULL on failure, with the name that was probably meant in the message.
const Lab *pack_find(Arena *arena, const Pack *pack, const char *name, Diag *diag);
