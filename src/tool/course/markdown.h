// Lessons and hints come in as Markdown, and go out as text for a terminal.
#pragma once
#include "tool/course/style.h"

void markdown_render(Text *out, Style style, const char *markdown);
