// warplab pack verify: proves labs side by side, and reports them in order.
#include "tool/cli/pack_verify.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "channel/terminal.h"
#include "tool/cli/course.h"
#include "tool/course/crew.h"
#include "tool/course/verify.h"

static const Option option_points = {.name = "--points",
                                     .help = "grade each file, and show what it would earn"};
static const Option option_record = {
    .name = "--record", .help = "write the expected outputs that are missing, from the reference"};
static const Option option_jobs = {.name = "--jobs",
                                   .kind = OPTION_NUMBER,
                                   .value = "N",
                                   .help = "files to judge at once (default: one per core)",
                                   .least = 1,
                                   .most = 1024};

typedef struct {
  const Lab *lab;
  Problems problems; // found before anything ran
  Proof *proofs;
  Arena *arenas; // one for each proof
  size_t count, taken, done;
} VerifyJob;

typedef struct {
  const CommandLine *line;
  Attempt model;
  VerifyJob *jobs;
  size_t count;
  pthread_mutex_t lock; // of what follows, and of each job's counts
  pthread_cond_t progress;
  Arena *arena;
  size_t reported, errors, warnings, files;
  json_t *labs, *problems;
} Verification;

static const char *shortened(Arena *arena, const char *text) {
  const char *here = path_resolve(arena, ".");
  return here && here[1] ? text_replace(arena, text, arena_format(arena, "%s/", here), "") : text;
}

static void report_problems(Verification *all, const Lab *lab, const Problems *problems,
                            Text *out) {
  for (const Problem *one = problems->items; one && one < problems->items + problems->count;
       one++) {
    const char *severity = one->is_warning ? "warning" : "error";
    ++*(one->is_warning ? &all->warnings : &all->errors);
    json_array_append_new(all->problems,
                          json_pack("{so ss so si so}", "lab", json_text(lab ? lab->name : NULL),
                                    "severity", severity, "file", json_text(one->file), "line",
                                    one->line, "message", json_text(one->message)));
    if (one->file) text_format(out, "%s", shortened(all->arena, one->file));
    if (one->line) text_format(out, ":%d", one->line);
    if (one->file) text_format(out, ": ");
    style_format(out, style_of(stdout), one->is_warning ? INK_BOLD : INK_RED, "%s: ", severity);
    char *rest = arena_format(all->arena, "%s", shortened(all->arena, one->message));
    for (const char *indent = ""; rest && *rest; indent = "    ") {
      const char *line = strsep(&rest, "\n");
      text_format(out, "%s", indent);
      terminal_append(out, line, strlen(line));
      text_format(out, "\n");
    }
  }
}

static void print(const Verification *all, Text *text) {
  if (options_json_takes_output(all->line))
    text_free(text);
  else
    course_print(text);
}

static json_t *report_proof(Verification *all, const Proof *proof, Text *out) {
  static const char *const roles[] = {[ROLE_REFERENCE] = "reference",
                                      [ROLE_SOLUTION] = "solution",
                                      [ROLE_RESEEDED] = "reseeded",
                                      [ROLE_STARTER] = "starter",
                                      [ROLE_WRONG] = "wrong"};
  const Verdict *verdict = &proof->verdict;
  size_t errors = all->errors;
  all->files += proof->is_judged && proof->role != ROLE_RESEEDED;
  if (proof->is_judged && verdict->is_graded && proof->role != ROLE_RESEEDED)
    text_format(out, "  %-34s %g of %g points\n", proof->name, verdict->points, proof->lab->points);
  if (proof->skipped) text_format(out, "  %s was left out: %s\n", proof->name, proof->skipped);
  for (size_t i = 0; i < verdict->recorded.count; i++)
    text_format(out, "  wrote %s\n", verdict->recorded.items[i]);
  report_problems(all, proof->lab, &proof->problems, out);
  return json_pack("{so ss so sb so}", "file", json_text(proof->name), "role", roles[proof->role],
                   "expected", json_text(proof->expected), "verified",
                   proof->is_judged && errors == all->errors, "verdict",
                   proof->is_judged ? verdict_json(verdict) : json_null());
}

static void report(Verification *all, VerifyJob *job) {
  Text details = {0}, text = {0};
  size_t errors = all->errors, wrong = 0, right = job->lab->solutions.count;
  json_t *files = json_array();
  report_problems(all, job->lab, &job->problems, &details);
  for (size_t i = 0; i < job->count; i++) {
    wrong += job->proofs[i].role == ROLE_WRONG;
    right -= job->proofs[i].skipped != NULL;
    json_array_append_new(files, report_proof(all, &job->proofs[i], &details));
    arena_free(&job->arenas[i]);
  }
  bool is_sound = errors == all->errors;
  json_array_append_new(all->labs, json_pack("{ss sb sf so}", "name", job->lab->name, "verified",
                                             is_sound, "points", job->lab->points, "files", files));
  text_format(&text, "%-23s ", job->lab->name);
  style_format(&text, style_of(stdout), is_sound ? INK_GREEN : INK_RED, is_sound ? "ok" : "FAILED");
  if (is_sound)
    text_format(&text, "  %zu solution%s; the starter and %zu wrong fail", right,
                right == 1 ? " passes" : "s pass", wrong);
  text_format(&text, "\n%s", text_string(&details));
  text_free(&details);
  print(all, &text);
}

// A lab's first proof goes alone: it builds what the others share, and may find the lab broken.
static VerifyJob *next_job(Verification *all, bool *is_over) {
  *is_over = true;
  for (VerifyJob *job = all->jobs; job < all->jobs + all->count && !process_interrupt(); job++) {
    if (job->taken == job->count) continue;
    *is_over = false;
    if (!job->taken || job->done) return job;
  }
  return NULL;
}

static void finish(Verification *all, VerifyJob *job, const Proof *proof) {
  job->done++;
  bool has_failed = proof->role == ROLE_REFERENCE && proof->verdict.status != STATUS_OK;
  if (proof == job->proofs && (!proof->is_judged || has_failed)) job->count = 1;
  while (all->reported < all->count && !process_interrupt() &&
         all->jobs[all->reported].done == all->jobs[all->reported].count)
    report(all, &all->jobs[all->reported++]);
  pthread_cond_broadcast(&all->progress);
}

static void *work(void *argument) {
  Verification *all = argument;
  pthread_mutex_lock(&all->lock);
  for (bool is_over = false; !is_over;) {
    VerifyJob *job = next_job(all, &is_over);
    if (!job && !is_over) pthread_cond_wait(&all->progress, &all->lock);
    if (!job) continue;
    size_t index = job->taken++;
    pthread_mutex_unlock(&all->lock);
    verify_prove(&job->arenas[index], &all->model, &job->proofs[index]);
    pthread_mutex_lock(&all->lock);
    finish(all, job, &job->proofs[index]);
  }
  pthread_mutex_unlock(&all->lock);
  return NULL;
}

// The pack that holds this folder, or NULL.
static const char *pack_around(Arena *arena, const char *folder) {
  for (folder = path_resolve(arena, folder); folder; folder = path_folder(arena, folder)) {
    if (file_exists(pack_path(arena, folder, "pack.ini"))) return folder;
    if (!folder[1]) break;
  }
  return NULL;
}

// The labs that are named, or else those in or around the folder.
static int plan_jobs(Verification *all, const Pack *pack, const char *folder,
                     const char *const *names) {
  Diag diag;
  for (const char *const *name = names; name && *name; name++)
    if (!pack_find(all->arena, pack, *name, &diag))
      return cli_fail(STATUS_USAGE, "%s", diag.message);
  all->jobs = ARENA_NEW(all->arena, VerifyJob, pack->lab_count);
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++) {
    bool is_wanted = !(names && *names) &&
                     (path_is_inside(lab->folder, folder) || path_is_inside(folder, lab->folder));
    for (const char *const *name = names; name && *name; name++)
      is_wanted |= !strcmp(*name, lab->name);
    if (!is_wanted) continue;
    VerifyJob *job = &all->jobs[all->count++];
    job->lab = lab;
    job->proofs = verify_plan(all->arena, lab, &job->count, &job->problems);
    job->arenas = ARENA_NEW(all->arena, Arena, job->count);
  }
  return all->count ? STATUS_OK : cli_fail(STATUS_USAGE, "%s has none of the pack's labs", folder);
}

// A missing compiler is no mistake in the pack.
static int find_tools(Verification *all) {
  Build probe = attempt_build_probe(all->arena, &all->model);
  build_release(&probe);
  fputs(probe.messages, stderr);
  return probe.status ? STATUS_UNSUPPORTED : STATUS_OK;
}

static int verify_pack(Verification *all, const char *root, const char *folder,
                       const char *const *names) {
  Diag diag;
  Problems problems = {0};
  const Pack *pack = pack_load(all->arena, root, &diag);
  if (pack)
    verify_layout(all->arena, pack, &problems);
  else
    verify_add_failure(all->arena, &problems, &diag);
  Text text = {0};
  report_problems(all, NULL, &problems, &text);
  print(all, &text);
  if (!pack) return STATUS_OK;
  int status = plan_jobs(all, pack, folder, names);
  if (!status) status = find_tools(all);
  if (!status) crew_run(option_number(all->line, &option_jobs, process_core_count()), work, all);
  return process_interrupt() ? STATUS_SIGNAL + process_interrupt() : status;
}

static int conclude(Verification *all, const char *root) {
  Text text = {0};
  text_format(&text, "\n%zu lab%s, %zu file%s judged: %zu error%s, %zu warning%s.\n", all->count,
              all->count == 1 ? "" : "s", all->files, all->files == 1 ? "" : "s", all->errors,
              all->errors == 1 ? "" : "s", all->warnings, all->warnings == 1 ? "" : "s");
  print(all, &text);
  return options_write_json(all->line,
                            json_pack("{si so sb sO sO}", "format", 1, "pack", json_text(root),
                                      "verified", !all->errors, "labs", all->labs, "problems",
                                      all->problems),
                            all->errors ? STATUS_FAILED : STATUS_OK);
}

int pack_verify_labs(Arena *arena, const CommandLine *line, const char *root, const char *folder,
                     const char *const *names) {
  Verification all = {.line = line,
                      .model = {.dialect = course_dialect(line, DIALECT_CUDA),
                                .build = {.gpu = options_gpu(line), .check = true},
                                .seed = option_number(line, &option_seed, ATTEMPT_DEFAULT_SEED),
                                .timeout_seconds = option_seconds(line, &option_timeout, 0),
                                .is_graded = option_given(line, &option_points),
                                .writes_expected = option_given(line, &option_record)},
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .progress = PTHREAD_COND_INITIALIZER,
                      .arena = arena,
                      .labs = json_array(),
                      .problems = json_array()};
  process_catch_interrupts();
  int status = options_device(line, &all.model.build.device);
  if (!status) status = verify_pack(&all, root, folder, names);
  if (!status) status = conclude(&all, root);
  json_decref(all.labs);
  json_decref(all.problems);
  return status;
}

static int verify(Arena *arena, const CommandLine *line) {
  const char *const *names = line->operands.items, *named = option_value(line, &option_pack);
  if (!named && names) named = *names++;
  const char *folder = path_resolve(arena, named ? named : "."),
             *root = folder ? pack_around(arena, folder) : NULL;
  if (named && !root) return cli_fail(STATUS_USAGE, "%s is no pack: it has no pack.ini", named);
  if (!root) {
    root = folder = pack_builtin_folder(arena);
    fputs("warplab: this folder is in no pack, so these are the built-in labs\n", stderr);
  }
  if (option_given(line, &option_record) &&
      (option_given(line, &option_seed) || option_is(line, &option_dialect, "hip")))
    return cli_fail(STATUS_USAGE, "--record goes with neither --seed nor --dialect hip");
  int status = options_check_outputs(arena, line);
  return status ? status : pack_verify_labs(arena, line, root, folder, names);
}

const Command command_pack_verify = {
    .name = "pack verify",
    .operands = "[PACK [LAB...]]",
    .summary = "Prove that solutions pass, and that starters and wrong solutions fail",
    .details =
        "PACK is a pack's folder, or that of one chapter or lab; by default, the current one.",
    .most_operands = ANY_NUMBER,
    .options = OPTIONS(&option_points, &option_record, &option_jobs, &option_gpu, &option_device,
                       &option_dialect, &option_pack, &option_seed, &option_timeout, &option_json),
    .run = verify};
