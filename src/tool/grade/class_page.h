// The class's records come in one at a time, and the instructor's page goes out.
#pragma once
#include "tool/grade/likeness.h"
#include "tool/grade/rules.h"

// A zeroed one is empty.
typedef struct {
  Text rows;
  VEC(double) totals;
  json_t *passes; // by lab and group of cases
  Authors authors;
} ClassPage;

void class_page_add(ClassPage *page, const json_t *record);
// `summary` is grades.json without its "students", and `folder` is the grading's. Frees the page.
void class_page_render(Text *out, ClassPage *page, const json_t *summary, const Rules *rules,
                       const char *folder);
