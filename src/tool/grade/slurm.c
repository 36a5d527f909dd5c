#include "tool/grade/slurm.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"

enum {
  DEFAULT_MAX_ARRAY_SIZE = 1001,
  ANSWER_SECONDS = 120,
  LONGEST_PAUSE_SECONDS = 15,
  MOST_FAILED_POLLS = 10,
};

// Names and paths reach the scripts as arguments, so no shell ever reads them as code.
static const char TASK_SCRIPT[] = "#!/bin/sh\n"
                                  "count=$1\n"
                                  "shift\n"
                                  "exec \"$@\" --shard \"$((SLURM_ARRAY_TASK_ID + 1))/$count\"\n";
static const char MERGE_SCRIPT[] = "#!/bin/sh\nexec \"$@\" --merge\n";
static const char SECOND_TRY[] = "again-";

typedef struct {
  Arena *arena;
  const SlurmGrading *grading;
  const char *name, *folder; // of all three jobs, and of their scripts and logs
  Strings ids;
  Diag *diag;
} Chain;

// Its standard output, or NULL with what it said of its failure.
static char *ask(Arena *arena, const char *const *arguments, Diag *diag) {
  Text output = {0}, errors = {0};
  ProcessSpec spec = {.arguments = arguments,
                      .environment = STRINGS("SBATCH_WAIT", "SBATCH_ARRAY_INX", "SQUEUE_STATES",
                                             "SQUEUE_PARTITION", "SQUEUE_ACCOUNT", "SQUEUE_QOS"),
                      .input_path = "/dev/null",
                      .output = &output,
                      .errors = &errors,
                      .timeout_seconds = ANSWER_SECONDS};
  ProcessResult result;
  char *answer = NULL;
  if (process_run(&spec, &result, diag)) {
    while (errors.length && isspace((unsigned char)errors.bytes[errors.length - 1]))
      errors.bytes[--errors.length] = '\0';
    if (result.status == 0)
      answer = arena_format(arena, "%s", text_string(&output));
    else
      diag_error(diag, "%s %s%s%s", arguments[0],
                 result.stopped ? "was stopped before it answered" : "failed",
                 errors.length ? ":\n" : "", text_string(&errors));
  }
  text_free(&output);
  text_free(&errors);
  return answer;
}

bool slurm_find(Arena *arena, Diag *diag) {
  for (const char *const *name = STRINGS("sbatch", "squeue", "scancel"); *name; name++)
    if (!process_find(arena, *name))
      return diag_error(diag,
                        "--slurm needs Slurm's %s, which is not on the PATH; run this on the "
                        "cluster's login node, or leave out --slurm to grade on this machine",
                        *name);
  return true;
}

static bool is_option(const char *given, const char *name) {
  size_t length = strlen(name);
  return !strncmp(given, name, length) && (length == 2 || !given[length] || given[length] == '=');
}

static const char *find_option(const Strings *options, const char *const *names) {
  for (size_t i = 0; i < options->count; i++)
    for (const char *const *name = names; *name; name++)
      if (is_option(options->items[i], *name)) return *name;
  return NULL;
}

bool slurm_check_options(const Strings *options, Diag *diag) {
  for (size_t i = 0; i < options->count; i++)
    if (options->items[i][0] != '-' || strlen(options->items[i]) <= 2)
      return diag_error(diag,
                        "--slurm-option takes one of sbatch's options joined to its value, as "
                        "--slurm-option=--partition=gpu, not '%s'",
                        options->items[i]);
  const char *own = find_option(
      options, STRINGS("--array", "-a", "--dependency", "-d", "--job-name", "-J", "--output", "-o",
                       "--chdir", "-D", "--clusters", "-M", "--wait", "--wrap", "--test-only"));
  return !own ||
         diag_error(diag, "--slurm-option cannot pass %s, on which the chain of jobs depends", own);
}

// Submitting

static size_t lower_to_setting(size_t count, const char *configuration, const char *name) {
  const char *found = configuration ? strstr(configuration, name) : NULL;
  if (!found) return count;
  found += strlen(name);
  size_t limit = strtoul(found + strspn(found, " ="), NULL, 10);
  return limit && limit < count ? limit : count;
}

static size_t allowed_tasks(Arena *arena, size_t wanted) {
  const char *configuration = ask(arena, STRINGS("scontrol", "show", "config"), &(Diag){0});
  if (!configuration && wanted > DEFAULT_MAX_ARRAY_SIZE) return DEFAULT_MAX_ARRAY_SIZE;
  return lower_to_setting(lower_to_setting(wanted, configuration, "\nMaxArraySize"), configuration,
                          "max_array_tasks");
}

// In the name of a log, sbatch replaces what follows a percent sign.
static const char *output_option(const Chain *chain, const char *pattern) {
  return arena_format(chain->arena, "--output=%s/%s.log",
                      text_replace(chain->arena, chain->folder, "%", "%%"), pattern);
}

// `own` are sbatch's options for this job, then the script, and then its first arguments.
static bool submit(Chain *chain, const Strings *defaults, const char *log, const char *const *own) {
  Arena *arena = chain->arena;
  Strings arguments = {0};
  STRINGS_ADD(arena, &arguments, "sbatch", "--export=ALL", "--nodes=1", "--ntasks=1");
  strings_add_all(arena, &arguments, defaults->items);
  strings_add_all(arena, &arguments, chain->grading->options.items);
  STRINGS_ADD(arena, &arguments, "--parsable", arena_format(arena, "--job-name=%s", chain->name),
              output_option(chain, log));
  strings_add_all(arena, &arguments, own);
  strings_add_all(arena, &arguments, chain->grading->command.items);
  char *answer = ask(arena, arguments.items, chain->diag);
  // A site's wrapper may print more than the number.
  for (char *line; (line = strsep(&answer, "\n"));) {
    size_t digits = strspn(line, "0123456789");
    if (!digits || (line[digits] && line[digits] != ';')) continue;
    strings_add(arena, &chain->ids, arena_string(arena, line, digits));
    return true;
  }
  return *chain->diag->message ? false : diag_error(chain->diag, "sbatch gave no job's number");
}

static Strings task_defaults(Arena *arena, const SlurmGrading *grading) {
  Strings defaults = {0};
  strings_add(arena, &defaults, arena_format(arena, "--cpus-per-task=%zu", grading->cores));
  bool has_own_request = find_option(
      &grading->options, STRINGS("--gres", "--gpus", "-G", "--gpus-per-node", "--gpus-per-task"));
  if (grading->needs_gpu && !has_own_request) strings_add(arena, &defaults, "--gres=gpu:1");
  return defaults;
}

static bool submit_all(Chain *chain) {
  Arena *arena = chain->arena;
  const char *task = path_join(arena, chain->folder, "task.sh"),
             *merge = path_join(arena, chain->folder, "merge.sh");
  if (!folder_make(chain->folder, chain->diag) ||
      !file_write(task, TASK_SCRIPT, strlen(TASK_SCRIPT), chain->diag) ||
      !file_write(merge, MERGE_SCRIPT, strlen(MERGE_SCRIPT), chain->diag))
    return false;
  size_t tasks = allowed_tasks(arena, chain->grading->tasks);
  const char *count = arena_format(arena, "%zu", tasks),
             *array = arena_format(arena, "--array=0-%zu", tasks - 1);
  Strings defaults = task_defaults(arena, chain->grading);
  if (!submit(chain, &defaults, "task-%A_%a", STRINGS(array, task, count))) return false;
  const char *first = chain->ids.items[0];
  if (!submit(chain, &defaults, arena_format(arena, "%s%%A_%%a", SECOND_TRY),
              STRINGS(array, arena_format(arena, "--dependency=afternotok:%s", first),
                      "--kill-on-invalid-dep=yes", task, count)))
    return false;
  const char *second = chain->ids.items[1];
  if (!submit(chain, &(Strings){0}, "merge-%j",
              STRINGS(arena_format(arena, "--dependency=afterany:%s:%s", first, second), merge)))
    return false;
  fprintf(stderr,
          "Slurm: job %s grades in %zu task%s, job %s runs if one fails, and job %s merges.\n",
          first, tasks, tasks == 1 ? "" : "s", second, chain->ids.items[2]);
  return true;
}

// Half a chain is withdrawn, the latest job first, since the end of one starts the next.
static bool submit_or_withdraw(Chain *chain) {
  if (submit_all(chain)) return true;
  while (chain->ids.count)
    ask(chain->arena, STRINGS("scancel", chain->ids.items[--chain->ids.count]), &(Diag){0});
  return false;
}

// Waiting

typedef struct {
  size_t listed, running, waiting; // a job that waits for another of the chain is only listed
  char reason[64];                 // why one waits
} Queue;

static bool look(const Chain *chain, Queue *queue) {
  Arena arena = {0};
  char *answer = ask(&arena,
                     STRINGS("squeue", "--all", "--array", "--noheader", "--format=%i %t %r",
                             arena_format(&arena, "--user=%u", (unsigned)getuid()),
                             arena_format(&arena, "--name=%s", chain->name)),
                     chain->diag);
  bool is_answered = answer != NULL;
  *queue = (Queue){0};
  for (char *line; (line = strsep(&answer, "\n"));) {
    const char *id = strsep(&line, " "), *state = strsep(&line, " ");
    if (!isdigit((unsigned char)*id) || !line) continue;
    queue->listed++;
    queue->running += strcmp(state, "PD") != 0;
    if (strcmp(state, "PD") != 0 || text_starts_with(line, "Dependency")) continue;
    if (strcmp(line, "None") == 0) continue; // the scheduler has not looked at it yet
    queue->waiting++;
    snprintf(queue->reason, sizeof queue->reason, "%s", line);
  }
  arena_free(&arena);
  return is_answered;
}

static void show_progress(const Queue *queue, const Queue *before) {
  if (queue->running == before->running && queue->waiting == before->waiting &&
      !strcmp(queue->reason, before->reason))
    return;
  if (queue->waiting)
    fprintf(stderr, "Slurm: %zu running, %zu waiting (%s)\n", queue->running, queue->waiting,
            queue->reason);
  else if (queue->running)
    fprintf(stderr, "Slurm: %zu running\n", queue->running);
}

// All of a cluster's users share its controller, so a long wait asks ever more rarely.
static void pause_since(uint64_t started_ns) {
  uint64_t now = clock_real_ns(), longest = LONGEST_PAUSE_SECONDS * UINT64_C(1000000000);
  uint64_t pause = 500000000 + (now - started_ns) / 20;
  for (uint64_t end = now + (pause < longest ? pause : longest);
       clock_real_ns() < end && !process_interrupt();)
    usleep(100000);
}

static bool await(const Chain *chain) {
  uint64_t started_ns = clock_real_ns();
  Queue before = {0}, queue;
  for (unsigned failures = 0; failures < MOST_FAILED_POLLS;) {
    pause_since(started_ns);
    if (process_interrupt()) return diag_error(chain->diag, "interrupted");
    failures = look(chain, &queue) ? 0 : failures + 1;
    if (failures) continue;
    if (!queue.listed) return true;
    show_progress(&queue, &before);
    before = queue;
  }
  return false;
}

// The same for the same command in the same folder.
static const char *job_name(Arena *arena, const SlurmGrading *grading) {
  const char *out = path_absolute(arena, grading->out);
  uint64_t hash = hash_bytes(0, out, strlen(out));
  for (const char **word = grading->command.items; *word; word++)
    hash = hash_bytes(hash, *word, strlen(*word) + 1);
  return arena_format(arena, "warplab-%08" PRIx64, hash >> 32);
}

bool slurm_grade(Arena *arena, const SlurmGrading *grading, Diag *diag) {
  *diag = (Diag){0};
  Chain chain = {arena, grading, job_name(arena, grading), slurm_log_folder(arena, grading->out),
                 {0},   diag};
  if (strchr(chain.folder, '\\'))
    return diag_error(diag, "Slurm cannot write its logs to %s, which has a backslash",
                      chain.folder);
  Queue queue;
  if (!look(&chain, &queue) || (!queue.listed && !submit_or_withdraw(&chain))) return false;
  if (queue.listed) fprintf(stderr, "Slurm: this grading is in the queue already.\n");
  fprintf(stderr,
          "The jobs go on if you leave; the same command waits for them again. To stop them: "
          "scancel --name=%s\n",
          chain.name);
  return await(&chain);
}

// Logs

const char *slurm_log_folder(Arena *arena, const char *out) {
  return path_join(arena, path_absolute(arena, out), "slurm");
}

// The number of the job that wrote a log of that kind, or 0.
static unsigned long job_of(const char *log, const char *kind) {
  return text_starts_with(log, kind) ? strtoul(log + strlen(kind), NULL, 10) : 0;
}

const char *slurm_last_complaint(Arena *arena, const char *out) {
  const char *folder = slurm_log_folder(arena, out), *complaint = NULL;
  const char **logs = folder_list(arena, folder, NULL);
  unsigned long latest = 1;
  for (const char **log = logs; log && *log; log++) {
    if (job_of(*log, "task-") > latest) latest = job_of(*log, "task-");
  }
  for (const char **log = logs; log && *log; log++) {
    if (job_of(*log, SECOND_TRY) < latest) continue;
    char *rest = file_read(arena, path_join(arena, folder, *log), NULL, NULL);
    for (const char *line; (line = strsep(&rest, "\n"));)
      if (strstr(line, "warplab: ") || strstr(line, "error: "))
        complaint = arena_format(arena, "%s: %s", *log, line);
  }
  return complaint;
}
