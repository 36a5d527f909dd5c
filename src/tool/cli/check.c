// warplab check: judges labs side by side, reports them in order, and remembers which are done.
#include <pthread.h>
#include <stdio.h>

#include "tool/cli/course.h"
#include "tool/course/crew.h"
#include "tool/course/guide.h"
#include "tool/course/progress.h"
#include "tool/course/verdict.h"

static const Option option_all = {.name = "--all", .help = "check every lab"};
static const Option option_points = {.name = "--points",
                                     .help = "try every group of cases, and show the points"};

typedef struct {
  Attempt attempt;
  Arena arena;
  Verdict verdict;
  bool is_judged;
} CheckJob;

typedef struct {
  const CommandLine *line;
  const Workspace *progress; // NULL unless these are the learner's own files
  CheckJob *jobs;
  size_t count;
  pthread_mutex_t lock; // of what follows
  size_t taken, reported;
} Checks;

static void report(const Checks *checks, const CheckJob *job) {
  const Verdict *verdict = &job->verdict;
  Diag diag;
  if (verdict->status >= STATUS_SIGNAL) return;
  if (checks->progress && verdict_was_reached(verdict) &&
      !progress_set_done(checks->progress, verdict->lab, verdict->status == STATUS_OK, &diag))
    cli_fail(STATUS_FAILED, "your progress was not saved: %s", diag.message);
  bool is_quiet = options_json_takes_output(checks->line);
  if (is_quiet && verdict_was_reached(verdict)) return;
  FILE *stream = verdict_was_reached(verdict) ? stdout : stderr;
  Text text = {0};
  (checks->count > 1 ? verdict_render_line : verdict_render)(&text, style_of(stream), verdict);
  if (checks->count == 1 && verdict->status == STATUS_OK)
    guide_afterwards(&text, style_of(stream), verdict->lab, job->attempt.dialect);
  fputs(text_string(&text), stream);
  fflush(stream);
  text_free(&text);
}

static void *work(void *argument) {
  Checks *checks = argument;
  pthread_mutex_lock(&checks->lock);
  while (checks->taken < checks->count && !process_interrupt()) {
    CheckJob *job = &checks->jobs[checks->taken++];
    pthread_mutex_unlock(&checks->lock);
    job->verdict = verdict_reach(&job->arena, &job->attempt);
    pthread_mutex_lock(&checks->lock);
    job->is_judged = true;
    while (checks->reported < checks->count && checks->jobs[checks->reported].is_judged)
      report(checks, &checks->jobs[checks->reported++]);
  }
  pthread_mutex_unlock(&checks->lock);
  return NULL;
}

static void print_next_step(Arena *arena, const Course *course, const Verdict *verdict) {
  Text text = {0};
  const Lab *next = progress_next(course->workspace, verdict->lab);
  const char *name = verdict->lab->name;
  if (verdict->status != STATUS_OK)
    text_format(&text, "\nEdit %s.\nStuck? `warplab lesson %s`, then `warplab hint %s`.\n",
                course_file(arena, course, verdict->lab), name, name);
  else if (next)
    text_format(&text, "\nCompare yours with `warplab solution %s`. Next: `warplab lesson %s`.\n",
                name, next->name);
  else
    text_format(&text, "\nEvery lab is done.\n");
  course_print(&text);
}

static void print_summary(Arena *arena, const Course *course, const Checks *checks) {
  size_t passed = 0;
  for (size_t i = 0; i < checks->count; i++) passed += checks->jobs[i].verdict.status == STATUS_OK;
  const Verdict *first = &checks->jobs[0].verdict;
  if (checks->count > 1)
    printf("\n%zu of %zu labs passed%s.%s\n", passed, checks->count,
           first->is_by_outputs_alone
               ? ", judged by their outputs alone: the virtual GPU cannot run here"
               : "",
           passed < checks->count ? " `warplab check LAB` shows one in full." : "");
  else if (checks->progress && verdict_was_reached(first))
    print_next_step(arena, course, first);
}

static int conclude(Arena *arena, const Course *course, const Checks *checks) {
  if (process_interrupt()) return STATUS_SIGNAL + process_interrupt();
  int status = STATUS_OK;
  json_t *labs = json_array();
  for (const CheckJob *job = checks->jobs; job < checks->jobs + checks->count; job++) {
    if (job->verdict.status > status) status = job->verdict.status;
    json_array_append_new(labs, verdict_json(&job->verdict));
  }
  if (!options_json_takes_output(checks->line)) print_summary(arena, course, checks);
  const Attempt *first = &checks->jobs[0].attempt;
  return options_write_json(checks->line,
                            json_pack("{si ss sI so}", "format", 1, "gpu",
                                      gpu_name(first->build.gpu), "seed", (json_int_t)first->seed,
                                      "labs", labs),
                            status);
}

static int plan_jobs(Arena *arena, const CommandLine *line, const Course *course, Checks *checks) {
  const Lab **labs = NULL;
  bool is_all = option_given(line, &option_all);
  if (is_all && (line->operands.count || option_given(line, &option_file)))
    return cli_fail(STATUS_USAGE, "--all goes with neither the name of a lab nor --file");
  checks->count = course->pack->lab_count;
  int status = is_all ? STATUS_OK : course_labs(arena, line, course, &labs, &checks->count);
  checks->jobs = ARENA_NEW(arena, CheckJob, checks->count);
  for (size_t i = 0; i < checks->count && !status; i++) {
    Attempt *attempt = &checks->jobs[i].attempt;
    status = course_attempt(arena, line, course, labs ? labs[i] : &course->pack->labs[i], attempt);
    attempt->is_graded = option_given(line, &option_points);
  }
  return status;
}

static int check(Arena *arena, const CommandLine *line) {
  Course course;
  Checks checks = {.line = line, .lock = PTHREAD_MUTEX_INITIALIZER};
  int status = options_check_outputs(arena, line);
  if (!status) status = course_open(arena, line, &course);
  if (!status) status = plan_jobs(arena, line, &course, &checks);
  if (status) return status;
  if (!option_given(line, &option_solution) && !option_given(line, &option_file))
    checks.progress = course.workspace;
  Diag unsaved; // reported with the verdict, which cannot be saved either
  if (checks.progress && checks.count == 1)
    progress_set_current(checks.progress, checks.jobs[0].attempt.lab, &unsaved);
  process_catch_interrupts();
  size_t cores = process_core_count();
  crew_run(checks.count < cores ? checks.count : cores, work, &checks);
  status = conclude(arena, &course, &checks);
  for (CheckJob *job = checks.jobs; job < checks.jobs + checks.count; job++) {
    arena_free(&job->arena);
  }
  return status;
}

const Command command_check = {
    .name = "check",
    .operands = "[LAB...]",
    .summary = "Judge your file for a lab",
    .details = "Without a name it is the lab whose folder you are in, or else the current one.\n"
               "With --solution or --file no workspace is needed, and progress is left alone.",
    .most_operands = ANY_NUMBER,
    .options = OPTIONS(&option_all, &option_points, &option_file, &option_solution, &option_gpu,
                       &option_device, &option_dialect, &option_pack, &option_seed, &option_timeout,
                       &option_json),
    .run = check};
