#include "gpu/context/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

// Far longer than a busy machine stalls a process, so that the order is the same on every run.
enum { OVERDUE_MS = 500, OVERDUE_BYTES = 1 << 20 };

static int64_t now_ms(void) { return (int64_t)(clock_real_ns() / 1000000); }

void output_collect(KernelOutput *output, LaunchResult *result) {
  if (result->printed.length)
    text_append(&output->waiting, result->printed.bytes, result->printed.length);
  if (output->waiting.length) output->collected_ms = now_ms();
  if (result->assertions.length) fputs(result->assertions.bytes, stderr);
  output->printed_bytes += result->printed.length;
  output->dropped_calls += result->dropped_prints;
  text_free(&result->printed);
  text_free(&result->assertions);
}

// After the flood, where it can be seen.
static void admit_dropped_calls(KernelOutput *output) {
  if (output->dropped_calls == output->admitted_calls) return;
  output->admitted_calls = output->dropped_calls;
  fflush(stdout);
  fprintf(stderr,
          "warplab: the kernels have printed as much as they may; %" PRIu64
          " calls printed nothing\n",
          output->dropped_calls);
}

void output_flush(KernelOutput *output) {
  if (output->waiting.length) fwrite(output->waiting.bytes, 1, output->waiting.length, stdout);
  text_free(&output->waiting);
  // A program that never ends hears again whenever the count has grown tenfold.
  if (output->dropped_calls / 10 >= output->admitted_calls) admit_dropped_calls(output);
}

void output_flush_dying(KernelOutput *output) {
  // Another thread may be blocked with the stream locked.
  if (ftrylockfile(stdout) == 0) fflush(stdout);
  for (size_t done = 0; done < output->waiting.length;) {
    ssize_t written =
        write(STDOUT_FILENO, output->waiting.bytes + done, output->waiting.length - done);
    if (written <= 0) return;
    done += (size_t)written;
  }
}

void output_flush_overdue(KernelOutput *output) {
  if (!output->waiting.length) return;
  if (output->waiting.length >= OVERDUE_BYTES || now_ms() - output->collected_ms >= OVERDUE_MS)
    output_flush(output);
}

uint64_t output_finish(KernelOutput *output, bool warns_of_loss) {
  output_flush_overdue(output);
  admit_dropped_calls(output);
  if (output->waiting.length && warns_of_loss)
    fputs("warplab: the program ended without waiting for the GPU, so what its kernels printed is "
          "lost\n",
          stderr);
  return output->waiting.length;
}
