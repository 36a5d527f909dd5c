// An archive comes in, and its entries go out one by one. No name in it is ever used as a path.
// Or files come in, and a zip goes out.
#pragma once
#include "base/arena.h"
#include "base/diag.h"
#include "base/strings.h"
#include "tool/grade/draft.h"

typedef enum { ENTRY_FILE, ENTRY_FOLDER, ENTRY_LINK, ENTRY_SPECIAL } EntryKind;

// A zeroed one is closed.
typedef struct {
  struct archive *archive;
  const char *path;
  size_t count;     // of the entries read so far; what follows describes the last
  const char *name; // composed UTF-8, with "/" between its components and no "." among them
  EntryKind kind;
  uint64_t bytes;      // as it claims, which need not be true
  int64_t modified;    // in seconds since 1970, or 0
  bool is_stream;      // a tar, in which no entry can be passed over unread
  bool is_stuck;       // at a damaged entry
  const char *failure; // why the archive cannot be read on, or NULL
  Arena arena;         // of the entry
} Zip;

// A zip must have its directory, so that a download which was cut short loses nobody in silence.
void zip_open(Zip *zip, const char *path, bool may_be_tar);
// False at the end, and after a failure. In a zip, a damaged entry does not hide the next.
bool zip_next(Zip *zip);
void zip_close(Zip *zip);

typedef enum { COPY_DONE, COPY_TOO_LARGE, COPY_DAMAGED, COPY_NOT_WRITTEN } CopyResult;

// Writes the entry to a new file, and sets `zip->bytes` to what it has read. `diag` says why it is
// damaged or was not written.
CopyResult zip_copy(Zip *zip, const char *path, uint64_t most_bytes, Diag *diag);

// `files` has an entry's name and the path of its content, by turns. A failure is the draft's.
void zip_write(Draft *draft, const Strings *files);
