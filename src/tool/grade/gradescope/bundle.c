#include "tool/grade/gradescope/bundle.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/file.h"
#include "tool/toolchain/install.h"

enum { DEEPEST_FOLDER = 16 };

typedef struct {
  Arena *arena;
  struct archive *zip;
  Text bytes;
  Strings left_out; // real paths
  Diag *diag;
} Bundle;

static la_ssize_t collect(struct archive *zip, void *bytes, const void *more, size_t length) {
  (void)zip;
  text_append(bytes, more, length);
  return (la_ssize_t)length;
}

static bool add_bytes(Bundle *bundle, const char *name, const char *bytes, size_t length,
                      bool is_executable) {
  struct archive_entry *entry = archive_entry_new();
  archive_entry_set_pathname(entry, name);
  archive_entry_set_mode(entry, S_IFREG | (is_executable ? 0755 : 0644));
  archive_entry_set_size(entry, (la_int64_t)length);
  archive_entry_set_mtime(entry, time(NULL), 0);
  bool added = archive_write_header(bundle->zip, entry) >= ARCHIVE_WARN &&
               archive_write_data(bundle->zip, bytes, length) == (la_ssize_t)length;
  archive_entry_free(entry);
  return added || diag_error(bundle->diag, "cannot add %s to the zip: %s", name,
                             archive_error_string(bundle->zip));
}

static bool add_file(Bundle *bundle, const char *name, const char *path, bool is_executable) {
  Arena arena = {0};
  size_t length = 0;
  const char *bytes = file_read(&arena, path, &length, bundle->diag);
  bool added = bytes && add_bytes(bundle, name, bytes, length, is_executable);
  arena_free(&arena);
  return added;
}

static bool is_left_out(const Bundle *bundle, const char *path) {
  const char *real = path_resolve(bundle->arena, path);
  return *path_name(path) == '.' || (real && strings_have(&bundle->left_out, real));
}

// Links are followed, since their targets will not be there.
static bool add_tree(Bundle *bundle, const char *name, const char *path, int depth) {
  Arena *arena = bundle->arena;
  struct stat status;
  if (stat(path, &status) != 0)
    return diag_error(bundle->diag, "cannot read %s: %s", path, strerror(errno));
  if (S_ISREG(status.st_mode)) return add_file(bundle, name, path, status.st_mode & S_IXUSR);
  if (!S_ISDIR(status.st_mode)) return true;
  if (depth > DEEPEST_FOLDER)
    return diag_error(bundle->diag, "%s is too deep; does a link lead in a circle?", path);
  const char **children = folder_list(arena, path, bundle->diag);
  for (const char **child = children; child && *child; child++) {
    const char *inner = path_join(arena, path, *child);
    if (!is_left_out(bundle, inner) &&
        !add_tree(bundle, path_join(arena, name, *child), inner, depth + 1))
      return false;
  }
  return children != NULL;
}

// Of a pack's folder, which may also hold earlier zips or a class's submissions, only its chapters.
static bool add_pack(Bundle *bundle, const Pack *pack, const Assignment *assignment) {
  Arena *arena = bundle->arena;
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++) {
    const char *real = path_resolve(arena, lab->folder);
    if (real && !strings_have(&assignment->labs, lab->name))
      strings_add(arena, &bundle->left_out, real);
  }
  Strings names = {0};
  strings_add(arena, &names, "pack.ini");
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++)
    if (strings_have(&assignment->labs, lab->name) && !strings_have(&names, lab->chapter_folder))
      strings_add(arena, &names, lab->chapter_folder);
  for (const char **name = names.items; *name; name++)
    if (!add_tree(bundle, path_join(arena, "pack", *name), pack_path(arena, pack->folder, *name),
                  0))
      return false;
  return true;
}

// As plain text, for setup.sh to read.
static bool add_packages(Bundle *bundle, const Pack *pack) {
  const char *path = pack_path(bundle->arena, pack->folder, "packages.txt");
  if (!file_exists(path)) return true;
  const char *text = pack_read_text(bundle->arena, path, bundle->diag);
  return text && add_bytes(bundle, "pack/packages.txt", text, strlen(text), false);
}

static bool add_warplab(Bundle *bundle) {
  Arena *arena = bundle->arena;
  const char *share = install_path(arena, "share/warplab/gradescope");
  for (const char *const *name = STRINGS("setup.sh", "run_autograder", "warplab.tar.gz"); *name;
       name++)
    if (!add_file(bundle, *name, path_join(arena, share, *name), !strstr(*name, ".tar")))
      return false;
  return add_tree(bundle, "harness", path_join(arena, pack_builtin_folder(arena), "harness"), 0);
}

bool bundle_write(Arena *arena, const Pack *pack, const Assignment *assignment, const char *path,
                  Diag *diag) {
  Bundle bundle = {.arena = arena, .zip = archive_write_new(), .diag = diag};
  const char *choices = assignment_text(arena, assignment);
  archive_write_set_format_zip(bundle.zip);
  archive_write_set_bytes_in_last_block(bundle.zip, 1);
  archive_write_open(bundle.zip, &bundle.bytes, NULL, collect, NULL);
  bool written = add_warplab(&bundle) && add_pack(&bundle, pack, assignment) &&
                 add_packages(&bundle, pack) &&
                 add_bytes(&bundle, ASSIGNMENT_FILE, choices, strlen(choices), false);
  archive_write_free(bundle.zip);
  written = written && file_write(path, bundle.bytes.bytes, bundle.bytes.length, diag);
  text_free(&bundle.bytes);
  return written;
}
