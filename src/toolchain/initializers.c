#include "toolchain/initializers.h"

#include <ctype.h>
#include <stdbool.h>

#include "base/map.h"
#include "base/text.h"

static size_t name_length(const char *name) {
  size_t length = 1;
  while (isalnum((unsigned char)name[length]) || (name[length] && strchr("_.$", name[length])))
    length++;
  return length;
}

// The first place outside all brackets where `text` has `wanted`, or else its end.
static const char *find_outside_brackets(const char *text, const char *wanted) {
  for (int depth = 0; *text && (depth || strncmp(text, wanted, strlen(wanted)) != 0); text++)
    depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
  return text;
}

// variable = name " = " ... "addrspace(N)" ... (" global " | " constant ") type " " value ", " ...
// Returns the line that replaces it. With typed pointers, `uses` learns what replaces its name.
static const char *box(Arena *arena, const char *line, Map *uses) {
  const char *type = strstr(line, " global "), *space = strstr(line, " addrspace(");
  if (!type) type = strstr(line, " constant ");
  if (!type || !strstr(type, "addrspacecast (") || !strstr(type, "getelementptr")) return line;
  type = strchr(type + 1, ' ') + 1;
  const char *value = find_outside_brackets(type, " getelementptr");
  if (!*value) value = find_outside_brackets(type, " bitcast");
  if (!*value || (value[-1] != '*' && strncmp(type, "ptr ", 4) != 0)) return line;
  const char *pointer = arena_string(arena, type, (size_t)(value - type));
  const char *end = find_outside_brackets(value, ", ");
  const char *name = arena_string(arena, line, name_length(line));
  bool is_typed = value[-1] == '*';
  space = space && space < type ? arena_string(arena, space, 1 + strcspn(space, ")")) : "";
  const char *address = arena_format(arena, "%s%s%s", pointer, space, is_typed ? "*" : "");
  if (is_typed)
    map_put_name(
        uses, name,
        arena_format(arena, "bitcast ([1 x %s]%s* %s to %s)", pointer, space, name, address));
  // The optimizer takes a static array apart again, unless its address is in the open.
  const char *keeper =
      strstr(line, " = internal ")
          ? arena_format(arena, "\n%s$kept = weak addrspace(1) global %s %s", name, address, name)
          : "";
  return arena_format(arena, "%.*s[1 x %s] [%.*s]%s%s", (int)(type - line), line, pointer,
                      (int)(end - type), type, end, keeper);
}

static void replace_uses(Text *out, const char *ir, const Map *uses) {
  bool is_quoted = false;
  for (const char *next = ir; *next;) {
    is_quoted = *next == '"' ? !is_quoted : is_quoted && *next != '\n';
    size_t length = *next == '@' && !is_quoted ? name_length(next) : 1;
    const char *use = length > 1 && next > ir && next[-1] != '\n' ? map_get(uses, next, length) : 0;
    text_append(out, use ? use : next, use ? strlen(use) : length);
    next += length;
  }
}

const char *initializers_box_pointers(Arena *arena, const char *ir) {
  Text boxed = {0}, cast = {0};
  Map uses = {0};
  for (const char *line; (line = strstr(ir, "\n@"));) {
    text_append(&boxed, ir, (size_t)(++line - ir));
    ir = line + strcspn(line, "\n");
    text_format(&boxed, "%s", box(arena, arena_string(arena, line, (size_t)(ir - line)), &uses));
  }
  text_append(&boxed, ir, strlen(ir));
  if (uses.count) replace_uses(&cast, text_string(&boxed), &uses);
  const Text *result = uses.count ? &cast : &boxed;
  ir = arena_string(arena, text_string(result), result->length);
  text_free(&boxed);
  text_free(&cast);
  map_free(&uses);
  return ir;
}
