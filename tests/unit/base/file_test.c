#include "unit.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static Arena arena;
static const char *root;

static const char *at(const char *name) { return path_join(&arena, root, name); }

static int make_root(void **state __attribute__((unused))) {
  root = folder_make_temporary(&arena, NULL, "file-test", NULL);
  return !root;
}

static int remove_root(void **state __attribute__((unused))) {
  bool removed = folder_remove(root) && !file_exists(root);
  arena_free(&arena);
  return !removed;
}

TEST(a_write_keeps_bytes_mode_and_links_and_leaves_no_draft) {
  size_t length;
  struct stat status;
  assert_true(file_write(at("file"), "old", 3, NULL));
  assert_int_equal(chmod(at("file"), 0750), 0);
  assert_int_equal(symlink("file", at("link")), 0);
  assert_true(file_write(at("link"), "a\0b", 3, NULL));
  assert_memory_equal(file_read(&arena, at("file"), &length, NULL), "a\0b", 4);
  assert_int_equal(length, 3);
  assert_int_equal(stat(at("file"), &status), 0);
  assert_int_equal(status.st_mode & 0777, 0750);
  const char **names = folder_list(&arena, root, NULL);
  assert_string_equal(names[0], "file");
  assert_string_equal(names[1], "link");
  assert_null(names[2]);
}

TEST(failures_name_the_path_and_the_reason) {
  Diag diag;
  assert_null(file_read(&arena, root, NULL, &diag));
  assert_non_null(strstr(diag.message, "Is a directory"));
  assert_false(file_write(at("absent/file"), "", 0, &diag));
  assert_non_null(strstr(diag.message, "absent/file: No such file"));
  assert_true(file_write(at("file"), "", 0, NULL));
  assert_false(folder_make(at("file"), &diag));
}

TEST(removing_a_tree_follows_no_link) {
  assert_true(folder_make(at("tree/a//b/"), NULL));
  assert_true(folder_make(at("kept/inside"), NULL));
  assert_int_equal(symlink(at("kept"), at("tree/a/link")), 0);
  assert_true(folder_remove(at("tree")));
  assert_false(file_exists(at("tree")));
  assert_true(file_is_folder(at("kept/inside")));
}

TEST(paths_come_apart) {
  assert_string_equal(path_folder(&arena, "a/b.cu"), "a");
  assert_string_equal(path_folder(&arena, "b.cu"), ".");
  assert_string_equal(path_folder(&arena, "/b"), "/");
  assert_string_equal(path_extension("a.d/b"), "");
  assert_string_equal(path_extension("a.tar.gz"), ".gz");
  assert_string_equal(path_join(&arena, "/", "a"), "/a");
  assert_string_equal(path_absolute(&arena, "/a"), "/a");
}

// A file system soon gives a removed folder's inode to another thread's new one.
static void *churn(void *lost) {
  for (int i = 0; i < 500; i++) {
    Arena own = {0};
    const char *folder = folder_make_temporary(&own, root, "churn", NULL);
    folder_make(path_join(&own, folder, "a/b"), NULL);
    folder_sweep_temporary(root);
    *(int *)lost += !file_is_folder(path_join(&own, folder, "a/b"));
    folder_remove(folder);
    arena_free(&own);
  }
  return NULL;
}

TEST(sweeping_spares_folders_in_use) {
  pthread_t threads[4];
  int lost[4] = {0};
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, churn, &lost[i]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  assert_int_equal(lost[0] + lost[1] + lost[2] + lost[3], 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void) {
  const struct CMUnitTest tests[] = {
      IN_FOLDER(a_write_keeps_bytes_mode_and_links_and_leaves_no_draft),
      IN_FOLDER(failures_name_the_path_and_the_reason), IN_FOLDER(removing_a_tree_follows_no_link),
      IN_FOLDER(paths_come_apart), IN_FOLDER(sweeping_spares_folders_in_use)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
