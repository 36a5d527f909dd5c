#include "tool/course/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tool/course/handout.h"
#include "tool/course/needs.h"
#include "tool/course/tree.h"

enum { WORK_MARGIN = 4 };

static void add_problem(Arena *arena, Problems *problems, Problem problem) {
  Problem *items = ARENA_NEW(arena, Problem, problems->count + 1);
  for (size_t i = 0; i < problems->count; i++) items[i] = problems->items[i];
  items[problems->count++] = problem;
  problems->items = items;
}

static Problem problem_of(Arena *arena, const char *message) {
  const char *end = strstr(message, ": ");
  if (*message != '/' || !end) return (Problem){.message = arena_format(arena, "%s", message)};
  char *file = arena_string(arena, message, (size_t)(end - message)), *colon = strrchr(file, ':');
  int line = 0;
  // A compiler gives a column after the line.
  for (; colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")];
       colon = strrchr(file, ':')) {
    line = (int)strtol(colon + 1, NULL, 10);
    *colon = '\0';
  }
  return (Problem){file, line, arena_format(arena, "%s", end + 2), false};
}

void verify_add_failure(Arena *arena, Problems *problems, const Diag *diag) {
  add_problem(arena, problems, problem_of(arena, diag->message));
}

static void add(Arena *arena, Problems *problems, const char *file, const char *message) {
  add_problem(arena, problems, (Problem){.file = file, .message = message});
}

static bool is_lab(Arena *arena, const char *folder) {
  return file_exists(pack_path(arena, folder, "lab.ini"));
}

void verify_layout(Arena *arena, const Pack *pack, Problems *problems) {
  for (const char **chapter = folder_list(arena, pack->folder, NULL); chapter && *chapter;
       chapter++) {
    const char *folder = path_join(arena, pack->folder, *chapter);
    if (**chapter == '.' || !strcmp(*chapter, "templates")) continue;
    if (is_lab(arena, folder))
      add(arena, problems, folder, "this lab is in no chapter: move it to one, such as 1_labs/");
    for (const char **name = folder_list(arena, folder, NULL); name && *name; name++) {
      const char *lab = path_join(arena, folder, *name);
      if (!is_lab(arena, lab)) continue;
      if (!pack_after_number(*chapter))
        add(arena, problems, lab,
            "this lab is left out: its chapter needs a number, as 1_labs has");
      else if (!pack_after_number(*name))
        add(arena, problems, lab,
            "this lab is left out: its folder needs a number, as 02_name has");
    }
  }
}

// The text after "WRONG:" in the comment that opens the file, or NULL.
static const char *wrong_reason(Arena *arena, const char *path) {
  Diag not_text;
  const char *text = pack_read_text(arena, path, &not_text);
  if (!text) return NULL;
  text += strspn(text, "/# \t");
  if (!text_starts_with(text, "WRONG:")) return NULL;
  text += strlen("WRONG:");
  text = pack_trim(arena, text, strchrnul(text, '\n'));
  return *text ? text : NULL;
}

static Proof plan_wrong(Arena *arena, const Lab *lab, const char *name) {
  const char *path = path_join(arena, lab->folder, name);
  Proof proof = {.lab = lab, .role = ROLE_WRONG, .name = name, .origin = {.file = path, .line = 1}};
  Strings inside = {0};
  Diag too_large;
  if (lab->is_folder)
    tree_list(arena, path, &inside, &too_large);
  else
    proof.expected = wrong_reason(arena, path);
  for (size_t i = 0; i < inside.count && !proof.expected; i++) {
    proof.origin.file = path_join(arena, path, inside.items[i]);
    proof.expected = wrong_reason(arena, proof.origin.file);
  }
  return proof;
}

// Those of solutions/ or wrong/, after naming the ones that are passed over.
static Strings list_answers(Arena *arena, const Lab *lab, const char *folder, Problems *problems) {
  Strings names = {0};
  const char **entry = folder_list(arena, path_join(arena, lab->folder, folder), NULL);
  for (; entry && *entry; entry++) {
    const char *name = path_join(arena, folder, *entry),
               *path = path_join(arena, lab->folder, name);
    if (pack_is_answer(lab, path))
      strings_add(arena, &names, name);
    else if (**entry != '.' &&
             (lab->is_folder ? build_accepts(path) : pack_has_extension(path, ".cpp")))
      add(arena, problems, path,
          lab->is_folder ? "this is left out: with `kind = make`, put it in a folder of its own"
                         : "this is left out: it must be a .cu file");
  }
  return names;
}

static void check_files(Arena *arena, const Lab *lab, Problems *problems) {
  Diag diag;
  Files shipped = {0};
  if (!handout_list_lab(arena, lab, &shipped, &diag)) verify_add_failure(arena, problems, &diag);
  for (const char *const *name = STRINGS("lesson.md", "hints.md", "afterwards.md"); *name; name++) {
    const char *path = pack_path(arena, lab->folder, *name);
    if (file_exists(path) && !pack_read_text(arena, path, &diag))
      verify_add_failure(arena, problems, &diag);
  }
  Strings solutions = list_answers(arena, lab, "solutions", problems);
  for (size_t i = 0; i < solutions.count; i++)
    if (!pack_after_number(path_name(solutions.items[i])))
      add(arena, problems, path_join(arena, lab->folder, solutions.items[i]),
          "this solution is left out: its name needs a number, as 1_name has");
  if (!solutions.count)
    add(arena, problems, lab->folder,
        arena_format(arena, "the lab has no reference, such as solutions/1_name%s",
                     lab->is_folder ? "/" : ".cu"));
}

Proof *verify_plan(Arena *arena, const Lab *lab, size_t *count, Problems *problems) {
  check_files(arena, lab, problems);
  Strings wrong = list_answers(arena, lab, "wrong", problems);
  Proof *proofs = ARENA_NEW(arena, Proof, lab->solutions.count + wrong.count + 2), *next = proofs;
  for (size_t i = 0; i < lab->solutions.count; i++)
    *next++ = (Proof){
        .lab = lab, .role = i ? ROLE_SOLUTION : ROLE_REFERENCE, .name = lab->solutions.items[i]};
  if (lab->solutions.count)
    *next++ = (Proof){.lab = lab, .role = ROLE_RESEEDED, .name = lab->solutions.items[0]};
  *next++ = (Proof){.lab = lab,
                    .role = ROLE_STARTER,
                    .name = lab->starter,
                    .expected = lab->starter_fails,
                    .origin = {.file = pack_path(arena, lab->folder, "lab.ini"),
                               .line = lab->starter_fails_line}};
  for (size_t i = 0; i < wrong.count; i++) *next++ = plan_wrong(arena, lab, wrong.items[i]);
  *count = (size_t)(next - proofs);
  return proofs;
}

static void complain(Arena *arena, Proof *proof, Problem place, const char *message) {
  if (!place.file) place.file = pack_path(arena, proof->lab->folder, proof->name);
  place.message = message;
  add_problem(arena, &proof->problems, place);
}

// All that a learner would be told.
static const char *explanation(Arena *arena, const Verdict *verdict) {
  const char *text = verdict_reason(arena, verdict);
  if (verdict->help) text = arena_format(arena, "%s\nhelp: %s", text, verdict->help);
  return text;
}

static Problem place_of_finding(Arena *arena, const Verdict *verdict) {
  SourceLoc where =
      verdict->findings.count ? finding_place(verdict->findings.items) : (SourceLoc){0};
  if (!where.file) return (Problem){0};
  return (Problem){.file = path_absolute(arena, where.file), .line = (int)where.line};
}

// The first line of a compiler's messages that is an error at a place.
static Problem place_of_error(Arena *arena, const char *messages) {
  for (char *rest = arena_format(arena, "%s", messages); rest;) {
    const char *line = strsep(&rest, "\n");
    Problem place = problem_of(arena, line);
    if (place.line && strstr(place.message, "error")) return place;
  }
  return (Problem){0};
}

static bool was_built(const Verdict *verdict) {
  return !verdict->compiler || verdict->status != STATUS_FAILED || verdict->case_name ||
         (strcmp(verdict->mistake, "no-build") != 0 &&
          strcmp(verdict->mistake, "unsupported") != 0);
}

static void complain_of_lab(Arena *arena, Proof *proof) {
  const Lab *lab = proof->lab;
  const char *reason = proof->verdict.reason;
  Problem place = place_of_error(arena, reason);
  if (place.line) {
    complain(arena, proof, place, arena_format(arena, "the lab does not compile:\n%s", reason));
    return;
  }
  place = problem_of(arena, reason);
  if (!place.file)
    place.file = pack_path(arena, lab->folder, lab->kind == LAB_FUNCTION ? "check.cpp" : "lab.ini");
  complain(arena, proof, place, place.message);
}

static void expect_pass(Arena *arena, Proof *proof, const Attempt *attempt) {
  const Verdict *verdict = &proof->verdict;
  if (proof->role == ROLE_RESEEDED && verdict->mistake && !strcmp(verdict->mistake, "work-limit")) {
    complain(arena, proof,
             (Problem){pack_path(arena, proof->lab->folder, "lab.ini"), .is_warning = true},
             arena_format(arena,
                          "the reference needs more than 1/%d of the `work_limit` of %g, which "
                          "leaves little room for a slower solution",
                          WORK_MARGIN, (double)proof->lab->work_limit));
  } else if (verdict->status != STATUS_OK) {
    complain(arena, proof, place_of_finding(arena, verdict),
             arena_format(arena, "%s should pass, but with seed %" PRIu64 " it fails: %s",
                          proof->name, attempt->seed, explanation(arena, verdict)));
  } else if (proof->role != ROLE_RESEEDED && verdict->findings.count) {
    const Finding *finding = verdict->findings.items;
    Problem place = place_of_finding(arena, verdict);
    place.is_warning = true;
    complain(arena, proof, place,
             arena_format(arena, "%s passes, but with warning[%s]: %s", proof->name,
                          finding_kinds[finding->kind].name, finding->message));
  }
}

static bool fails_as_expected(Arena *arena, const Proof *proof) {
  return proof->expected && strstr(pack_straighten(arena, explanation(arena, &proof->verdict)),
                                   pack_straighten(arena, proof->expected));
}

static void expect_failure(Arena *arena, Proof *proof) {
  const Verdict *verdict = &proof->verdict;
  const char *why = explanation(arena, verdict);
  if (verdict->status == STATUS_OK)
    complain(arena, proof, (Problem){0},
             arena_format(arena, "%s should fail, but it passes", proof->name));
  else if (proof->role == ROLE_WRONG && !proof->expected)
    complain(
        arena, proof, proof->origin,
        arena_format(arena, "the first line must be `// WRONG: text`, with text from: %s", why));
  else if (proof->expected && !fails_as_expected(arena, proof))
    complain(arena, proof, proof->origin,
             arena_format(arena, "%s should fail with \"%s\", but it fails with: %s", proof->name,
                          proof->expected, why));
  else if (proof->role == ROLE_STARTER && verdict->points > 0)
    complain(arena, proof, (Problem){.is_warning = true},
             arena_format(arena, "the starter as it is earns %g of %g points", verdict->points,
                          proof->lab->points));
}

static void check_public_part(Arena *arena, Proof *proof, const Attempt *attempt) {
  if (proof->lab->kind != LAB_FUNCTION || !attempt_has_hidden_lines(arena, attempt)) return;
  Build judge = attempt_build_public_judge(arena, attempt);
  if (judge.status == STATUS_NO_BUILD)
    complain(arena, proof, (Problem){.file = pack_path(arena, proof->lab->folder, "check.cpp")},
             arena_format(arena, "without its hidden lines, the lab does not compile:\n%s",
                          judge.messages));
  build_release(&judge);
}

void verify_prove(Arena *arena, const Attempt *model, Proof *proof) {
  Attempt attempt = *model;
  Lab *lab = arena_copy(arena, proof->lab, sizeof *lab);
  attempt.lab = lab;
  attempt.writes_expected &= proof->role == ROLE_REFERENCE;
  if (proof->role == ROLE_RESEEDED) {
    attempt.seed++;
    lab->work_limit = lab->work_limit / WORK_MARGIN + 1;
  }
  Diag diag;
  if (!attempt_use_pack_file(arena, &attempt, proof->name, &diag)) {
    verify_add_failure(arena, &proof->problems, &diag);
    return;
  }
  Needs needs;
  Card card = card_of_device(attempt_device(arena, &attempt));
  if (proof->role == ROLE_SOLUTION && needs_read(arena, attempt.file, &needs, &diag) &&
      (proof->skipped = needs_unmet(arena, &needs, &card)))
    return;
  if (proof->expected)
    proof->expected = translate_text(arena, lab, attempt.dialect, proof->expected);
  const Verdict *verdict = &proof->verdict;
  proof->verdict = verdict_reach(arena, &attempt);
  proof->is_judged = verdict_was_reached(verdict);
  bool must_fail = proof->role == ROLE_STARTER || proof->role == ROLE_WRONG;
  if (!proof->is_judged)
    complain_of_lab(arena, proof);
  else if (!was_built(verdict) && !fails_as_expected(arena, proof))
    complain(arena, proof, place_of_error(arena, verdict->compiler),
             arena_format(arena, "%s does not build:\n%s", proof->name, verdict->compiler));
  else if (must_fail)
    expect_failure(arena, proof);
  else
    expect_pass(arena, proof, &attempt);
  if (proof->role == ROLE_REFERENCE && proof->is_judged) check_public_part(arena, proof, &attempt);
}
