#include "cudart/progress.h"

#include <inttypes.h>
#include <stdio.h>

#include "cudart/runtime.h"

#define ERASE_LINE "\r\033[K"

static bool line_is_shown, warned_of_hours;

static void erase(void) {
  if (line_is_shown) fputs(ERASE_LINE, stderr);
  line_is_shown = false;
}

void progress_show(const Launch *launch, uint64_t finished_blocks, double seconds) {
  const char *name = kernel_info(launch->kernel)->name;
  uint64_t blocks = dim3_volume(launch->grid);
  double share = (double)finished_blocks / (double)blocks;
  if (finished_blocks && seconds / share > 3600 && !warned_of_hours) {
    erase();
    fprintf(stderr,
            "warplab: at this rate `%s` needs about %.1f hours on the virtual GPU; try a smaller "
            "size\n",
            name, seconds / share / 3600);
    warned_of_hours = true;
  }
  if (!runtime.settings->progress) return;
  fprintf(stderr, ERASE_LINE "warplab: `%.24s`: %" PRIu64 " of %" PRIu64 " blocks, %.0f s", name,
          finished_blocks, blocks, seconds);
  line_is_shown = true;
}

void progress_clear(void) {
  erase();
  warned_of_hours = false;
}
