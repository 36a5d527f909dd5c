// A folder or a zip of submissions comes in, and the list of its students goes out. Only names are
// read here.
#pragma once
#include "base/map.h"
#include "base/process.h"
#include "tool/grade/names.h"

typedef struct {
  const char *name; // as in the download, in composed UTF-8
  const char *id;   // the platform's, or ""
  const char *key;  // unique, the same on every run, and safe as a file's name
  CoursePlatform platform;
  bool is_late;
  uint64_t upload;                // the last; see SubmissionName
  bool is_kept;                   // from an earlier grading: it has results, and no files
  bool is_recovered;              // and nothing but its key is known of it
  Strings paths;                  // in a folder: the student's files and folders
  size_t first_entry, last_entry; // in a zip: their entries are among these, counted from 1
} Student;

typedef struct {
  const char *path; // as the user named it
  bool is_zip;
  const char *wrapper; // in a zip: the folder that holds everything, with its slash; or ""
  Student **students;  // in the download's order
  size_t count;
  Strings warnings; // about what belongs to nobody
  Map by_key;
} Class;

// `out` is passed over if it lies among the submissions. Free the class even after a failure.
bool class_read(Arena *arena, const char *path, const char *out, Class *class, Diag *diag);
// A class of one, whose files are all that the folder holds.
void class_of_one(Arena *arena, const char *folder, Class *class);
void class_free(Class *class);
// See Student.
const char *class_key(Arena *arena, const SubmissionName *name);

// The student to whom an entry of the zip belongs, or NULL. `own` gets what they called it.
Student *class_owner(Arena *arena, const Class *class, const char *entry, bool is_folder,
                     const char **own, uint64_t *upload);
