#include "tool/course/guide.h"

#include <string.h>

#include "base/file.h"
#include "tool/course/markdown.h"
#include "tool/course/progress.h"

bool guide_page(Text *out, Style style, const Lab *lab, Dialect dialect, const char *name,
                Diag *diag) {
  Arena arena = {0};
  const char *markdown = translate_file(&arena, lab, dialect, name, diag);
  if (markdown) markdown_render(out, style, markdown);
  arena_free(&arena);
  return markdown != NULL;
}

void guide_afterwards(Text *out, Style style, const Lab *lab, Dialect dialect) {
  Text page = {0};
  Diag absent;
  if (guide_page(&page, style, lab, dialect, "afterwards.md", &absent))
    text_format(out, "\n%s", text_string(&page));
  text_free(&page);
}

// Each starts after its "## ".
static bool read_hints(Arena *arena, const Lab *lab, Dialect dialect, Strings *hints, Diag *diag) {
  if (!file_exists(pack_path(arena, lab->folder, "hints.md"))) return true;
  const char *text = translate_file(arena, lab, dialect, "hints.md", diag);
  if (!text) return false;
  for (const char *at = strstr(arena_format(arena, "\n%s", text), "\n## "); at;) {
    const char *start = at + strlen("\n## ");
    at = strstr(start, "\n## ");
    strings_add(arena, hints,
                arena_string(arena, start, at ? (size_t)(at - start) : strlen(start)));
  }
  return true;
}

bool guide_hints(Text *out, Style style, const Lab *lab, Dialect dialect, size_t count,
                 Diag *diag) {
  Arena arena = {0};
  Strings hints = {0};
  bool is_read = read_hints(&arena, lab, dialect, &hints, diag);
  for (size_t i = 0; i < count && i < hints.count; i++) {
    markdown_render(
        out, style,
        arena_format(&arena, "## Hint %zu of %zu: %s", i + 1, hints.count, hints.items[i]));
    text_format(out, "\n");
  }
  if (count < hints.count)
    text_format(out, "Ask again for the next hint.\n");
  else if (lab->solutions.count)
    text_format(out, "There are no more hints. `warplab solution %s` shows the reference.\n",
                lab->name);
  else
    text_format(out, "There are no more hints.\n");
  arena_free(&arena);
  return is_read;
}

bool guide_next_hint(Text *out, Style style, const Workspace *workspace, const Lab *lab,
                     Diag *diag) {
  size_t count = progress_hints_shown(workspace, lab) + 1;
  return guide_hints(out, style, lab, workspace->dialect, count, diag) &&
         progress_set_hints_shown(workspace, lab, count, diag);
}

size_t guide_list(Text *out, Style style, const Pack *pack, const Workspace *workspace,
                  const Lab *marked) {
  size_t lines = 0, marked_line = 0, widest = 0;
  for (size_t i = 0; i < pack->lab_count; i++)
    if (strlen(pack->labs[i].name) > widest) widest = strlen(pack->labs[i].name);
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++, lines++) {
    if (lab == pack->labs || lab->chapter_folder != lab[-1].chapter_folder) {
      style_format(out, style, INK_BOLD, "%s", lab->chapter);
      text_format(out, "\n");
      lines++;
    }
    if (lab == marked) marked_line = lines;
    text_format(out, "%s ", lab == marked ? ">" : " ");
    style_format(out, style, INK_GREEN, "%-4s",
                 workspace && progress_is_done(workspace, lab) ? "done" : "");
    style_format(out, style, lab == marked ? INK_BOLD : INK_PLAIN, "  %-*s", (int)widest,
                 lab->name);
    text_format(out, "  %s\n", lab->title);
  }
  return marked_line;
}

void guide_progress_bar(Text *out, Style style, const Workspace *workspace) {
  size_t done = progress_done_count(workspace), count = workspace->pack->lab_count;
  size_t width = style.columns < 60 ? style.columns - 28 : 32, filled = done * width / count;
  text_format(out, "Progress [%s", style_ink(style, INK_GREEN));
  for (size_t i = 0; i < width; i++)
    text_format(out, "%s%c", i == filled ? style_ink(style, INK_PLAIN) : "",
                i < filled ? '#' : '-');
  text_format(out, "%s] %zu/%zu", style_ink(style, INK_PLAIN), done, count);
}
