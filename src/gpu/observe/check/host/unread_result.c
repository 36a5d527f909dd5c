// unread-result, in two forms that scratch buffers, warm-ups and benchmarks do not have. After the
// last launch, an upload that nothing uses overwrites a result that nothing has read. Or no result
// ever leaves the GPU, yet the program fails, or prints numbers after its last launch and has no
// timers, events or streams that they could be about.
#include <stdio.h>

#include "base/pattern.h"
#include "channel/settings.h"
#include "gpu/observe/check/host/dossier.h"
#include "gpu/observe/check/host/host_access.h"

// Such a kernel has a use without any result in memory.
static bool speaks(const Kernel *kernel) {
  FOR_EACH_STEP (step, &kernel->graph)
    if (step->op == OP_PRINTF || step->op == OP_DEVICE_CALL || step->op == OP_ASSERT_FAIL ||
        step->op == OP_CLOCK)
      return true;
  return false;
}

static void note_launch(HostChecks *checks, const Kernel *kernel) {
  ResultsFate *outcome = &checks->outcome;
  outcome->printed_at = NULL;
  outcome->writes_anywhere |= !!(kernel->roots.written & UNKNOWN_ROOT);
  VEC_FOR_EACH (each, &checks->arrays) {
    const ArrayUse *use = &(*each)->use;
    outcome->has_outlet |= use->may_write && region_is_host_visible((*each)->region);
    if (!use->store) continue;
    outcome->kernel = use->kernel;
    outcome->launched_by = use->caller;
    outcome->result_id = (*each)->region->id;
    outcome->freed_by = NULL;
  }
  outcome->has_outlet = outcome->has_outlet || speaks(kernel) ||
                        (checks->has_host_visible_memory && outcome->writes_anywhere);
}

// A line that has uploaded before resets the array, or brings the next batch.
static void note_upload(HostChecks *checks, Dossier *dossier, const Work *copy) {
  LostResult *result = &dossier->result;
  bool is_lost = dossier->use.store && result->uploaded_by != copy->call.caller &&
                 !region_is_host_visible(dossier->region) &&
                 range_bytes(copy->writes.items).begin == dossier->use.start;
  result->overwritten_by = is_lost ? copy->call : (Call){0};
  result->launch_count = checks->outcome.launch_count;
  result->uploaded_by = copy->call.caller;
}

static void begin_work(void *self, const Work *work) {
  HostChecks *checks = self;
  ResultsFate *outcome = &checks->outcome;
  outcome->launch_count += work->launch || work->library;
  if (work->launch) note_launch(checks, work->launch->kernel);
  bool is_copy = work->kind == WORK_COPY;
  outcome->has_outlet |= work->library || work->kind == WORK_CALLBACK;
  VEC_FOR_EACH (range, &work->reads) {
    Dossier *dossier = dossier_of(checks, range->region);
    if (dossier) dossier->result.was_read = true;
    outcome->has_outlet |=
        range->region && (outcome->writes_anywhere || !dossier || dossier->writer.kernel);
  }
  Dossier *to = is_copy ? dossier_of(checks, work->writes.items->region) : NULL;
  if (to && range_is_on_host(work->reads.items)) note_upload(checks, to, work);
}

void unread_result_close(HostChecks *checks, const Dossier *dossier) {
  const LostResult *result = &dossier->result;
  if (!result->overwritten_by.name || result->was_read ||
      result->launch_count != checks->outcome.launch_count)
    return;
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_UNREAD_RESULT,
      .message =
          arena_format(&arena, "`%s` overwrites the result of kernel `%s`, which nothing has read",
                       result->overwritten_by.name, dossier->use.kernel->name),
      .help =
          dossier->region->allocated_by
              ? "to fetch the result, put the host's buffer first and pass cudaMemcpyDeviceToHost"
              : "to fetch the result, call `cudaMemcpyFromSymbol`",
      .kernel = dossier->use.kernel->name};
  add_host_location(&finding, result->overwritten_by.caller,
                    "this copies from the host to the device, and nothing uses it");
  add_host_location(&finding, dossier->use.caller, "the result was computed here");
  channel_finding(&finding);
  arena_free(&arena);
  checks->outcome.is_told = true;
}

static void freeing(void *self, Region *region, Call call) {
  ResultsFate *outcome = &((HostChecks *)self)->outcome;
  if (region->id == outcome->result_id) outcome->freed_by = call.caller;
}

static void note_printing(const char *format, const void *caller) {
  for (const char *at = format; (at = strchr(at, '%')) && *++at; at++) {
    at += strspn(at, "0123456789.+- #*lhzL");
    if (!*at) return;
    if (!strchr("diufFeEgGx", *at)) continue;
    const void *none = NULL;
    atomic_compare_exchange_strong(&host_checks_of_process()->outcome.printed_at, &none, caller);
  }
}

int __vprintf_chk(int level, const char *format, va_list arguments); // NOLINT(*-identifier)

static int noted_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  note_printing(format, __builtin_return_address(0));
  int count = vprintf(format, arguments);
  va_end(arguments);
  return count;
}

static int noted_fortified_printf(int level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  note_printing(format, __builtin_return_address(0));
  int count = __vprintf_chk(level, format, arguments);
  va_end(arguments);
  return count;
}

// Of C++'s streams, only whether the program has such a call at all is known.
AnyFunction unread_result_note_import(const char *name, void *self) {
  ResultsFate *outcome = &((HostChecks *)self)->outcome;
  outcome->streams_numbers |= pattern_matches("_ZNSolsE[dfijlm] _ZNSo9_M_insertI[dlm]*", name);
  outcome->has_other_numbers |= pattern_matches(
      "clock clock_gettime gettimeofday getrusage *_[Ww]time *chrono*now* cudaProfilerStart "
      "cudaStreamQuery cudaOccupancy* cudaFuncGetAttributes cudaMemGetInfo",
      name);
  outcome->has_outlet |= pattern_matches("cudaGraphics* cudaCreateSurfaceObject", name);
  if (!strcmp(name, "printf")) return (AnyFunction)noted_printf;
  return strcmp(name, "__printf_chk") ? NULL : (AnyFunction)noted_fortified_printf;
}

void unread_result_check_end(HostChecks *checks, bool has_failed) {
  const ResultsFate *outcome = &checks->outcome;
  bool prints_results = (outcome->printed_at || outcome->streams_numbers) &&
                        !outcome->has_other_numbers && !settings_current()->profile;
  if (!outcome->kernel || outcome->has_outlet || outcome->is_told || outcome->has_failed_call ||
      !(has_failed || prints_results) || channel_has_errors())
    return;
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_UNREAD_RESULT,
      .message = arena_format(&arena, "the result of kernel `%s` is never copied to the host",
                              outcome->kernel->name),
      .help = "after the launch, fetch it with `cudaMemcpy(on_host, on_device, bytes, "
              "cudaMemcpyDeviceToHost)`; a kernel does not change the host's own arrays",
      .kernel = outcome->kernel->name};
  add_host_location(&finding, outcome->launched_by, "this writes only to the GPU's memory");
  add_host_location(&finding, outcome->printed_at, "so this cannot print what it computed");
  add_host_location(&finding, outcome->freed_by, "the result is freed here");
  channel_finding(&finding);
  arena_free(&arena);
}

static void stream_created(void *self, StreamId stream, bool non_blocking, Call call) {
  (void)stream, (void)non_blocking, (void)call;
  ((HostChecks *)self)->outcome.has_other_numbers = true;
}

static void event_recorded(void *self, EventId event, StreamId stream, Call call) {
  (void)event;
  stream_created(self, stream, false, call);
}

static void call_failed(void *self, const FailedCall *failure) {
  (void)failure;
  ((HostChecks *)self)->outcome.has_failed_call = true;
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  (void)unprinted_bytes;
  unread_result_check_end(self, status != 0);
}

const WorkObserver unread_result_check = {.begin_work = begin_work,
                                          .freeing = freeing,
                                          .stream_created = stream_created,
                                          .event_recorded = event_recorded,
                                          .call_failed = call_failed,
                                          .process_exits = process_exits};
