#include "gpu/context/progress.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"

#define ERASE_LINE "\r\033[K"

enum { HOUR_SECONDS = 3600, PATIENCE_SECONDS = 5, CONVINCING_SECONDS = 3 };

void progress_erase(ShownLaunch *shown) {
  if (shown->line_is_shown) fputs(ERASE_LINE, stderr);
  shown->line_is_shown = false;
}

// Before any block has finished, each is taken to last as long as the first.
static double expected_seconds(const Launch *launch, const Progress *progress) {
  double blocks = (double)dim3_volume(launch->grid);
  double this_block = progress->seconds + progress->loop_seconds_left;
  if (progress->finished_blocks) {
    double all = progress->seconds * blocks / (double)progress->finished_blocks;
    return all > this_block ? all : this_block;
  }
  bool run_together = launch->is_cooperative || kernel_info(launch->kernel)->polls;
  return run_together ? this_block : this_block * blocks / progress->workers;
}

static void warn_of_hours(ShownLaunch *shown, const char *name, const Progress *progress,
                          double hours) {
  bool is_least = !progress->finished_blocks && progress->loop_seconds_left == 0;
  progress_erase(shown);
  fprintf(stderr, "warplab: at this rate `%s` needs %s %.*f hours on the virtual GPU", name,
          is_least ? "over" : "about", hours < 100, hours);
  if (progress->loop_seconds_left > 0 && progress->loop.file)
    fprintf(stderr, ", if the loop at %s:%u runs to its bound", path_name(progress->loop.file),
            progress->loop.line);
  else if (!progress->finished_blocks)
    fputs(", if every block takes as long as the first", stderr);
  fputs("; try a smaller size\n", stderr);
  shown->warned_of_hours = true;
}

static void warn(ShownLaunch *shown, const Progress *progress) {
  const Launch *launch = &shown->launch;
  const char *name = kernel_info(launch->kernel)->name;
  double seconds = expected_seconds(launch, progress);
  if (progress->finished_blocks > shown->last_advance.finished_blocks)
    shown->last_advance = *progress;
  // The first blocks run before their kernel is compiled, and may have more to do than the rest.
  if (seconds <= HOUR_SECONDS || shown->long_since == 0)
    shown->long_since = seconds > HOUR_SECONDS ? progress->seconds : 0;
  if (shown->long_since > 0 && progress->seconds >= shown->long_since + CONVINCING_SECONDS) {
    warn_of_hours(shown, name, progress, seconds / HOUR_SECONDS);
  } else if (progress->loop_seconds_left == 0 && shown->long_since == 0 &&
             !shown->warned_of_silence &&
             progress->seconds > shown->last_advance.seconds + PATIENCE_SECONDS) {
    progress_erase(shown);
    fprintf(stderr,
            "warplab: no block of `%s` has finished in %d s. If it never ends, Ctrl-C shows where "
            "it is\n",
            name, PATIENCE_SECONDS);
    shown->warned_of_silence = true;
  }
}

static void show(const Launch *launch, const Progress *progress) {
  ShownLaunch *shown = (ShownLaunch *)launch;
  // A limit on work ends the launch long before.
  if (!shown->warned_of_hours && !launch->work_limit) warn(shown, progress);
  if (!shown->shows_line) return;
  fprintf(stderr, ERASE_LINE "warplab: `%.24s`: %" PRIu64 " of %" PRIu64 " blocks, %.0f s",
          kernel_info(launch->kernel)->name, progress->finished_blocks, dim3_volume(launch->grid),
          progress->seconds);
  shown->line_is_shown = true;
}

void progress_watch(ShownLaunch *shown, bool shows_line) {
  shown->shows_line = shows_line;
  shown->launch.progress = show;
}
