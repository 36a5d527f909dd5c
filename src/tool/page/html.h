// What every page shares: its frame, its styles, and the way that users' text goes in.
#pragma once
#include "base/text.h"
#include "channel/json.h"

// Appends text so that it stays text in an element or a quoted attribute, of HTML or SVG. A byte
// that is not UTF-8 is read as Latin-1.
void html_escape(Text *out, const char *text, size_t length);
// Appends the markup `before`, the escaped `text` (which may be NULL), and the markup `after`.
void html_wrap(Text *out, const char *before, const char *text, const char *after);
// Appends compact JSON that is safe inside a <script>.
void html_json(Text *out, const json_t *value);

// Appends all that comes before the body's content: page/base.css, then `styles`, and a policy
// under which the browser fetches nothing.
void html_begin(Text *out, const char *title, const char *styles);
