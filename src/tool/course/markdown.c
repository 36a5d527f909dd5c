#include "tool/course/markdown.h"

#ifdef CMARK_IS_FORK
#include <cmark-gfm.h>
#else
#include <cmark.h>
#endif
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

// `line_end` stands for the end of a source line: a space in prose, a newline in a table.
static void add_inline(Text *out, Style style, cmark_node *node, bool entering,
                       const char *line_end) {
  const char *literal = cmark_node_get_literal(node), *plain = style_ink(style, INK_PLAIN);
  switch (cmark_node_get_type(node)) {
  case CMARK_NODE_TEXT:
  case CMARK_NODE_HTML_INLINE: text_format(out, "%s", literal); break;
  case CMARK_NODE_SOFTBREAK: text_format(out, "%s", line_end); break;
  case CMARK_NODE_LINEBREAK: text_format(out, "\n"); break;
  case CMARK_NODE_CODE:
    style_format(out, style, INK_CYAN, style.colour ? "%s" : "`%s`", literal);
    break;
  case CMARK_NODE_STRONG:
    text_format(out, "%s", entering ? style_ink(style, INK_BOLD) : plain);
    break;
  case CMARK_NODE_EMPH:
    text_format(out, "%s", entering ? style_ink(style, INK_ITALIC) : plain);
    break;
  case CMARK_NODE_LINK:
    if (entering) break;
    text_format(out, " ");
    style_format(out, style, INK_DIM, "<%s>", cmark_node_get_url(node));
    break;
  default: break;
  }
}

static Text inline_text(Style style, cmark_node *block, const char *line_end) {
  Text text = {0};
  cmark_iter *iterator = cmark_iter_new(block);
  for (cmark_event_type event; (event = cmark_iter_next(iterator)) != CMARK_EVENT_DONE;)
    add_inline(&text, style, cmark_iter_get_node(iterator), event == CMARK_EVENT_ENTER, line_end);
  cmark_iter_free(iterator);
  return text;
}

// CommonMark has no tables: one arrives as a paragraph whose lines start with a bar.
static bool is_table(cmark_node *paragraph) {
  cmark_node *first = cmark_node_first_child(paragraph);
  return cmark_node_get_type(first) == CMARK_NODE_TEXT && cmark_node_get_literal(first)[0] == '|';
}

static void add_cells(Text *rows, const char *line, const char *end) {
  const char *separator = "";
  for (const char *cell = line + 1; cell < end; separator = "\t") {
    cell += strspn(cell, " ");
    size_t length = strcspn(cell, "|\n"), shown = length;
    while (shown && cell[shown - 1] == ' ') shown--;
    text_format(rows, "%s%.*s", separator, (int)shown, cell);
    cell += length + 1;
  }
  text_format(rows, "\n");
}

static void render_table(Text *out, Style style, cmark_node *paragraph) {
  Text source = inline_text(style, paragraph, "\n"), rows = {0};
  for (const char *line = text_string(&source); *line;) {
    size_t length = strcspn(line, "\n");
    if (strspn(line, "|-: ") < length) add_cells(&rows, line, line + length);
    line += length + (line[length] != '\0');
  }
  style_table(out, style, text_string(&rows), SIZE_MAX);
  text_free(&source);
  text_free(&rows);
}

static void render_heading(Text *out, Style style, cmark_node *heading) {
  Text text = inline_text((Style){false, style.columns}, heading, " ");
  style_format(out, style, INK_BOLD, "%s", text_string(&text));
  text_format(out, "\n");
  if (!style.colour || cmark_node_get_heading_level(heading) == 1) {
    const char *rule = cmark_node_get_heading_level(heading) == 1 ? "=" : "-";
    for (size_t i = style_width(text_string(&text), text.length); i > 0; i--)
      text_append(out, rule, 1);
    text_format(out, "\n");
  }
  text_free(&text);
}

static void render_code(Text *out, const char *indent, const char *code) {
  for (size_t length; *code; code += length + (code[length] != '\0')) {
    length = strcspn(code, "\n");
    text_format(out, "%*s%.*s\n", length ? (int)strlen(indent) + 2 : 0, "", (int)length, code);
  }
}

static void render_blocks(Text *out, Style style, cmark_node *parent, const char *first,
                          bool tight);

static void render_list(Text *out, Style style, cmark_node *list, const char *indent) {
  Arena arena = {0};
  int number = cmark_node_get_list_start(list), width = (int)strlen(indent);
  bool tight = cmark_node_get_list_tight(list);
  for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
    if (!tight && cmark_node_previous(item)) text_format(out, "\n");
    const char *marker = cmark_node_get_list_type(list) == CMARK_ORDERED_LIST
                             ? arena_format(&arena, "%*s%d. ", width, "", number++)
                             : arena_format(&arena, "%*s- ", width, "");
    render_blocks(out, style, item, marker, tight);
  }
  arena_free(&arena);
}

static void render_block(Text *out, Style style, cmark_node *block, const char *first) {
  switch (cmark_node_get_type(block)) {
  case CMARK_NODE_HEADING: render_heading(out, style, block); return;
  case CMARK_NODE_CODE_BLOCK: render_code(out, first, cmark_node_get_literal(block)); return;
  case CMARK_NODE_LIST: render_list(out, style, block, first); return;
  case CMARK_NODE_BLOCK_QUOTE: render_blocks(out, style, block, "    ", false); return;
  case CMARK_NODE_PARAGRAPH: break;
  default: return;
  }
  if (is_table(block)) {
    render_table(out, style, block);
    return;
  }
  Text text = inline_text(style, block, " ");
  style_wrap(out, style, first, text_string(&text));
  text_free(&text);
}

// `first` starts the first line, and as many spaces the others.
static void render_blocks(Text *out, Style style, cmark_node *parent, const char *first,
                          bool tight) {
  Text spaces = {0};
  text_format(&spaces, "%*s", (int)strlen(first), "");
  for (cmark_node *block = cmark_node_first_child(parent); block; block = cmark_node_next(block)) {
    bool is_first = !cmark_node_previous(block);
    if (!is_first && !tight) text_format(out, "\n");
    render_block(out, style, block, is_first ? first : text_string(&spaces));
  }
  text_free(&spaces);
}

void markdown_render(Text *out, Style style, const char *markdown) {
  cmark_node *document = cmark_parse_document(markdown, strlen(markdown), CMARK_OPT_VALIDATE_UTF8);
  render_blocks(out, style, document, "", false);
  cmark_node_free(document);
}
