// warplab grade: judges a class's submissions, then merges the results into grades and pages.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "channel/terminal.h"
#include "tool/cli/course.h"
#include "tool/grade/grading.h"
#include "tool/grade/slurm.h"
#include "tool/grade/store.h"
#include "tool/toolchain/card.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/tools.h"

enum { MOST_JOBS = 1024, SHOWN_WARNINGS = 20, DEFAULT_TASKS = 32, MOST_TASKS = 100000 };

static const Option option_labs = {
    .name = "--labs", .kind = OPTION_TEXT, .value = "A,B", .help = "the labs to grade"};
static const Option option_out = {.name = "--out",
                                  .kind = OPTION_TEXT,
                                  .value = "DIR",
                                  .help = "the folder for the grades and pages"};
static const Option option_roster = {
    .name = "--roster", .kind = OPTION_TEXT, .value = "FILE", .help = "a gradebook export, as CSV"};
static const Option option_assignment = {.name = "--assignment",
                                         .kind = OPTION_TEXT,
                                         .value = "NAME",
                                         .help =
                                             "its title or id in the roster, if that has several"};
static const Option option_groups = {.name = "--groups",
                                     .kind = OPTION_TEXT,
                                     .value = "FILE",
                                     .help = "who is in which group, as CSV"};
static const Option option_late_penalty = {.name = "--late-penalty",
                                           .kind = OPTION_TEXT,
                                           .value = "COST",
                                           .help = "off a late total, as 2, 25% or 10%/day"};
static const Option option_due = {.name = "--due",
                                  .kind = OPTION_TEXT,
                                  .value = "DATE",
                                  .help = "as '2027-01-04 23:59', in place of the platform's"};
static const Option option_jobs = {.name = "--jobs",
                                   .kind = OPTION_NUMBER,
                                   .value = "N",
                                   .help =
                                       "students at a time (default, and at most: one per core)",
                                   .least = 1,
                                   .most = MOST_JOBS};
static const Option option_no_sandbox = {.name = "--no-sandbox",
                                         .help = "run students' code with all your rights"};
static const Option option_shard = {.name = "--shard",
                                    .kind = OPTION_TEXT,
                                    .value = "K/N",
                                    .help =
                                        "only store the results of part K of N, counted from 1"};
static const Option option_merge = {.name = "--merge",
                                    .help = "only write the grades and pages, from stored results"};
static const Option option_slurm = {.name = "--slurm",
                                    .help = "grade on a cluster, as a Slurm job array"};
static const Option option_slurm_tasks = {.name = "--slurm-tasks",
                                          .kind = OPTION_NUMBER,
                                          .value = "N",
                                          .help = "at most so many tasks in the array (default 32)",
                                          .least = 1,
                                          .most = MOST_TASKS};
static const Option option_slurm_option = {
    .name = "--slurm-option",
    .kind = OPTION_TEXT,
    .value = "OPTION",
    .help = "for sbatch, as --slurm-option=--partition=gpu; may be repeated"};

static int read_rules(Arena *arena, const CommandLine *line, Rules *rules) {
  *rules =
      (Rules){.gpu = options_gpu(line),
              .timeout_seconds = option_seconds(line, &option_lab_timeout, ATTEMPT_GRADED_SECONDS)};
  if (options_device(line, &rules->device)) return STATUS_USAGE;
  return course_named_labs(arena, option_value(line, &option_pack),
                           option_value(line, &option_labs), &rules->labs, &rules->lab_count);
}

static int read_shard(const CommandLine *line, Shard *shard) {
  const char *value = option_value(line, &option_shard);
  *shard = (Shard){0, 1};
  if (!value) return STATUS_OK;
  if (option_given(line, &option_merge))
    return cli_fail(STATUS_USAGE, "--shard and --merge are two steps: give one of them");
  char *end = NULL;
  long part = strtol(value, &end, 10), count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
  if (*end || part < 1 || part > count || count > INT32_MAX)
    return cli_fail(STATUS_USAGE, "--shard takes K/N with K from 1 to N, not '%s'", value);
  *shard = (Shard){(size_t)part - 1, (size_t)count};
  return STATUS_OK;
}

static bool is_same_file(Arena *arena, const char *first, const char *second) {
  const char *a = path_resolve(arena, first), *b = path_resolve(arena, second);
  return a && b && !strcmp(a, b);
}

static int check_paths(Arena *arena, const CommandLine *line) {
  const char *out = option_value(line, &option_out), *roster = option_value(line, &option_roster);
  if (!out || !option_given(line, &option_labs))
    return cli_fail(STATUS_USAGE, "%s is needed: warplab grade SUBMISSIONS --labs A,B --out DIR",
                    out ? "--labs" : "--out");
  if (is_same_file(arena, out, line->operands.items[0]))
    return cli_fail(STATUS_USAGE, "--out names the submissions; give it a folder of its own");
  if (roster && (is_same_file(arena, roster, path_join(arena, out, "grades.csv")) ||
                 is_same_file(arena, roster, path_join(arena, out, "import.csv"))))
    return cli_fail(STATUS_USAGE, "--roster names a file that grading replaces; give it the "
                                  "gradebook's export");
  return STATUS_OK;
}

// What would fail every student alike is refused before the first.
static int prepare_to_judge(Arena *arena, const CommandLine *line, Rules *rules) {
  Diag diag;
  Card *cards = NULL;
  if (rules->gpu == GPU_REAL ? !card_find_all(arena, &cards, &diag) : !clang_find(arena, &diag))
    return cli_fail(STATUS_UNSUPPORTED, "%s", diag.message);
  if (option_given(line, &option_no_sandbox)) return STATUS_OK;
  Sandbox *sandbox = ARENA_NEW(arena, Sandbox, 1);
  if (!sandbox_open(arena, sandbox, tools_for_sandbox(arena, rules->gpu == GPU_REAL), &diag))
    return cli_fail(
        STATUS_UNSUPPORTED,
        "%s\nNothing was graded. With --no-sandbox, students' code runs with all your rights.",
        diag.message);
  STRINGS_ADD(arena, &sandbox->hidden, rules->labs[0]->pack->folder,
              path_absolute(arena, line->operands.items[0]),
              path_absolute(arena, option_value(line, &option_out)));
  rules->sandbox = sandbox;
  return STATUS_OK;
}

static int stopped(const Diag *diag) {
  return cli_fail(process_interrupt() ? STATUS_SIGNAL + process_interrupt() : STATUS_FAILED,
                  "%s; the results so far are kept, and the same command goes on from there",
                  diag->message);
}

static int ungraded_status(const Tally *tally) {
  if (!tally->ungraded) return STATUS_OK;
  return cli_fail(STATUS_FAILED,
                  "%zu of %zu results have no grade; the same command tries those again",
                  tally->ungraded, tally->results);
}

static void print_warnings(const Strings *warnings) {
  for (size_t i = 0; i < warnings->count && i < SHOWN_WARNINGS; i++) {
    Text text = {0};
    terminal_append(&text, warnings->items[i], strcspn(warnings->items[i], "\n"));
    fprintf(stderr, "warplab: warning: %s\n", text_string(&text));
    text_free(&text);
  }
  if (warnings->count > SHOWN_WARNINGS)
    fprintf(stderr, "warplab: the class page has %zu more warnings\n",
            warnings->count - SHOWN_WARNINGS);
}

static CsvFile *file_option(Arena *arena, const CommandLine *line, const Option *option) {
  CsvFile file = {.path = option_value(line, option)};
  return file.path ? arena_copy(arena, &file, sizeof file) : NULL;
}

static BookSettings read_book_settings(Arena *arena, const CommandLine *line) {
  return (BookSettings){.roster = file_option(arena, line, &option_roster),
                        .groups = file_option(arena, line, &option_groups),
                        .assignment = option_value(line, &option_assignment),
                        .late = {.due = option_value(line, &option_due),
                                 .penalty = option_value(line, &option_late_penalty)}};
}

static bool open_book(Arena *arena, const CommandLine *line, const Grading *grading,
                      Gradebook *book, Diag *diag) {
  return gradebook_open(arena, option_value(line, &option_out), grading->class, grading->rules,
                        grading->given, book, diag);
}

static void print_summary(Arena *arena, const Grading *grading, const Tally *tally) {
  const Gradebook *book = grading->book;
  print_warnings(&tally->warnings);
  if (book->students.count > grading->class->count)
    printf("Submissions: %zu in this download, %zu kept from earlier ones.\n",
           grading->class->count, book->students.count - grading->class->count);
  printf("%zu student%s; %zu of %zu results passed.\nGrades: %s\nClass page: %s\n", tally->students,
         tally->students == 1 ? "" : "s", tally->passed, tally->results,
         path_join(arena, book->out, "grades.csv"), path_join(arena, book->out, "index.html"));
  if (tally->has_import) {
    Text column = {0};
    terminal_append(&column, book->roster->assignment, strlen(book->roster->assignment));
    printf("To import: %s, for the column %s\n", path_join(arena, book->out, "import.csv"),
           text_string(&column));
    text_free(&column);
  }
  if (tally->has_feedback)
    printf("Feedback for Moodle: %s\n", path_join(arena, book->out, "feedback.zip"));
  if (tally->has_import && !grading->given.roster)
    printf("The roster is the last grading's. If grades have changed there, give a new one.\n");
}

// The book is opened afresh, for what was edited or merged while the class was being judged.
static int merge(Arena *arena, const CommandLine *line, const Grading *judged) {
  Gradebook book;
  Grading grading = *judged;
  grading.book = &book;
  Tally tally;
  Diag diag;
  bool is_merged = open_book(arena, line, &grading, &book, &diag) &&
                   grading_merge(arena, &grading, &tally, &diag);
  if (is_merged) print_summary(arena, &grading, &tally);
  gradebook_close(&book);
  return is_merged ? ungraded_status(&tally) : stopped(&diag);
}

static int judge_and_merge(Arena *arena, const CommandLine *line, const Grading *grading,
                           Shard shard) {
  Tally tally;
  Diag diag;
  if (option_given(line, &option_merge)) return merge(arena, line, grading);
  size_t jobs = option_number(line, &option_jobs, process_core_count());
  if (!grading_judge(grading, shard, jobs, &tally, &diag)) return stopped(&diag);
  printf("Results: %zu new, %zu kept from before.\n", tally.judged, tally.reused);
  fflush(stdout);
  return option_given(line, &option_shard) ? ungraded_status(&tally) : merge(arena, line, grading);
}

// The tasks get this command's own arguments, less those about Slurm.
static SlurmGrading describe_for_slurm(Arena *arena, const CommandLine *line) {
  SlurmGrading jobs = {.out = option_value(line, &option_out),
                       .tasks = option_number(line, &option_slurm_tasks, DEFAULT_TASKS),
                       .cores = option_number(line, &option_jobs, 1),
                       .needs_gpu = options_gpu(line) == GPU_REAL};
  STRINGS_ADD(arena, &jobs.command, install_path(arena, "bin/warplab"), "grade",
              path_absolute(arena, line->operands.items[0]), "--jobs=1");
  for (const GivenOption *given = line->given; given < line->given + line->given_count; given++) {
    const Option *option = given->option;
    if (option == &option_slurm_option)
      strings_add(arena, &jobs.options, given->value);
    else if (option != &option_slurm && option != &option_slurm_tasks)
      strings_add(arena, &jobs.command,
                  option->kind == OPTION_FLAG
                      ? option->name
                      : arena_format(arena, "%s=%s", option->name, given->value));
  }
  return jobs;
}

static int check_slurm(Arena *arena, const CommandLine *line) {
  if (!option_given(line, &option_slurm))
    return option_given(line, &option_slurm_tasks) || option_given(line, &option_slurm_option)
               ? cli_fail(STATUS_USAGE, "--slurm-tasks and --slurm-option need --slurm")
               : STATUS_OK;
  if (option_given(line, &option_shard) || option_given(line, &option_merge))
    return cli_fail(STATUS_USAGE,
                    "--slurm shards and merges by itself; leave out --shard and --merge");
  Diag diag;
  SlurmGrading jobs = describe_for_slurm(arena, line);
  if (!slurm_check_options(&jobs.options, &diag)) return cli_fail(STATUS_USAGE, "%s", diag.message);
  return slurm_find(arena, &diag) ? STATUS_OK : cli_fail(STATUS_UNSUPPORTED, "%s", diag.message);
}

// Merging once more gives this command its summary and status, even if the merge job died. If it
// did not, it alone saw the edits and the changes, so its warnings are repeated.
static int grade_on_slurm(Arena *arena, const CommandLine *line, const Grading *grading) {
  const char *out = grading->book->out;
  SlurmGrading jobs = describe_for_slurm(arena, line);
  if (jobs.tasks > grading->class->count) jobs.tasks = grading->class->count;
  Diag diag;
  int lock = slurm_grade(arena, &jobs, &diag) ? store_lock(arena, out, false, &diag) : -1;
  if (lock < 0)
    return cli_fail(process_interrupt() ? STATUS_SIGNAL + process_interrupt() : STATUS_FAILED, "%s",
                    diag.message);
  json_t *ledger = json_load_file(store_kept_path(arena, out, LEDGER_FILE), JSON_ALLOW_NUL, NULL);
  Grading again = *grading;
  if (!json_equal(ledger, grading->book->ledger.json))
    again.repeated = json_object_get(ledger, "warnings");
  int status = merge(arena, line, &again);
  json_decref(ledger);
  close(lock);
  if (status != STATUS_FAILED) return status;
  const char *complaint = slurm_last_complaint(arena, out);
  return cli_fail(status, "the jobs' logs are in %s\n%s", slurm_log_folder(arena, out),
                  complaint ? complaint
                            : "Every node must see warplab, the submissions and --out at the same "
                              "paths as this machine.");
}

// A seed that is given for judging becomes the folder's.
static bool settle_seed(const CommandLine *line, const char *out, uint64_t *seed, Diag *diag) {
  if (!option_given(line, &option_inputs_seed)) return store_seed(out, seed, diag);
  *seed = option_number(line, &option_inputs_seed, 0);
  return option_given(line, &option_merge) || store_set_seed(out, *seed, diag);
}

static bool begin_grading(Arena *arena, const CommandLine *line, const Grading *grading,
                          Rules *rules, Diag *diag) {
  if (!settle_seed(line, grading->book->out, &rules->seed, diag)) return false;
  rules_settle(arena, rules);
  return gradebook_begin(arena, grading->book, grading->class, diag);
}

static int grade_class(Arena *arena, const CommandLine *line, Rules *rules, const Class *class,
                       Gradebook *book, Shard shard) {
  Grading grading = {class, rules, read_book_settings(arena, line), book, NULL};
  Diag diag;
  if (!open_book(arena, line, &grading, book, &diag))
    return cli_fail(STATUS_USAGE, "%s", diag.message);
  if (!store_open(arena, book->out, &diag)) return cli_fail(STATUS_FAILED, "%s", diag.message);
  process_catch_interrupts();
  if (option_given(line, &option_slurm))
    return begin_grading(arena, line, &grading, rules, &diag)
               ? grade_on_slurm(arena, line, &grading)
               : stopped(&diag);
  int lock = store_lock(arena, book->out, option_given(line, &option_shard), &diag);
  if (lock < 0) return stopped(&diag);
  // Another grading may have merged during the wait.
  gradebook_close(book);
  int status = open_book(arena, line, &grading, book, &diag) &&
                       begin_grading(arena, line, &grading, rules, &diag)
                   ? judge_and_merge(arena, line, &grading, shard)
                   : stopped(&diag);
  close(lock);
  return status;
}

static int grade(Arena *arena, const CommandLine *line) {
  Rules rules;
  Shard shard = {0};
  int status = check_paths(arena, line);
  if (!status) status = read_shard(line, &shard);
  if (!status) status = check_slurm(arena, line);
  if (!status) status = read_rules(arena, line, &rules);
  bool judges_here = !option_given(line, &option_merge) && !option_given(line, &option_slurm);
  if (!status && judges_here) status = prepare_to_judge(arena, line, &rules);
  if (status) return status;
  Class class;
  Gradebook book = {0};
  Diag diag;
  status =
      class_read(arena, line->operands.items[0], option_value(line, &option_out), &class, &diag)
          ? grade_class(arena, line, &rules, &class, &book, shard)
          : cli_fail(STATUS_USAGE, "%s", diag.message);
  gradebook_close(&book);
  class_free(&class);
  return status;
}

const Command command_grade = {
    .name = "grade",
    .operands = "SUBMISSIONS --labs A,B --out DIR",
    .summary = "Grade a class's submissions",
    .details =
        "SUBMISSIONS is a folder of student folders, or a Canvas or Moodle zip as downloaded.\n"
        "Run it again after a kill, a change or late submissions: it redoes only what is missing\n"
        "or changed, and keeps every other grade. DIR/overrides.csv is for your own decisions.",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTIONS(&option_labs, &option_out, &option_pack, &option_roster, &option_assignment,
                       &option_groups, &option_late_penalty, &option_due, &option_inputs_seed,
                       &option_jobs, &option_lab_timeout, &option_gpu, &option_device,
                       &option_no_sandbox, &option_shard, &option_merge, &option_slurm,
                       &option_slurm_tasks, &option_slurm_option),
    .run = grade};
