#include "fuzz.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/utf8.h"

static Arena lasting;
static const char *scratch;

static void remove_scratch(void) { folder_remove(scratch); }

static void enter_scratch(void) {
  scratch = folder_make_temporary(&lasting, NULL, "fuzz", NULL);
  if (!scratch || chdir(scratch) != 0) abort();
  atexit(remove_scratch);
}

void fuzz_write(const char *path, Input content) {
  if (!scratch) enter_scratch();
  if (!file_exists(path) && !folder_make(path_folder(&lasting, path), NULL)) abort();
  // In place: a rename, or emptying the file first, makes some file systems write to the disk.
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  ssize_t length = (ssize_t)content.length;
  if (write(file, content.bytes, content.length) != length || ftruncate(file, length) != 0) abort();
  close(file);
}

Input fuzz_take_part(Arena *arena, Input *input) {
  const char *feed = memchr(input->bytes, '\f', input->length);
  size_t length = feed ? (size_t)(feed - input->bytes) : input->length;
  Input part = {arena_string(arena, input->bytes, length), length};
  input->bytes += length + (feed != NULL);
  input->length -= length + (feed != NULL);
  return part;
}

bool fuzz_is_utf8(const char *text) {
  for (const char *end = strchr(text, '\0'); text < end;) {
    const char *start = text;
    if (utf8_next(&text, end) >= 0x80 && text == start + 1) return false;
  }
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  fuzz(&arena, (Input){arena_string(&arena, (const char *)data, size), size});
  arena_free(&arena);
  return 0;
}
