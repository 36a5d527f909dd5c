// Cuts the text into lines, and passes each through every rule in turn.
#include "tool/toolchain/ir/rewrite.h"

#include "base/vec.h"
#include "tool/toolchain/ir/rules.h"

// The type tags go last, since the rules before them read them.
static IrRule *const RULES[] = {
    ir_drop_library_lines, ir_spare_bounds_tests,   ir_deny_speculation, ir_allow_unset_arguments,
    ir_believe_casts,      ir_export_instantiation, ir_widen_copy,       ir_align_array,
    ir_drop_type_tags};

static size_t node_name_length(const char *name) { return 1 + strspn(name + 1, "0123456789"); }

const char *ir_after(const char *text, const char *mark) {
  const char *found = text ? strstr(text, mark) : NULL;
  return found ? found + strlen(mark) : NULL;
}

const char *ir_node(const Ir *ir, const char *name) {
  return name && *name == '!' ? map_get(&ir->nodes, name, node_name_length(name)) : NULL;
}

const char *ir_find_outside(const char *text, const char *wanted) {
  bool is_quoted = false;
  for (int depth = 0; *text && (depth || is_quoted || !text_starts_with(text, wanted)); text++) {
    is_quoted ^= *text == '"';
    if (!is_quoted) depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
  }
  return text;
}

// A function's first line has no comma before an attachment.
void ir_drop_attachments(char *line, const char *kind) {
  for (char *start; (start = strstr(line, kind));) {
    const char *node = strstr(start + strlen(kind), " !");
    if (!node) return;
    const char *rest = node + 1 + node_name_length(node + 1);
    memmove(start - (start[-1] == ','), rest, strlen(rest) + 1);
  }
}

const char *ir_rewrite(Arena *arena, const char *text) {
  Arena scratch = {0};
  Ir ir = {.arena = &scratch, .previous = ""};
  VEC(char *) lines = {0};
  // Nodes and variables may be used before they are defined.
  for (char *rest = arena_string(&scratch, text, strlen(text)); rest && *rest;) {
    char *line = strsep(&rest, "\n");
    if (*line == '!') *map_slot(&ir.nodes, line, node_name_length(line)) = line;
    VEC_PUSH(&lines, line);
  }
  Text out = {0};
  VEC_FOR_EACH (line, &lines) {
    for (size_t i = 0; i < COUNT_OF(RULES); i++) *line = RULES[i](&ir, *line);
    text_append(&out, *line, strlen(*line));
    text_append(&out, "\n", 1);
    ir.previous = *line;
  }
  VEC_FREE(&lines);
  map_free(&ir.nodes);
  map_free(&ir.boxed);
  arena_free(&scratch);
  return text_move(arena, &out);
}
