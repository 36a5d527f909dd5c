#include "tool/toolchain/messages.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/map.h"
#include "base/pattern.h"
#include "base/vec.h"

// An error or warning, with the includes that led to it, its excerpt and its notes.
typedef struct {
  Text text;
  const char *place; // "a.cu:3:7: error", or all its text if it has none
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;

char *messages_plain(Arena *arena, const char *messages) {
  char *plain = arena_alloc(arena, strlen(messages) + 1), *end = plain;
  for (const char *next = messages; *next; next++) {
    size_t code = next[0] == '\033' && next[1] == '[' ? 2 + strspn(next + 2, "0123456789;") : 0;
    if (code && next[code])
      next += code;
    else
      *end++ = *next;
  }
  return plain;
}

// "a.cu:3:7: error" for a line that opens an error or a warning, else NULL.
static const char *headline_place(Arena *arena, const char *line) {
  static const char *const severities[] = {": error", ": warning", ": fatal error"};
  if (text_starts_with(line, "fatal error: ")) return line;
  for (size_t i = 0; i < COUNT_OF(severities) && *line != ' '; i++) {
    const char *found = strstr(line, severities[i]);
    const char *end = found ? found + strlen(severities[i]) : "";
    if (*end != ':') continue;
    bool has_line = found > line && isdigit((unsigned char)found[-1]);
    return has_line ? arena_string(arena, line, (size_t)(end - line)) : line;
  }
  return NULL;
}

static Diagnostics split(Arena *arena, const char *messages) {
  Diagnostics list = {0};
  Text includes = {0}; // they come before the line that they explain
  for (size_t length; *messages; messages += length) {
    length = strcspn(messages, "\n");
    length += messages[length] == '\n';
    const char *line = messages_plain(arena, arena_string(arena, messages, length));
    if (isdigit((unsigned char)*line) && strstr(line, " generated when compiling for ")) continue;
    if (text_starts_with(line, "In file included from <")) continue;
    text_append(&includes, messages, length);
    if (text_starts_with(line, "In file included from ")) continue;
    const char *place = headline_place(arena, line);
    if (place || !list.count) VEC_PUSH(&list, (Diagnostic){.place = place ? place : line});
    text_append(&VEC_LAST(&list).text, includes.bytes, includes.length);
    includes.length = 0;
  }
  text_free(&includes);
  return list;
}

// The built-in variable that an error and its notes are about, if host code used it; else NULL.
static const char *misused_builtin(Arena *arena, const char *plain) {
  static const char *const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  const char *headline = arena_string(arena, plain, strcspn(plain, "\n"));
  if (!strstr(plain, "__host__ function") ||
      !pattern_matches("*function?'__read_?'* *'operator?uint3'* *from?'const?__warplab_*",
                       headline))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strstr(plain, arena_format(arena, "__WARPLAB_BUILTIN_VARIABLE(%s,", names[i])))
      return names[i];
  return "a built-in variable";
}

// Clang would show how warplab's header makes threadIdx, twice for each use. This leaves one short
// error for each line.
static void explain_builtins(Arena *arena, Diagnostics *list) {
  const char *last_line = "";
  VEC_FOR_EACH (diagnostic, list) {
    const char *plain = messages_plain(arena, text_string(&diagnostic->text));
    const char *start = strstr(plain, diagnostic->place), *place = diagnostic->place;
    const char *name = start ? misused_builtin(arena, start) : NULL;
    if (name || strstr(plain, "cannot find suitable getter for property"))
      text_free(&diagnostic->text);
    if (!name) continue;
    size_t file = strcspn(place, ":") + 1;
    const char *line = arena_string(arena, place, file + strcspn(place + file, ":"));
    if (!strcmp(line, last_line)) continue;
    last_line = line;
    const char *excerpt = start + strcspn(start, "\n"), *end = excerpt;
    for (int i = 0; i < 2 && *end; i++) end += 1 + strcspn(end + 1, "\n");
    text_format(&diagnostic->text,
                "%s: host code cannot use %s, which has a value only in a kernel's threads%.*s\n"
                "help: mark the function __global__ or __device__; on the host, use the numbers "
                "that you launch with\n",
                place, name, (int)(end - excerpt), excerpt);
  }
}

// A warning of an old form names today's. Its notes would only show how warplab's header says so.
static void drop_notes_on_old_forms(Arena *arena, Diagnostics *list) {
  VEC_FOR_EACH (diagnostic, list) {
    const char *text = text_string(&diagnostic->text);
    const char *next = strstr(text, "is deprecated: CUDA ");
    while (next && (next = strchr(next, '\n'))) {
      next++;
      const char *line = messages_plain(arena, arena_string(arena, next, strcspn(next, "\n")));
      if (!pattern_matches("In?file?included?from* *:[0-9]*:?note:?*", line)) continue;
      char *kept = arena_string(arena, text, (size_t)(next - text));
      text_free(&diagnostic->text);
      text_format(&diagnostic->text, "%s", kept);
      break;
    }
  }
}

static bool comes_before(const char *place, const char *other) {
  size_t file = strcspn(place, ":") + 1;
  return !strncmp(place, other, file) && strverscmp(place, other) < 0;
}

void messages_merge(Text *out, const char *device_pass, const char *host_pass) {
  Arena arena = {0};
  Diagnostics device = split(&arena, device_pass), host = split(&arena, host_pass);
  explain_builtins(&arena, &device);
  explain_builtins(&arena, &host);
  drop_notes_on_old_forms(&arena, &device);
  drop_notes_on_old_forms(&arena, &host);
  Map shown = {0};
  VEC_FOR_EACH (diagnostic, &device) map_put_name(&shown, diagnostic->place, diagnostic);
  for (size_t d = 0, h = 0; d < device.count || h < host.count;) {
    bool is_repeat = h < host.count && map_get_name(&shown, host.items[h].place);
    bool is_hosts = is_repeat || d == device.count ||
                    (h < host.count && comes_before(host.items[h].place, device.items[d].place));
    Diagnostic *next = is_hosts ? &host.items[h++] : &device.items[d++];
    if (!is_repeat) text_append(out, text_string(&next->text), next->text.length);
    text_free(&next->text);
  }
  // Clang ends a colour at the start of the next line, which may have been dropped.
  if (strchr(text_string(out), '\033')) text_format(out, "\033[0m");
  map_free(&shown);
  VEC_FREE(&device);
  VEC_FREE(&host);
  arena_free(&arena);
}
