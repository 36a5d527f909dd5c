#include "toolchain/casts.h"

#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"

static const struct {
  const char *type;
  unsigned bytes;
} SCALARS[] = {{" i16", 2}, {" i32", 4}, {" float", 4}, {" i64", 8}, {" double", 8}};

// "%7" for a line that moves a char pointer, else NULL.
static const char *moved_pointer(Arena *arena, const char *line, size_t length) {
  static const char *const forms[] = {" = getelementptr inbounds i8, ptr",
                                      " = getelementptr inbounds nuw i8, ptr"};
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    const char *found = memmem(line, length, forms[i], strlen(forms[i]));
    if (found) return arena_string(arena, line + 2, (size_t)(found - line - 2));
  }
  return NULL;
}

// The user's own accesses have a !tbaa, unlike those that pass arguments. False for any other line.
static bool append_aligned(Text *out, Arena *arena, const char *line, const char *pointer) {
  const char *operand = arena_format(arena, ", ptr %s, align ", pointer);
  const char *found = strstr(line, operand);
  if (!found || !strstr(line, "!tbaa") || strchr(line, '<')) return false;
  const char *alignment = found + strlen(operand);
  for (size_t i = 0; i < COUNT_OF(SCALARS); i++) {
    if (!strstr(line, SCALARS[i].type) || (*alignment != '1' && *alignment != '2') ||
        alignment[1] != ',')
      continue;
    text_format(out, "%.*s%u%s", (int)(alignment - line), line, SCALARS[i].bytes, alignment + 1);
    return true;
  }
  return false;
}

const char *casts_believe(Arena *arena, const char *ir) {
  Text out = {0};
  const char *pointer = NULL;
  for (size_t length; *ir; ir += length) {
    length = strcspn(ir, "\n");
    length += ir[length] == '\n';
    if (!pointer || !append_aligned(&out, arena, arena_string(arena, ir, length), pointer))
      text_append(&out, ir, length);
    pointer = moved_pointer(arena, ir, length);
  }
  const char *result = arena_string(arena, text_string(&out), out.length);
  text_free(&out);
  return result;
}
