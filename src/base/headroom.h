// How much more memory this process may take, by what Linux says of the machine, of the process's
// control groups and of its `ulimit`.
#pragma once
#include <stdint.h>

typedef struct {
  uint64_t bytes;    // UINT64_MAX if nothing limits it
  const char *limit; // for messages, as "`ulimit -v`"
} Headroom;

// Memory that may be touched. Past it, Linux kills the process. `root` is "", or for a test the
// folder that holds proc/ and sys/.
Headroom headroom_to_touch(const char *root);
// Addresses that may be mapped, touched or not. Past them, mmap and malloc fail.
Headroom headroom_to_map(void);
// The lower of `ulimit -v` and `ulimit -d` itself.
Headroom headroom_ulimit(void);
