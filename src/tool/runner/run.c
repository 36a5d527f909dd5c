#include "tool/runner/run.h"

#include <signal.h>
#include <string.h>

#include "base/file.h"
#include "channel/journal.h"

static const char *const stop_names[] = {[STOP_TIMEOUT] = "timeout",
                                         [STOP_INTERRUPT] = "interrupt",
                                         [STOP_OUTPUT_LIMIT] = "output-limit",
                                         [STOP_MEMORY_LIMIT] = "memory-limit",
                                         [STOP_PROCESS_LIMIT] = "process-limit",
                                         [STOP_FILE_LIMIT] = "file-limit"};

static bool shows(const void *sandbox, const char *path) { return sandbox_shows(sandbox, path); }

static bool run_inside(const void *sandbox, const ProcessSpec *spec, ProcessResult *result,
                       Diag *diag) {
  return sandbox_run(sandbox, spec, result, diag);
}

static const Sandbox *sandbox_for(Arena *arena, const RunRequest *request, const char *channel) {
  const char *program = request->process.arguments[0];
  Strings readable = {0};
  strings_add_all(arena, &readable, request->sources);
  if (*program == '/' && !sandbox_shows(request->sandbox, program))
    strings_add(arena, &readable, program);
  return sandbox_with(arena, request->sandbox, readable.items, STRINGS(channel));
}

static Report read_report(const RunRequest *request, const char *channel, const Sandbox *sandbox) {
  size_t count = 0;
  while (request->sources && request->sources[count]) count++;
  Enclosure enclosure = {sandbox, shows, run_inside};
  return report_merge(channel, request->sources, count, sandbox ? &enclosure : NULL);
}

static int status_of(const Run *run) {
  if (run->process.stopped == STOP_INTERRUPT) return STATUS_SIGNAL + process_interrupt();
  if (report_refused(&run->report)) return STATUS_UNSUPPORTED;
  if (report_count(&run->report, SEVERITY_ERROR)) return STATUS_FINDING;
  return run->process.stopped == STOP_TIMEOUT ? STATUS_TIMEOUT : run->process.status;
}

static void complete_document(const RunRequest *request, Run *run) {
  json_t *document = run->report.document;
  bool is_real = request->gpu == GPU_REAL;
  json_object_set_new(document, "gpu", json_string(gpu_name(request->gpu)));
  json_object_set_new(document, "device",
                      json_text(is_real ? request->card : request->settings.device));
  if (!is_real)
    json_object_set_new(document, "seed", json_integer((json_int_t)request->settings.seed));
  json_object_set_new(document, "exit_status", json_integer(run->status));
  if (run->process.signal)
    json_object_set_new(document, "signal", json_integer(run->process.signal));
  if (run->process.stopped)
    json_object_set_new(document, "stopped", json_string(stop_names[run->process.stopped]));
}

bool run_program(const RunRequest *request, Run *run, Diag *diag) {
  Arena arena = {0};
  Settings settings = request->settings;
  settings.channel = folder_make_temporary(&arena, NULL, "warplab-run", diag);
  bool started = false;
  if (settings.channel) {
    ProcessSpec process = request->process;
    Strings environment = {0};
    strings_add_all(&arena, &environment, process.environment);
    strings_add_all(&arena, &environment, settings_environment(&arena, &settings));
    process.environment = environment.items;
    const Sandbox *sandbox = sandbox_for(&arena, request, settings.channel);
    started = sandbox_run(sandbox, &process, &run->process, diag);
    // A report with holes could pass a program that has a bug.
    if (started && !run->process.stopped && journal_has_loss(settings.channel))
      started = diag_error(diag,
                           "the program's findings could not be written to %s. Free some space, or "
                           "set TMPDIR to a folder on another disk",
                           path_folder(&arena, settings.channel));
    if (started) {
      run->report = read_report(request, settings.channel, sandbox);
      run->status = status_of(run);
      run->started = true;
      complete_document(request, run);
    }
    folder_remove(settings.channel);
  }
  arena_free(&arena);
  return started;
}

Run run_skipped(const RunRequest *request, int status) {
  Run run = {.report = read_report(request, NULL, NULL), .status = status};
  complete_document(request, &run);
  return run;
}

static const char *crash_advice(int signal) {
  switch (signal) {
  case SIGSEGV:
  case SIGBUS:
    return "host code used a bad address. Look for a null pointer, an index past the end of an "
           "array, or a local array too large for the stack";
  case SIGABRT:
    return "it aborted: an assert failed, nothing caught an exception, or the heap is damaged";
  case SIGFPE: return "host code divided an integer by zero";
  case SIGILL:
  case SIGTRAP:
    return "host code ran a trap. Look for a function that ends without returning its value";
  case SIGKILL: return "it was killed, perhaps because the machine ran out of memory";
  default: return NULL;
  }
}

static void describe_stop(Text *out, const RunRequest *request, const Run *run) {
  Arena arena = {0};
  const char *excess = sandbox_describe_stop(&arena, request->sandbox, run->process.stopped);
  if (excess) text_format(out, "warplab: the program %s, and was stopped\n", excess);
  arena_free(&arena);
  if (excess) return;
  if (run->process.stopped == STOP_TIMEOUT)
    text_format(out, "warplab: the time limit of %g s stopped the program",
                request->process.timeout_seconds);
  else if (run->process.stopped == STOP_OUTPUT_LIMIT)
    text_format(out, "warplab: the program was stopped for printing more than %zu bytes",
                request->process.output_limit_bytes);
  else
    text_format(out, "warplab: the program was interrupted");
  const json_t *place = json_array_get(json_object_get(run->report.document, "interrupted"), 0);
  const json_t *location = json_array_get(json_object_get(place, "locations"), 0);
  if (json_string_at(place, "kernel"))
    text_format(out, " in kernel %s", json_string_at(place, "kernel"));
  else if (!place && request->gpu == GPU_VIRTUAL)
    text_format(out, " in host code, with no kernel running");
  if (json_string_at(location, "file"))
    text_format(out, ", at %s:%lld", json_string_at(location, "file"),
                (long long)json_integer_at(location, "line"));
  text_format(out, "\n");
}

void run_describe_ending(Text *out, const RunRequest *request, const Run *run) {
  int signal = run->process.signal;
  if (run->process.stopped) {
    describe_stop(out, request, run);
  } else if (signal && signal != SIGPIPE && run->status == run->process.status) {
    const char *advice = crash_advice(signal);
    text_format(out, "warplab: the program ended with signal %d (%s)%s%s\n", signal,
                strsignal(signal), advice ? ": " : "", advice ? advice : "");
  }
}
