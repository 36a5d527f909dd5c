#include "base/headroom.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/alloc.h"
#include "base/file.h"

static const Headroom UNLIMITED = {UINT64_MAX, "nothing"};

static const struct {
  unsigned resource;
  const char *name, *field; // of /proc/self/status
} ULIMITS[] = {{RLIMIT_AS, "`ulimit -v`", "\nVmSize:"}, {RLIMIT_DATA, "`ulimit -d`", "\nVmData:"}};

// The two versions of control groups.
typedef struct {
  const char *line, *mount, *limit, *usage, *active_cache, *inactive_cache;
} Hierarchy;

static const Hierarchy HIERARCHIES[] = {{"\n0::", "/sys/fs/cgroup", "memory.max", "memory.current",
                                         "\nactive_file ", "\ninactive_file "},
                                        {":memory:", "/sys/fs/cgroup/memory",
                                         "memory.limit_in_bytes", "memory.usage_in_bytes",
                                         "\ntotal_active_file ", "\ntotal_inactive_file "}};

// After a line break, so that the first line is found like any other.
static const char *read_in(Arena *arena, const char *folder, const char *name) {
  const char *text = file_read(arena, arena_format(arena, "%s/%s", folder, name), NULL, NULL);
  return arena_format(arena, "\n%s", text ? text : "");
}

static uint64_t number_after(const char *text, const char *label) {
  const char *at = strstr(text, label);
  return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

static void lower(Headroom *room, uint64_t most, uint64_t used, const char *limit) {
  uint64_t left = most > used ? most - used : 0;
  if (left < room->bytes) *room = (Headroom){left, limit};
}

// A group's usage includes cached files, which Linux drops before it kills.
static void lower_to_group(Arena *arena, Headroom *room, const Hierarchy *kind,
                           const char *folder) {
  uint64_t most = number_after(read_in(arena, folder, kind->limit), "\n");
  if (!most || most > UINT64_C(1) << 62) return; // "max", no such file, or version 1's infinity
  const char *facts = read_in(arena, folder, "memory.stat");
  uint64_t cached =
      number_after(facts, kind->active_cache) + number_after(facts, kind->inactive_cache);
  lower(room, most + cached, number_after(read_in(arena, folder, kind->usage), "\n"),
        "the job's or container's limit on memory");
}

// Slurm puts its limit on an ancestor, and a container sees its own group as the root.
static void lower_to_groups(Arena *arena, Headroom *room, const char *root) {
  const char *groups = read_in(arena, root, "proc/self/cgroup");
  for (const Hierarchy *kind = HIERARCHIES; kind < HIERARCHIES + COUNT_OF(HIERARCHIES); kind++) {
    const char *line = strstr(groups, kind->line);
    if (!line) continue;
    line += strlen(kind->line);
    char *group = arena_string(arena, line, strcspn(line, "\n"));
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
      *end = '\0';
      lower_to_group(arena, room, kind, arena_format(arena, "%s%s%s", root, kind->mount, group));
    }
  }
}

Headroom headroom_to_touch(const char *root) {
  Arena arena = {0};
  Headroom room = UNLIMITED;
  const char *machine = read_in(&arena, root, "proc/meminfo");
  uint64_t free_kb =
      number_after(machine, "\nMemAvailable:") + number_after(machine, "\nSwapFree:");
  if (strstr(machine, "\nMemAvailable:")) lower(&room, free_kb << 10, 0, "the free memory");
  lower_to_groups(&arena, &room, root);
  arena_free(&arena);
  return room;
}

static Headroom under_ulimits(bool less_what_is_used) {
  Arena arena = {0};
  Headroom room = UNLIMITED;
  for (size_t i = 0; i < COUNT_OF(ULIMITS); i++) {
    struct rlimit limit;
    if (getrlimit(ULIMITS[i].resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const char *status = less_what_is_used ? read_in(&arena, "/proc/self", "status") : "";
    lower(&room, limit.rlim_cur, number_after(status, ULIMITS[i].field) << 10, ULIMITS[i].name);
  }
  arena_free(&arena);
  return room;
}

Headroom headroom_to_map(void) { return under_ulimits(true); }
Headroom headroom_ulimit(void) { return under_ulimits(false); }
