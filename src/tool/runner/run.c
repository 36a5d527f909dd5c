#include "tool/runner/run.h"

#include <signal.h>
#include <string.h>

#include "base/file.h"
#include "channel/journal.h"
#include "tool/runner/live.h"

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
  Enclosure enclosure = {sandbox, shows, run_inside};
  return report_merge(channel, request->sources, sandbox ? &enclosure : NULL);
}

static int status_of(const ProgramRun *run) {
  if (run->process.stopped == STOP_INTERRUPT) return STATUS_SIGNAL + process_interrupt();
  if (report_refused(&run->report)) return STATUS_UNSUPPORTED;
  if (report_count(&run->report, SEVERITY_ERROR)) return STATUS_FINDING;
  return run->process.stopped == STOP_TIMEOUT ? STATUS_TIMEOUT : run->process.status;
}

static void add_facts(const RunRequest *request, ProgramRun *run) {
  bool is_real = request->gpu == GPU_REAL;
  const char *device =
      run->report.built_for ? run->report.built_for->name : request->settings.device;
  if (!device) device = device_default()->name;
  if (is_real) device = request->card;
  run->report.run =
      (RunFacts){.gpu = gpu_name(request->gpu),
                 .device = device ? arena_format(&run->report.arena, "%s", device) : NULL,
                 .has_seed = !is_real,
                 .seed = request->settings.seed,
                 .signal = (uint32_t)run->process.signal,
                 .stopped = run->process.stopped};
}

bool run_program(const RunRequest *request, ProgramRun *run, Diag *diag) {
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
    LiveFindings live = live_begin(settings.channel, request->sources);
    process.tick = request->shows_findings && !sandbox ? live_tick : NULL;
    process.tick_context = &live;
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
      add_facts(request, run);
    }
    live_end(&live, started ? &run->report : NULL);
    folder_remove(settings.channel);
  }
  arena_free(&arena);
  return started;
}

ProgramRun run_skipped(const RunRequest *request, int status) {
  ProgramRun run = {.report = read_report(request, NULL, NULL), .status = status};
  add_facts(request, &run);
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

static void describe_stop(Text *out, const RunRequest *request, const ProgramRun *run) {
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
  const Finding *place = run->report.interrupted.count ? run->report.interrupted.items : NULL;
  if (place && place->kernel)
    text_format(out, " in kernel %s", place->kernel);
  else if (!place && request->gpu == GPU_VIRTUAL && !run->process.was_killed)
    text_format(out, " in host code, with no kernel running");
  if (place && place->location_count)
    text_format(out, ", at %s:%u", place->locations->source.file, place->locations->source.line);
  text_format(out, "\n");
}

void run_describe_ending(Text *out, const RunRequest *request, const ProgramRun *run) {
  int signal = run->process.signal;
  if (run->process.stopped) {
    describe_stop(out, request, run);
  } else if (signal && signal != SIGPIPE) {
    // An error that was reported may be the better explanation.
    const char *advice = run->status == run->process.status ? crash_advice(signal) : NULL;
    text_format(out, "warplab: the program ended with signal %d (%s)%s%s\n", signal,
                strsignal(signal), advice ? ": " : "", advice ? advice : "");
  }
}
