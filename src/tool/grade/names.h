// A name from a download comes in, and whose it is and which file it stands for go out. These
// functions take any bytes, and touch nothing but the arena.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

// A grading's ledger stores these numbers, so add new ones at the end.
typedef enum { PLATFORM_NONE, PLATFORM_CANVAS, PLATFORM_ANONYMOUS, PLATFORM_MOODLE } CoursePlatform;

typedef struct {
  CoursePlatform platform;
  const char *student;
  const char *id;       // Canvas's user or anonymous id, or Moodle's participant id; or ""
  const char *original; // what the student called the file; "" for a folder
  uint64_t upload;      // Canvas's attachment id, which grows with time; or 0
  bool is_late;
} SubmissionName;

// `name` is one component of a path. If it has no platform's form, it is the student's own.
SubmissionName name_parse(Arena *arena, const char *name, bool is_folder);

// "saxpy-2.cu" and "saxpy (2).cu" give "saxpy.cu" and 2, and a UUID in place of the number counts
// as
// 8. Any other name gives itself and 0.
const char *name_without_version(Arena *arena, const char *name, uint64_t *version);
// Whether `name` is `wanted` or a resubmission of it, in any letter case. Spaces and hyphens may
// stand for underscores.
bool name_matches(const char *name, const char *wanted, uint64_t *version);

// The length of the ".zip", ".tar", ".tar.gz" or ".tgz" that ends the name, or 0.
size_t name_archive_suffix(const char *name);
bool name_is_source(const char *name);
// Whether the path leads through something hidden, or what a file manager leaves behind.
bool name_is_litter(const char *path);
// Whether the path is absolute, or has a ".." component.
bool name_escapes(const char *path);
