// The rules that rewrite LLVM's IR, and what they share. A rule gets one line, which it may edit in
// place, and returns the line or lines that replace it. To add one, list it in rewrite.c.
#pragma once
#include <stdbool.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"

typedef struct {
  Arena *arena;
  Map nodes;            // the name of a metadata node, as "!35", to its line
  const char *previous; // the line before, as it was rewritten
  Map boxed;            // the name of a variable to what replaces its uses
  bool in_library;      // the function in hand is the C++ library's
  unsigned values_made;
} Ir;

typedef char *IrRule(Ir *ir, char *line);

IrRule ir_box_pointer, ir_use_boxes;
IrRule ir_drop_library_lines;
IrRule ir_spare_bounds_tests, ir_deny_speculation, ir_allow_unset_arguments, ir_drop_type_tags;
IrRule ir_believe_casts;
IrRule ir_export_instantiation;
IrRule ir_widen_copy, ir_align_array;

// What follows the first `mark` in `text`. NULL if there is none, or no text.
const char *ir_after(const char *text, const char *mark);
// The line that defines the node whose name, as "!35", starts at `name`. NULL likewise.
const char *ir_node(const Ir *ir, const char *name);
// The first place outside all brackets and quotes where `text` has `wanted`, or else its end.
const char *ir_find_outside(const char *text, const char *wanted);
// Cuts every attachment out of the line whose kind starts with `kind`, as in ", !dbg !12".
void ir_drop_attachments(char *line, const char *kind);
