// The class's kept code comes in, and the class page's section on submissions that are alike goes
// out. Its size has a bound, however large the class.
#pragma once
#include "tool/grade/likeness.h"

// `labs` is that member of grades.json, and `folder` is the grading's.
void class_page_add_alike(Text *out, const Authors *authors, const json_t *labs, const Pack *pack,
                          const char *folder);
