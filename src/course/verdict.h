// An attempt comes in, and its verdict goes out: as data, as text and as JSON.
//
// The lab's program runs and records its outputs. The verdict then comes from the judge, a second
// process without the learner's code, and from the virtual GPU's findings.
#pragma once
#include "course/attempt.h"
#include "course/style.h"
#include "report/json.h"

typedef struct {
  const Lab *lab;
  // STATUS_OK if it passed, and STATUS_FAILED whatever the learner's code did. With any other, such
  // as STATUS_UNSUPPORTED for a missing tool, it was not judged.
  int status;
  const char *case_name; // of the smallest case that fails, or NULL
  const char *reason;    // NULL if it passed, or if the findings are the only reason
  const char *help;      // the likely cause, or NULL
  Strings details;       // such as the first wrong elements
  Strings notes;
  const char *compiler; // its errors or warnings, or NULL
  const char *printed;  // by the case that failed, or NULL
  json_t *findings;     // an array, owned; refusals and where a kernel was stopped are among them
  bool is_by_outputs_alone; // on a card, where the virtual GPU could not run as well
  size_t cases;             // how many passed, if all did
} Verdict;

static inline bool verdict_was_reached(const Verdict *verdict) {
  return verdict->status == STATUS_OK || verdict->status == STATUS_FAILED;
}

// Prints nothing. Safe beside other threads that do the same.
Verdict verdict_reach(Arena *arena, const Attempt *attempt);
void verdict_free(Verdict *verdict);

// The failing case and each error finding, in one line; "" if it passed.
const char *verdict_reason(Arena *arena, const Verdict *verdict);
void verdict_render(Text *out, Style style, const Verdict *verdict);
// One line, for a list of many labs.
void verdict_render_line(Text *out, Style style, const Verdict *verdict);
json_t *verdict_json(const Verdict *verdict);
