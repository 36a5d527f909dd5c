#include "channel/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/text.h"
#include "channel/coders.h"

enum { GROWTH_BYTES = 64 << 10, NUMBER_WIDTH = 19 };
#define BLANK_NUMBER "                   "
#define BETWEEN_NUMBERS ",\"picoseconds\":"

// Named by the time, so that sorting the folder gives the processes in the order that they began.
static char *new_path(const char *folder) {
  struct timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  Text path = {0};
  text_format(&path, "%s/%012lld%09ld-%d.jsonl", folder, (long long)now.tv_sec, now.tv_nsec,
              (int)getpid());
  return path.bytes;
}

// No descriptor is kept, since the program may close or count them. The blocks are allocated now,
// or a full disk would be a SIGBUS later.
static bool grow(Journal *journal, size_t wanted) {
  size_t capacity = align_up(wanted + wanted / 2, GROWTH_BYTES);
  int file = open(journal->path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return false;
  struct rlimit most; // going past it would end the program with a signal
  bool is_too_long = getrlimit(RLIMIT_FSIZE, &most) == 0 && capacity > most.rlim_cur;
  int error = is_too_long ? EFBIG : posix_fallocate(file, 0, (off_t)capacity);
  char *bytes =
      error ? MAP_FAILED : mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (bytes == MAP_FAILED && !error) error = errno;
  close(file);
  errno = error;
  if (bytes == MAP_FAILED) return false;
  if (journal->bytes) munmap(journal->bytes, journal->capacity);
  journal->bytes = bytes;
  journal->capacity = capacity;
  return true;
}

static char *loss_mark(const char *folder) {
  Text path = {0};
  text_format(&path, "%s/incomplete", folder);
  return path.bytes;
}

// The mark is an empty file, which a full disk still has room for.
void journal_mark_loss(const char *folder) {
  char *path = loss_mark(folder);
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
  free(path);
}

bool journal_has_loss(const char *folder) {
  char *path = loss_mark(folder);
  bool is_marked = access(path, F_OK) == 0;
  free(path);
  return is_marked;
}

static int append_piece(const char *bytes, size_t length, void *line) {
  text_append(line, bytes, length);
  return 0;
}

static void append_string(Text *line, const char *text) { text_append(line, text, strlen(text)); }

bool journal_append(Journal *journal, const char *folder, const Record *record,
                    JournalTally *tally) {
  Text line = {0};
  append_string(&line, tally ? "{\"count\":" : "{");
  size_t offset = journal->length + line.length;
  if (tally) append_string(&line, BLANK_NUMBER BETWEEN_NUMBERS BLANK_NUMBER ",");
  json_t *object = codec_write(code_record, record);
  json_dump_callback(object, append_piece, &line, JSON_COMPACT | JSON_EMBED);
  json_decref(object);
  append_string(&line, "}\n");

  if (!journal->path) journal->path = new_path(folder);
  size_t end = journal->length + line.length;
  bool has_room = end <= journal->capacity || grow(journal, end);
  if (has_room) {
    memcpy(journal->bytes + journal->length, line.bytes, line.length);
    journal->length = end;
    if (tally) tally->offset = offset;
    if (tally) journal_update(journal, tally);
  }
  text_free(&line);
  return has_room;
}

static void write_number(char *field, uint64_t value) {
  char digits[] = BLANK_NUMBER;
  if (value > INT64_MAX) value = INT64_MAX;
  char *next = digits + NUMBER_WIDTH;
  do *--next = (char)('0' + value % 10);
  while (value /= 10);
  memcpy(field, digits, NUMBER_WIDTH);
}

void journal_update(Journal *journal, const JournalTally *tally) {
  if (!tally->offset) return;
  char *field = journal->bytes + tally->offset;
  write_number(field, tally->count);
  write_number(field + strlen(BLANK_NUMBER BETWEEN_NUMBERS), tally->picoseconds);
}

void journal_close(Journal *journal) {
  if (journal->bytes) munmap(journal->bytes, journal->capacity);
  free(journal->path);
  *journal = (Journal){0};
}

void journal_read(const char *path, Arena *arena, void (*visit)(Record *record, void *context),
                  void *context) {
  Arena scratch = {0};
  char *rest = file_read(&scratch, path, NULL, NULL);
  for (const char *line; (line = strsep(&rest, "\n"));) {
    json_t *object = json_loads(line, 0, NULL);
    Record record;
    memset(&record, 0, sizeof record); // every member of its union
    if (codec_read(code_record, object, arena, &record)) visit(&record, context);
    json_decref(object);
  }
  arena_free(&scratch);
}
