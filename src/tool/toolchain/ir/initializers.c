// Puts device pointer variables in a form that clang 14 can print. Given
// `__device__ int *tail = &table[2]`, it stops with an internal error, yet it prints the same
// address as an array's element. So each such variable becomes an array of one.
#include <ctype.h>

#include "tool/toolchain/ir/rules.h"

static size_t name_length(const char *name) {
  size_t length = 1;
  while (isalnum((unsigned char)name[length]) || (name[length] && strchr("_.$", name[length])))
    length++;
  return length;
}

// variable = name " = " ... "addrspace(N)" ... (" global " | " constant ") type " " value ", " ...
// With typed pointers, its uses must then be cast.
char *ir_box_pointer(Ir *ir, char *line) {
  if (*line != '@') return line;
  Arena *arena = ir->arena;
  const char *type = strstr(line, " global "), *space = strstr(line, " addrspace(");
  if (!type) type = strstr(line, " constant ");
  if (!type || !strstr(type, "addrspacecast (") || !strstr(type, "getelementptr")) return line;
  type = strchr(type + 1, ' ') + 1;
  const char *value = ir_find_outside(type, " getelementptr");
  if (!*value) value = ir_find_outside(type, " bitcast");
  if (!*value || (value[-1] != '*' && !text_starts_with(type, "ptr "))) return line;
  const char *pointer = arena_string(arena, type, (size_t)(value - type));
  const char *end = ir_find_outside(value, ", ");
  const char *name = arena_string(arena, line, name_length(line));
  bool is_typed = value[-1] == '*';
  space = space && space < type ? arena_string(arena, space, 1 + strcspn(space, ")")) : "";
  const char *address = arena_format(arena, "%s%s%s", pointer, space, is_typed ? "*" : "");
  if (is_typed)
    map_put_name(
        &ir->boxed, name,
        arena_format(arena, "bitcast ([1 x %s]%s* %s to %s)", pointer, space, name, address));
  // The optimizer takes a static array apart again, unless its address is in the open.
  const char *keeper =
      strstr(line, " = internal ")
          ? arena_format(arena, "\n%s$kept = weak addrspace(1) global %s %s", name, address, name)
          : "";
  return arena_format(arena, "%.*s[1 x %s] [%.*s]%s%s", (int)(type - line), line, pointer,
                      (int)(end - type), type, end, keeper);
}

char *ir_use_boxes(Ir *ir, char *line) {
  if (!ir->boxed.count || !strchr(line, '@')) return line;
  Text out = {0};
  bool is_quoted = false;
  for (const char *next = line; *next;) {
    is_quoted ^= *next == '"';
    bool is_use = *next == '@' && !is_quoted && next > line && next[-1] != '\n';
    size_t length = is_use ? name_length(next) : 1;
    const char *cast = is_use ? map_get(&ir->boxed, next, length) : NULL;
    text_append(&out, cast ? cast : next, cast ? strlen(cast) : length);
    next += length;
  }
  return text_move(ir->arena, &out);
}
