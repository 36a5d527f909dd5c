// What the ways of picking a lab's files share.
#pragma once
#include "tool/grade/pick.h"

enum { MOST_VERSIONS = 100 };

// A file or folder that may be the student's answer.
typedef struct {
  Pick pick;
  HandinFile place;       // its name, and when it was uploaded and last changed
  size_t fit;             // greater for a name that is nearer to the lab's
  uint64_t suffix;        // 2 for "saxpy (2).cu"
  const char *stands_for; // the name that it should have had, or NULL if it has that
} Version;

typedef VEC(Version) Versions;

typedef struct {
  Arena *arena;
  const Handin *handin;
  const Lab *lab;
  const char *chosen; // by the instructor, or NULL
  Versions versions;
  const char *passed_over; // a file that fits but for its name, or NULL
} Picking;

// Each adds the versions that it finds, of a lab of one file or of a lab with a Makefile.
void pick_file_versions(Picking *picking);
void pick_folder_versions(Picking *picking);
// `pick` has the lab's file. Adds the student's own files that it includes, and leaves each name
// relative to the deepest folder that holds them all.
void pick_includes(Arena *arena, const Handin *handin, const Lab *lab, Pick *pick);

// Whether `name` is the path that the instructor chose, or ends in it.
bool pick_is_chosen(const Picking *picking, const char *name);
// Whether the folder of this path holds warplab's backups, or is named after another lab.
bool pick_is_for_other_use(const Lab *lab, const char *path);
// Whether a folder of this path is named after the lab.
bool pick_is_in_folder(const char *path, const char *lab_name);
// Without the ".txt" that an editor or a mail program adds.
const char *pick_without_txt(Arena *arena, const char *name);
// Whether the file at `path` defines a function, other than main, that `original` defines.
bool pick_resembles(const char *path, const char *original);
// A file that cannot be read, or NULL, equals no other.
bool pick_same_content(const char *first, const char *second);
