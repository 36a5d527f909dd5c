#include "toolchain/bounds_tests.h"

#include <string.h>

// Newer versions of LLVM spell the attribute differently, and still read this spelling.
const char *bounds_tests_mark_harmless(Arena *arena, const char *ir) {
  static const char name[] = " void @__ubsan_handle_out_of_bounds(";
  for (const char *line = ir; (line = strstr(line, "\ndeclare ")); line++) {
    size_t length = strcspn(line + 1, "\n");
    const char *found = memmem(line, length, name, strlen(name));
    const char *end = found ? strchr(found, ')') : NULL;
    if (end)
      return arena_format(arena, "%.*s inaccessiblememonly%s", (int)(end + 1 - ir), ir, end + 1);
  }
  return ir;
}
