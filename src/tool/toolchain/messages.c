#include "tool/toolchain/messages.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/identifier.h"
#include "base/map.h"
#include "base/pattern.h"
#include "base/vec.h"

// An error or warning, with the includes that led to it, its excerpt and its notes.
typedef struct {
  Text text;
  const char *place;      // "a.cu:3:7: error", or all its text if it has none
  size_t headline_offset; // past the includes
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
    if (place || !list.count)
      VEC_PUSH(&list, (Diagnostic){.place = place ? place : line,
                                   .headline_offset = includes.length - length});
    text_append(&VEC_LAST(&list).text, includes.bytes, includes.length);
    includes.length = 0;
  }
  text_free(&includes);
  return list;
}

// Where clang's notes would bury the point, or only show how warplab's headers are made.
static const struct {
  const char *headlines, *help;
} SHORTENED[] = {
    {"*is?deprecated:?CUDA?*", ""},
    {"*operator*is?ambiguous*__half* *operator*is?ambiguous*__nv_bfloat16* "
     "*conditional?expression?is?ambiguous*__half*",
     "help: a 16-bit number converts to and from many types, so convert one side yourself, as in "
     "`(float)h` or `__float2half(x)`\n"},
    {"*call?to?'m[ia][nx]'?is?ambiguous*", "help: cast its arguments to one type\n"},
};

static const char *find_first_note(Arena *arena, const char *text) {
  while ((text = strchr(text, '\n'))) {
    text++;
    const char *line = messages_plain(arena, arena_string(arena, text, strcspn(text, "\n")));
    if (pattern_matches("In?file?included?from* *:[0-9]*:?note:?*", line)) break;
  }
  return text;
}

// The first of threadIdx and its like that the excerpt's line uses whole, or NULL.
static const char *find_bare_builtin(const char *excerpt) {
  static const char *const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  for (const char *at = excerpt; *at && *at != '\n'; at++)
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      if (!text_starts_with(at, names[i]) || (at > excerpt && is_name_part(at[-1]))) continue;
      const char *after = at + strlen(names[i]);
      if (!is_name_part(*after) && after[strspn(after, " \t")] != '.') return names[i];
    }
  return NULL;
}

// Clang speaks of `uint3` and `dim3`, which the user never wrote.
static bool reword_bare_builtin(Arena *arena, Diagnostic *diagnostic, const char *headline) {
  const char *start = text_string(&diagnostic->text) + diagnostic->headline_offset;
  const char *excerpt = strchr(start, '\n'), *error = strstr(start, "error: ");
  const char *plain = messages_plain(arena, start);
  const char *name =
      excerpt && error && error < excerpt ? find_bare_builtin(strchr(plain, '\n') + 1) : NULL;
  if (!name || !(pattern_matches("*'const?uint3'* *'const?dim3'*",
                                 strstr(headline, "matching") ? plain : headline) ||
                 strstr(headline, "operator[] for type")))
    return false;
  const char *note = find_first_note(arena, start);
  const char *rest =
      arena_string(arena, excerpt, note ? (size_t)(note - excerpt) : strlen(excerpt));
  const char *plain_colour = strchr(start, '\033') ? "\033[0m" : "";
  diagnostic->text.length = (size_t)(error - text_string(&diagnostic->text));
  text_format(&diagnostic->text,
              "error: %s`%s` is not a number: it has the three parts .x, .y and .z%s"
              "%shelp: in a launch with one dimension, write `%s.x`\n",
              plain_colour, name, rest, plain_colour, name);
  return true;
}

static void shorten(Arena *arena, Diagnostic *diagnostic) {
  const char *text = text_string(&diagnostic->text);
  const char *start = text + diagnostic->headline_offset;
  const char *headline = messages_plain(arena, arena_string(arena, start, strcspn(start, "\n")));
  if (reword_bare_builtin(arena, diagnostic, headline)) return;
  for (size_t i = 0; i < COUNT_OF(SHORTENED); i++) {
    if (!pattern_matches(SHORTENED[i].headlines, headline)) continue;
    const char *note = find_first_note(arena, start);
    // A note that leads to the user's own line, from inside a template, is worth its noise.
    if (*SHORTENED[i].help && strstr(start, "in instantiation of")) note = NULL;
    if (note) diagnostic->text.length = (size_t)(note - text);
    text_format(&diagnostic->text, "%s", SHORTENED[i].help);
    return;
  }
}

static bool comes_before(const char *place, const char *other) {
  size_t file = strcspn(place, ":") + 1;
  return !strncmp(place, other, file) && strverscmp(place, other) < 0;
}

void messages_merge(Text *out, const char *device_pass, const char *host_pass) {
  Arena arena = {0};
  Diagnostics device = split(&arena, device_pass), host = split(&arena, host_pass);
  VEC_FOR_EACH (diagnostic, &device) shorten(&arena, diagnostic);
  VEC_FOR_EACH (diagnostic, &host) shorten(&arena, diagnostic);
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
