// The files of a merge come in as drafts, and replace the folder's old ones once all are whole.
#pragma once
#include "tool/grade/draft.h"
#include "tool/grade/gradebook.h"

// In the order in which they are put in place. The ledger follows grades.csv at once, since an edit
// is a difference between the two.
typedef enum {
  OUTPUT_SHEET,
  OUTPUT_LEDGER,
  OUTPUT_IMPORT,
  OUTPUT_FEEDBACK,
  OUTPUT_JSON,
  OUTPUT_JUNIT,
  OUTPUT_CLASS_PAGE,
  OUTPUTS
} Output;

// A zeroed draft is a file that this merge does not write.
typedef struct {
  Draft drafts[OUTPUTS];
  json_t *ledger; // the next
  Map pages;      // the names of those that were written
} Publication;

Draft *publish_open(Arena *arena, Publication *publication, const char *out, Output output);
// Copies to earlier/ what the instructor has changed, and says so. Call it before the warnings are
// written.
bool publish_spare(Arena *arena, const Gradebook *book, Strings *warnings, Diag *diag);
bool publish_all(Arena *arena, Publication *publication, const Gradebook *book, Diag *diag);
void publish_free(Publication *publication);
