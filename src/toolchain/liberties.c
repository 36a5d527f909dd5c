#include "toolchain/liberties.h"

#include <string.h>

#include "base/text.h"

static void append_replacing(Text *out, const char *line, size_t length, const char *old,
                             const char *with) {
  const char *end = line + length;
  for (const char *found; (found = memmem(line, (size_t)(end - line), old, strlen(old)));
       line = found + strlen(old)) {
    text_append(out, line, (size_t)(found - line));
    text_append(out, with, strlen(with));
  }
  text_append(out, line, (size_t)(end - line));
}

const char *liberties_deny(Arena *arena, const char *ir) {
  Text out = {0};
  for (size_t length; *ir; ir += length) {
    length = strcspn(ir, "\n");
    length += ir[length] == '\n';
    // LLVM speculates no load in a function meant for its race detector. That alone adds no code.
    if (strncmp(ir, "attributes #", strlen("attributes #")) == 0)
      append_replacing(&out, ir, length, " = {", " = { sanitize_thread");
    else if (*ir == ' ' || *ir == 'd') // an instruction, a `define` or a `declare`
      append_replacing(&out, ir, length, " noundef", "");
    else
      text_append(&out, ir, length);
  }
  const char *result = arena_string(arena, text_string(&out), out.length);
  text_free(&out);
  return result;
}
