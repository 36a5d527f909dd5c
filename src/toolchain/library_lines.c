#include "toolchain/library_lines.h"

#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"
#include "base/map.h"
#include "base/text.h"

static size_t line_length(const char *line) { return strcspn(line, "\n"); }

static const char *next_line(const char *line) {
  line += line_length(line);
  return line + (*line == '\n');
}

// What follows `text` in the line, or NULL.
static const char *after(const char *line, const char *text) {
  const char *found = memmem(line, line_length(line), text, strlen(text));
  return found ? found + strlen(text) : NULL;
}

// Metadata nodes are named "!" number. A set holds the numbers.
static size_t number_length(const char *number) { return strspn(number, "0123456789"); }

static void add_node(Map *nodes, const char *line) {
  *map_slot(nodes, line + 1, number_length(line + 1)) = (void *)line;
}

static bool refers_to(const char *line, const char *field, const Map *nodes) {
  const char *number = after(line, field);
  return number && map_get(nodes, number, number_length(number));
}

// Of CUB, only the parts that a user's kernel calls. Its own kernels keep their lines, since no
// line of the user's leads to them.
static bool is_cub_primitive(const char *line) {
  static const char *const parts[] = {"/block_", "/warp_", "/thread_", "/util_", "_iterator.cuh"};
  for (size_t i = 0; after(line, "include/cub/") && i < COUNT_OF(parts); i++)
    if (after(line, parts[i])) return true;
  return false;
}

static bool is_library_file(const char *line) {
  return after(line, "= !DIFile(") &&
         (after(line, "/include/c++/") || after(line, "/cuda_wrappers/") ||
          after(line, "/usr/include/cuda/") || is_cub_primitive(line));
}

static void find_library_functions(const char *ir, Map *functions) {
  Map files = {0};
  for (const char *line = ir; *line; line = next_line(line))
    if (*line == '!' && is_library_file(line)) add_node(&files, line);
  for (const char *line = ir; *line; line = next_line(line))
    if (*line == '!' && after(line, " !DISubprogram(") && refers_to(line, " file: !", &files))
      add_node(functions, line);
  map_free(&files);
}

// An instruction has ", !dbg !N", and a function's first line " !dbg !N".
static void append_without_location(Text *out, const char *line) {
  static const char attachment[] = " !dbg !";
  const char *number = after(line, attachment), *rest = line;
  if (number) {
    const char *start = number - strlen(attachment);
    text_append(out, line, (size_t)(start - line) - (start[-1] == ','));
    rest = number + number_length(number);
  }
  text_append(out, rest, (size_t)(next_line(line) - rest));
}

const char *library_lines_drop(Arena *arena, const char *ir) {
  Map functions = {0};
  find_library_functions(ir, &functions);
  Text out = {0};
  bool in_library = false;
  for (const char *line = ir; *line; line = next_line(line)) {
    if (strncmp(line, "define ", strlen("define ")) == 0)
      in_library = refers_to(line, " !dbg !", &functions);
    else if (*line == '}')
      in_library = false;
    if (in_library)
      append_without_location(&out, line);
    else
      text_append(&out, line, (size_t)(next_line(line) - line));
  }
  ir = arena_string(arena, text_string(&out), out.length);
  text_free(&out);
  map_free(&functions);
  return ir;
}
