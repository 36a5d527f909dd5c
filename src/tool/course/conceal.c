// A verdict that a student will read comes in, and goes out without the seed, and with nothing of a
// hidden case but the kind of mistake and its line.
#include <ctype.h>

#include "base/file.h"
#include "tool/course/trial.h"

// A shorter one is no secret, and would turn up in other numbers.
enum { LEAST_SECRET_DIGITS = 6 };

static const char *without_seed(const Trial *trial, const char *text) {
  if (!text || strlen(trial->seed) < LEAST_SECRET_DIGITS) return text;
  return text_replace(trial->arena, text, trial->seed, "(the seed)");
}

// As ", at scan.cu:12", for the first error in the student's own code.
static const char *place_of_error(const Trial *trial, const Verdict *verdict) {
  VEC_FOR_EACH (finding, &verdict->findings) {
    SourceLoc where = finding_place(finding);
    if (verdict_counts_finding(finding) && where.file && file_exists(where.file))
      return arena_format(trial->arena, ", at %s:%u", path_name(where.file), where.line);
  }
  return "";
}

static void conceal_case(const Trial *trial, Verdict *verdict) {
  char *reason = arena_format(trial->arena, "%s%s", verdict_mistake_title(verdict->mistake),
                              place_of_error(trial, verdict));
  *reason = (char)tolower((unsigned char)*reason);
  verdict->reason = reason;
  verdict->case_name = "a hidden case";
  verdict->help = "its sizes and values are kept back. Try your code on other sizes and inputs, "
                  "such as the smallest, odd ones and large ones";
  verdict->details = (Strings){0};
  verdict->printed = NULL;
  verdict->findings.count = 0;
}

// Nothing tells which case a warning or a note came from. `warplab check` shows those of the
// others.
static void drop_remarks(Verdict *verdict) {
  size_t kept = 0;
  VEC_FOR_EACH (finding, &verdict->findings)
    if (finding_severity(finding) == SEVERITY_ERROR) verdict->findings.items[kept++] = *finding;
  verdict->findings.count = kept;
  if (!verdict->is_by_outputs_alone) verdict->notes = (Strings){0};
}

void trial_conceal(Trial *trial, const Method *method, Verdict *verdict) {
  if (!verdict_was_reached(verdict)) return;
  if (method->hides(trial, NULL)) {
    drop_remarks(verdict);
    if (method->has_one_process) verdict->printed = NULL;
    if (verdict->status == STATUS_FAILED && method->hides(trial, verdict->case_name))
      conceal_case(trial, verdict);
  }
  verdict->printed = without_seed(trial, verdict->printed);
  verdict->reason = without_seed(trial, verdict->reason);
}
