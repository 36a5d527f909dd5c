#include "gpu/api/cudart/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "gpu/api/cudart/runtime.h"

// Far longer than a busy machine stalls a process, so that the order is the same on every run.
enum { OVERDUE_MS = 500, OVERDUE_BYTES = 1 << 20 };

static Text waiting;
static int64_t collected_ms; // when the newest launch ended
static uint64_t printed_bytes, dropped_calls, admitted_calls;

uint64_t output_printed_bytes(void) { return printed_bytes; }

static int64_t now_ms(void) { return (int64_t)(clock_real_ns() / 1000000); }

void output_collect(LaunchResult *result) {
  if (result->printed.length) text_append(&waiting, result->printed.bytes, result->printed.length);
  if (waiting.length) collected_ms = now_ms();
  if (result->assertions.length) fputs(result->assertions.bytes, stderr);
  printed_bytes += result->printed.length;
  dropped_calls += result->dropped_prints;
  text_free(&result->printed);
  text_free(&result->assertions);
}

// After the flood, where it can be seen.
static void admit_dropped_calls(void) {
  if (dropped_calls == admitted_calls) return;
  admitted_calls = dropped_calls;
  fflush(stdout);
  fprintf(stderr,
          "warplab: the kernels have printed as much as they may; %" PRIu64
          " calls printed nothing\n",
          dropped_calls);
}

void output_flush(void) {
  if (waiting.length) fwrite(waiting.bytes, 1, waiting.length, stdout);
  text_free(&waiting);
  // A program that never ends hears again whenever the count has grown tenfold.
  if (dropped_calls / 10 >= admitted_calls) admit_dropped_calls();
}

void output_flush_dying(void) {
  // Another thread may be blocked with the stream locked.
  if (ftrylockfile(stdout) == 0) fflush(stdout);
  for (size_t done = 0; done < waiting.length;) {
    ssize_t written = write(STDOUT_FILENO, waiting.bytes + done, waiting.length - done);
    if (written <= 0) return;
    done += (size_t)written;
  }
}

void output_flush_overdue(void) {
  if (!waiting.length) return;
  if (waiting.length >= OVERDUE_BYTES || now_ms() - collected_ms >= OVERDUE_MS) output_flush();
}

uint64_t output_finish(void) {
  output_flush_overdue();
  admit_dropped_calls();
  if (waiting.length && !runtime.settings->check)
    fputs("warplab: the program ended without waiting for the GPU, so what its kernels printed is "
          "lost\n",
          stderr);
  return waiting.length;
}
