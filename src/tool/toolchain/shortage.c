#include "tool/toolchain/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/headroom.h"
#include "tool/toolchain/cache.h"

static bool says_any(const char *messages, const char *const *phrases) {
  for (; *phrases; phrases++)
    if (strcasestr(messages, *phrases)) return true;
  return false;
}

const char *shortage_explain(Arena *arena, const char *messages, const ProcessResult *result,
                             const char *folder, bool is_contained) {
  if (says_any(messages, STRINGS("Disk quota exceeded", "No space left on device")) &&
      (!is_contained || !cache_disk_has_room(folder)))
    return arena_format(arena,
                        "the disk that holds %s is full. Free some space, or set XDG_CACHE_HOME "
                        "and TMPDIR to folders on another",
                        folder);
  if (!is_contained && (result->signal == SIGXFSZ ||
                        says_any(messages, STRINGS("File size limit exceeded", "File too large"))))
    return "`ulimit -f` does not let it write its files";
  Headroom limit = headroom_ulimit();
  bool ran_out = result->signal ||
                 says_any(messages, STRINGS("failed to map segment", "cannot map zero-fill",
                                            "out of memory", "Cannot allocate memory", "bad_alloc",
                                            "memory exhausted", "command failed due to signal"));
  if (!ran_out || limit.bytes == UINT64_MAX) return NULL;
  return arena_format(arena,
                      "%s allows only %" PRIu64 " MB of memory, and it needs more. Raise the "
                      "limit, or work on a compute node",
                      limit.limit, limit.bytes >> 20);
}

bool shortage_spares_folder(Arena *arena, const char *folder) {
  enum { PROBE_BYTES = 1 << 20 }; // more than the channel of a run gives back when it ends
  char *path = arena_format(arena, "%s/probe-XXXXXX", folder);
  int file = mkostemp(path, O_CLOEXEC);
  if (file < 0) return false;
  unlink(path);
  int error = posix_fallocate(file, 0, PROBE_BYTES);
  return close(file) == 0 && error != ENOSPC && error != EDQUOT;
}
