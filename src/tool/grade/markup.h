// What the class's page and a student's have in common.
#pragma once
#include "tool/grade/result.h"

// The class of page/grade.css that colours a result or a group of cases.
const char *tone_of(const json_t *result);
// As html_wrap, with what is between backquotes as code. Appends nothing if there is no text.
void prose_wrap(Text *out, const char *before, const char *text, const char *after);
