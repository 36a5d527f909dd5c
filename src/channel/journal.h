// One process's file in the channel folder: a JSON object per line, then zeros. The file is mapped
// into memory, so a record costs no system call, and it survives even SIGKILL. A record can open
// with counters of fixed width, which are rewritten in place. Callers serialize their calls.
#pragma once
#include "channel/record.h"

// A zeroed Journal has no file yet.
typedef struct {
  char *path;
  char *bytes;
  size_t length, capacity;
} Journal;

// The members "count" and "picoseconds" of one record.
typedef struct {
  uint64_t count, picoseconds;
  size_t offset; // in the file; 0 until the record is written
} JournalTally;

// Appends the record, with the numbers of `tally` unless that is NULL. Returns false, with errno
// set, if the file cannot be made or grown.
bool journal_append(Journal *journal, const char *folder, const Record *record,
                    JournalTally *tally);
// Writes a tally's current numbers over those in its record, if it has one.
void journal_update(Journal *journal, const JournalTally *tally);
void journal_close(Journal *journal);

// Calls `visit` for each record of the file that is not damaged. What one points to is in `arena`.
void journal_read(const char *path, Arena *arena, void (*visit)(Record *record, void *context),
                  void *context);

// Tells whoever reads the folder that a record could not be written.
void journal_mark_loss(const char *folder);
bool journal_has_loss(const char *folder);
