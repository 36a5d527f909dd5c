// A student comes in, and the files that they handed in go out, with their archives unpacked.
// Nothing in it can lead outside the student's own folder, or pass the limits below.
#pragma once
#include "base/vec.h"
#include "tool/grade/class.h"
#include "tool/grade/zip.h"

enum {
  HANDIN_FILE_MB = 32,
  HANDIN_TOTAL_MB = 128, // out of archives
  HANDIN_FILES = 10000,
  HANDIN_ARCHIVE_DEPTH = 3,
};

typedef struct {
  const char *name;    // relative, as the student knows it; "a.zip" unpacks to the folder "a"
  const char *path;    // of a regular file, or NULL with a refusal
  const char *refusal; // to follow the name, as "is a link"
  uint64_t upload;     // see SubmissionName
  int64_t modified;    // in seconds since 1970, or 0
} HandinFile;

typedef struct {
  Arena arena;
  VEC(HandinFile) files;
  const char *refusal; // of it all, or NULL
  const char *scratch; // a private folder, which lasts until handin_free
  uint64_t unpacked_bytes;
  size_t entries;
} Handin;

// `download` keeps its place in the class's zip between calls: start with a zeroed one, and close
// it at the end. False if this machine failed, as with a full disk. Free it in either case.
bool handin_gather(Handin *handin, const Class *class, const Student *student, Zip *download,
                   Diag *diag);
void handin_free(Handin *handin);
