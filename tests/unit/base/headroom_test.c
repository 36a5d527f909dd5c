#include "unit.h"

#include <string.h>

#include "base/file.h"
#include "base/headroom.h"

static Arena arena;
static const char *root;

static void put(const char *name, const char *text) {
  const char *path = path_join(&arena, root, name);
  assert_true(folder_make(path_folder(&arena, path), NULL));
  assert_true(file_write(path, text, strlen(text), NULL));
}

static void the_tightest_limit_counts(void **state __attribute__((unused))) {
  root = folder_make_temporary(&arena, NULL, "headroom-test", NULL);
  assert_true(headroom_to_touch(root).bytes == UINT64_MAX);
  put("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:  70 kB\nSwapFree: 30 kB\n");
  assert_int_equal(headroom_to_touch(root).bytes, 102400);

  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  put("sys/fs/cgroup/job/memory.max", "9000\n");
  put("sys/fs/cgroup/job/memory.current", "5000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 4700\ninactive_file 200\nactive_file 100\n");
  assert_int_equal(headroom_to_touch(root).bytes, 4300);

  put("proc/self/cgroup", "4:memory:/docker/outside\n0::/\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "800\n");
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "500\n");
  put("sys/fs/cgroup/memory/memory.stat", "active_file 1\ntotal_active_file 20\n");
  assert_int_equal(headroom_to_touch(root).bytes, 320);
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "900\n");
  assert_int_equal(headroom_to_touch(root).bytes, 0);
  folder_remove(root);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_limit_counts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
