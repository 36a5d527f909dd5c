// What a learner reads: a lab's lesson and hints, the list of labs, and how far they are.
#pragma once
#include "tool/course/style.h"
#include "tool/course/workspace.h"

// `name` is one of the lab's Markdown files, such as "lesson.md".
bool guide_page(Text *out, Style style, const Lab *lab, Dialect dialect, const char *name,
                Diag *diag);
// What the lab has to say once it is passed, if anything.
void guide_afterwards(Text *out, Style style, const Lab *lab, Dialect dialect);
// The hints shown so far and one more, which is remembered.
bool guide_next_hint(Text *out, Style style, const Workspace *workspace, const Lab *lab,
                     Diag *diag);
// The first `count` hints, without a workspace.
bool guide_hints(Text *out, Style style, const Lab *lab, Dialect dialect, size_t count, Diag *diag);
// The labs by chapter, with a mark at `marked`. Returns the number of the line that has the mark.
// `workspace` may be NULL.
size_t guide_list(Text *out, Style style, const Pack *pack, const Workspace *workspace,
                  const Lab *marked);
// One line, without its newline.
void guide_progress_bar(Text *out, Style style, const Workspace *workspace);
