#include "tool/toolchain/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/headroom.h"
#include "base/strings.h"

static bool says_any(const char *messages, const char *const *phrases) {
  for (; *phrases; phrases++)
    if (strcasestr(messages, *phrases)) return true;
  return false;
}

const char *shortage_explain(Arena *arena, const char *messages, const ProcessResult *result,
                             const char *folder, bool is_contained) {
  if (says_any(messages, STRINGS("Disk quota exceeded", "No space left on device")) &&
      (!is_contained || !shortage_has_room(folder, ROOM_FOR_THE_CACHE)))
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

bool shortage_has_room(const char *folder, Room room) {
  enum { LEAST_FREE_FILES = 64 };
  struct statvfs disk;
  if (statvfs(folder, &disk) != 0 || (disk.f_blocks && disk.f_bavail * disk.f_frsize < room) ||
      (disk.f_files && disk.f_favail < LEAST_FREE_FILES))
    return false;
  // Only a write shows a quota.
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/probe-XXXXXX", folder);
  int file = mkostemp(path, O_CLOEXEC);
  if (file < 0) return false;
  unlink(path);
  int error = posix_fallocate(file, 0, ROOM_FOR_OUTPUTS);
  return close(file) == 0 && error != ENOSPC && error != EDQUOT;
}
