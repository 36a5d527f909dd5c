// An attempt comes in, and its verdict goes out: as data, as text and as JSON.
//
// The learner's program only gives outputs. The verdict is reached outside its process, from those
// and from the virtual GPU's findings.
#pragma once
#include "channel/json.h"
#include "tool/course/attempt.h"
#include "tool/course/style.h"

// Cases that earn their points together.
typedef struct {
  const char *name;
  double points, possible;
  bool passed;
  const char *reason;  // in one line; "" if it passed
  const char *help;    // the likely cause, or NULL
  const char *mistake; // as a Verdict's
} GroupResult;

typedef struct {
  const Lab *lab;
  // STATUS_OK if it passed, and STATUS_FAILED whatever the learner's code did. With any other, such
  // as STATUS_UNSUPPORTED for a missing tool, it was not judged.
  int status;
  const char *case_name; // of the smallest case that fails, or NULL
  const char *case_group;
  const char *reason; // NULL if it passed, or if the findings are the only reason
  const char *help;   // the likely cause, or NULL
  Strings details;    // such as the first wrong elements
  Strings notes;
  Strings recorded;         // the expected outputs that the attempt wrote
  const char *compiler;     // its errors or warnings, or NULL
  const char *printed;      // by the case that failed, or NULL
  Findings findings;        // refusals and where a kernel was stopped are among them
  bool is_by_outputs_alone; // on a card, where the virtual GPU could not run as well
  size_t cases;             // how many passed, if all did
  bool is_graded;           // as the attempt was; else it has no points and no groups
  double points;            // of `lab->points`, in hundredths; all of them only if it passed
  GroupResult *groups;      // none if no case was run, as when the file does not compile
  size_t group_count;
  // The kind of the first mistake, as a key that stays the same between versions: "no-build",
  // "wrong-output", or a finding's kind such as "race". NULL unless the status is STATUS_FAILED.
  const char *mistake;
} Verdict;

static inline bool verdict_was_reached(const Verdict *verdict) {
  return verdict->status == STATUS_OK || verdict->status == STATUS_FAILED;
}

// Whether one of its findings is a mistake, and not a warning or the place where it was stopped.
bool verdict_counts_finding(const Finding *finding);

// All that it points to is in `arena`. Prints nothing. Safe beside other threads that do the same.
Verdict verdict_reach(Arena *arena, const Attempt *attempt);

// The failing case and each error finding, in one line; "" if it passed.
const char *verdict_reason(Arena *arena, const Verdict *verdict);
// A few words for a `mistake` key, as "The file does not compile".
const char *verdict_mistake_title(const char *mistake);
void verdict_render(Text *out, Style style, const Verdict *verdict);
// One line, for a list of many labs.
void verdict_render_line(Text *out, Style style, const Verdict *verdict);
json_t *verdict_json(const Verdict *verdict);
