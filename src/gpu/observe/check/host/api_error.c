// api-error: a call or launch failed. It is an error until the program asks what went wrong, and
// from then on a warning.
#include <pthread.h>

#include "base/vec.h"
#include "gpu/observe/check/host/checks.h"

enum { OUT_OF_MEMORY = 2 };

// The failures of one thread at one place that it has not asked about.
typedef struct Unasked {
  pthread_t thread;
  int code;
  Arena arena;
  Finding finding;
} Unasked;

static Finding describe(Arena *arena, const FailedCall *failure) {
  Finding finding = {
      .kind = FINDING_API_ERROR, .is_machines_fault = failure->is_machines_fault, .count = 1};
  const Launch *launch = failure->launch;
  const char *label = arena_format(arena, "returns %s", failure->code_name);
  if (launch) {
    finding.kernel = arena_format(arena, "%s", kernel_info(launch->kernel)->name);
    finding.message =
        arena_format(arena, "the launch of `%s` failed: %s", finding.kernel, failure->reason);
    label = arena_format(arena, "a grid of (%u,%u,%u) and blocks of (%u,%u,%u) give %s",
                         launch->grid.x, launch->grid.y, launch->grid.z, launch->block.x,
                         launch->block.y, launch->block.z, failure->code_name);
    finding.notes[finding.note_count++] = "the kernel did not run";
  } else {
    finding.message = arena_format(arena, "`%s` failed: %s", failure->call.name, failure->reason);
  }
  finding.help = failure->help ? arena_format(arena, "%s", failure->help) : NULL;
  add_host_location(&finding, failure->call.caller, label);
  add_host_location(&finding, failure->related, failure->related_label);
  if (failure->region) add_region_locations(arena, &finding, failure->region);
  return finding;
}

static Finding as_error(const Unasked *unasked) {
  Finding finding = unasked->finding;
  finding.notes[finding.note_count++] =
      unasked->code < 0 ? "the call did nothing; check the status that each call returns"
      : finding.kernel
          ? "the program never asked for this error; `cudaGetLastError()` after a launch "
            "returns it"
          : "the program never asked for this error; check what each call returns, and "
            "print `cudaGetErrorString` of it";
  return finding;
}

// Reading what the failed call would have written is not reported as a second mistake.
static void excuse_output(Region *region, uint64_t offset, void *context) {
  (void)offset, (void)context;
  memory_excuse(region);
}

// After an allocation failed unnoticed, its null pointer makes other calls fail.
static bool is_consequence(HostChecks *checks, const FailedCall *failure) {
  if (failure->code == OUT_OF_MEMORY || failure->region || failure->launch) return false;
  VEC_FOR_EACH (earlier, &checks->unasked)
    if (earlier->code == OUT_OF_MEMORY) return true;
  return false;
}

static Unasked *count_failure(HostChecks *checks, const FailedCall *failure) {
  VEC_FOR_EACH (earlier, &checks->unasked) {
    if (earlier->finding.locations[0].host_return != failure->call.caller ||
        earlier->code != failure->code || !pthread_equal(earlier->thread, pthread_self()))
      continue;
    earlier->finding.count++;
    return earlier;
  }
  VEC_PUSH(&checks->unasked, (Unasked){.thread = pthread_self(), .code = failure->code});
  Unasked *added = &VEC_LAST(&checks->unasked);
  added->finding = describe(&added->arena, failure);
  return added;
}

static void call_failed(void *self, const FailedCall *failure) {
  HostChecks *checks = self;
  if (failure->launch) for_each_output(failure->launch, excuse_output, NULL);
  if (failure->unwritten && failure->unwritten->marks) memory_excuse(failure->unwritten);
  if (is_consequence(checks, failure)) return;
  // What is printed cannot be withdrawn, so there it is held back.
  Finding once = as_error(count_failure(checks, failure));
  once.count = 1;
  if (!channel_prints_findings()) channel_finding(&once);
}

// The last error speaks for its own thread; a message speaks for its code, in any thread.
static void error_asked(void *self, int code, bool is_last_error) {
  HostChecks *checks = self;
  size_t kept = 0;
  VEC_FOR_EACH (each, &checks->unasked) {
    if (is_last_error ? !pthread_equal(each->thread, pthread_self()) : each->code != code) {
      checks->unasked.items[kept++] = *each;
      continue;
    }
    Finding error = as_error(each);
    if (!channel_prints_findings()) channel_withdraw(&error);
    each->finding.only_warns = true;
    channel_finding(&each->finding);
    arena_free(&each->arena);
  }
  checks->unasked.count = kept;
}

void api_errors_flush(HostChecks *checks) {
  VEC_FOR_EACH (each, &checks->unasked) {
    Finding error = as_error(each);
    if (channel_prints_findings()) channel_finding(&error);
    arena_free(&each->arena);
  }
  checks->unasked.count = 0;
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  HostChecks *checks = self;
  (void)status, (void)unprinted_bytes;
  api_errors_flush(checks);
}

const WorkObserver api_error_check = {
    .call_failed = call_failed, .error_asked = error_asked, .process_exits = process_exits};
