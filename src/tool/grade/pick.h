// A student's files and a lab come in, and those that are to be judged go out, or why there are
// none.
#pragma once
#include "tool/course/files.h"
#include "tool/grade/handin.h"

typedef struct {
  const char *name; // in the folder where it is judged
  const char *path;
} PickedFile;

typedef struct Pick Pick;
struct Pick {
  const char *reason;   // why there is nothing to judge, or NULL
  const char *mistake;  // "missing-file" or "unreadable-file", if that is the student's doing
  const char *own_name; // of the lab's file or folder, as the student knows it
  // The lab's file, then the student's own files that it includes; or all of the lab's folder.
  VEC(PickedFile) files;
  Strings notes;     // for the student
  const char *doubt; // for the instructor, where the choice was a guess; or NULL
  bool is_starter;   // unchanged
  const Pick *rival; // another version that may be the latest, and counts if it earns more
};

// All of it is in the arena, or in the hand-in.
Pick pick_files(Arena *arena, const Handin *handin, const Lab *lab);
// The same, but of the file or folder whose path is `name` or ends in it, unless that is NULL.
Pick pick_chosen(Arena *arena, const Handin *handin, const Lab *lab, const char *name);
// One line for each file that was refused, as far as a few.
Strings pick_refusals(Arena *arena, const Handin *handin);
