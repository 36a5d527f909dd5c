#include "tool/grade/seed.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>

bool seed_draw(uint64_t *seed, Diag *diag) {
  enum { LEAST = 1000000000 };
  if (getrandom(seed, sizeof *seed, 0) != sizeof *seed)
    return diag_error(diag, "cannot draw a seed: %s", strerror(errno));
  *seed = LEAST + *seed % (INT32_MAX - LEAST);
  return true;
}
