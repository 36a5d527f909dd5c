#include "tool/grade/handin.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "tool/grade/unicode.h"

enum { FILE_BYTES = HANDIN_FILE_MB << 20, LONGEST_NAME_BYTES = 1024 };

static void add(Handin *handin, HandinFile file) {
  file.name = arena_format(&handin->arena, "%.*s", LONGEST_NAME_BYTES, file.name);
  VEC_PUSH(&handin->files, file);
}

static void refuse(Handin *handin, HandinFile file, const char *refusal) {
  file.path = NULL;
  file.refusal = refusal;
  add(handin, file);
}

static const char *too_large(Handin *handin) {
  return arena_format(&handin->arena, "is larger than %d MB", HANDIN_FILE_MB);
}

static const char *unreadable(Handin *handin, const char *cause) {
  return arena_format(&handin->arena, "cannot be read (%s)", cause);
}

// Counts one more entry.
static bool has_room(Handin *handin) {
  if (++handin->entries > HANDIN_FILES)
    handin->refusal =
        arena_format(&handin->arena, "the submission has more than %d files", HANDIN_FILES);
  return !handin->refusal;
}

static void count_bytes(Handin *handin, uint64_t bytes) {
  handin->unpacked_bytes += bytes;
  if (handin->unpacked_bytes > (uint64_t)HANDIN_TOTAL_MB << 20)
    handin->refusal =
        arena_format(&handin->arena, "the submission expands to more than %d MB", HANDIN_TOTAL_MB);
}

static bool unpack(Handin *handin, HandinFile archive, int depth, Diag *diag);

static bool add_or_unpack(Handin *handin, HandinFile file, int depth, Diag *diag) {
  if (name_archive_suffix(path_name(file.name))) return unpack(handin, file, depth + 1, diag);
  add(handin, file);
  return true;
}

// `own` is the entry's name in its archive.
static const char *entry_refusal(Handin *handin, const Zip *zip, const char *own) {
  if (name_escapes(own)) return "has a path that leads out of its zip";
  if (strlen(own) > LONGEST_NAME_BYTES) return "has too long a name";
  if (zip->kind == ENTRY_LINK) return "is a link";
  if (zip->kind == ENTRY_SPECIAL) return "is not a regular file";
  return zip->bytes > FILE_BYTES ? too_large(handin) : NULL;
}

static bool take_entry(Handin *handin, Zip *zip, const char *own, HandinFile file, int depth,
                       Diag *diag) {
  if (!has_room(handin) || zip->kind == ENTRY_FOLDER) return true;
  if (name_is_litter(own) && !name_escapes(own)) return true;
  file.modified = zip->modified;
  const char *refusal = entry_refusal(handin, zip, own);
  if (!refusal) {
    file.path = arena_format(&handin->arena, "%s/%zu", handin->scratch, handin->entries);
    CopyResult copy = zip_copy(zip, file.path, FILE_BYTES, diag);
    count_bytes(handin, zip->bytes);
    if (copy == COPY_NOT_WRITTEN) return false;
    if (copy == COPY_DONE) return add_or_unpack(handin, file, depth, diag);
    refusal = copy == COPY_TOO_LARGE ? too_large(handin) : unreadable(handin, diag->message);
  }
  refuse(handin, file, refusal);
  return true;
}

static bool unpack(Handin *handin, HandinFile archive, int depth, Diag *diag) {
  if (depth > HANDIN_ARCHIVE_DEPTH) {
    refuse(handin, archive, "lies inside too many other archives");
    return true;
  }
  int stem = (int)(strlen(archive.name) - name_archive_suffix(archive.name));
  bool is_written = true;
  Zip zip;
  for (zip_open(&zip, archive.path, true); is_written && !handin->refusal && zip_next(&zip);) {
    // To pass over an entry of a compressed tar is to expand it.
    bool is_skipped = name_is_litter(zip.name) || entry_refusal(handin, &zip, zip.name);
    if (is_skipped && zip.is_stream) count_bytes(handin, zip.bytes);
    HandinFile file = {.name = arena_format(&zip.arena, "%.*s/%s", stem, archive.name, zip.name),
                       .upload = archive.upload};
    is_written = take_entry(handin, &zip, zip.name, file, depth, diag);
  }
  if (zip.failure) refuse(handin, archive, unreadable(handin, zip.failure));
  zip_close(&zip);
  return is_written;
}

static bool gather_from_zip(Handin *handin, const Class *class, const Student *student,
                            Zip *download, Diag *diag) {
  if (!download->archive || download->failure || download->count >= student->first_entry) {
    zip_close(download);
    zip_open(download, class->path, false);
  }
  while (download->count < student->last_entry && !handin->refusal) {
    if (!zip_next(download))
      return diag_error(diag, "cannot read %s any more: %s", class->path,
                        download->failure ? download->failure : "it has changed");
    HandinFile file = {0};
    if (download->count < student->first_entry ||
        class_owner(&download->arena, class, download->name, download->kind == ENTRY_FOLDER,
                    &file.name, &file.upload) != student)
      continue;
    if (!take_entry(handin, download, file.name, file, 0, diag)) return false;
  }
  return true;
}

// `root` is the real path of the student's folder, or NULL while `file` is still that folder.
static bool gather_path(Handin *handin, const char *root, HandinFile file, Diag *diag) {
  Arena *arena = &handin->arena;
  struct stat status;
  if (!has_room(handin)) return true;
  if (lstat(file.path, &status) == 0 && S_ISLNK(status.st_mode)) {
    file.path = path_resolve(arena, file.path);
    if (!file.path || !root || !path_is_inside(file.path, root) || file_is_folder(file.path)) {
      refuse(handin, file, "is a link, and not to a file of the submission");
      return true;
    }
  }
  const char **names = NULL;
  if (lstat(file.path, &status) != 0 || access(file.path, R_OK) != 0 ||
      (S_ISDIR(status.st_mode) && !(names = folder_list(arena, file.path, NULL))))
    refuse(handin, file, unreadable(handin, strerror(errno)));
  else if (!names && !S_ISREG(status.st_mode))
    refuse(handin, file, "is not a regular file");
  else if (!names && status.st_size > FILE_BYTES)
    refuse(handin, file, too_large(handin));
  else if (!names) {
    file.modified = status.st_mtime;
    return add_or_unpack(handin, file, 0, diag);
  }
  if (!root) root = path_resolve(arena, file.path);
  for (; names && *names; names++) {
    HandinFile child = {.name = path_join(arena, file.name, unicode_name(arena, *names, "CP1252")),
                        .path = path_join(arena, file.path, *names)};
    if (!name_is_litter(*names) && !gather_path(handin, root, child, diag)) return false;
  }
  return true;
}

bool handin_gather(Handin *handin, const Class *class, const Student *student, Zip *download,
                   Diag *diag) {
  *handin = (Handin){0};
  Arena *arena = &handin->arena;
  const char *scratch = folder_make_temporary(arena, NULL, "warplab-grade", diag);
  if (!scratch) return false;
  handin->scratch = path_resolve(arena, scratch);
  if (class->is_zip) return gather_from_zip(handin, class, student, download, diag);
  for (size_t i = 0; i < student->paths.count; i++) {
    const char *path = student->paths.items[i];
    SubmissionName name = name_parse(arena, path_name(path), file_is_folder(path));
    HandinFile file = {
        .name = unicode_name(arena, name.original, "CP1252"), .path = path, .upload = name.upload};
    if (!gather_path(handin, NULL, file, diag)) return false;
  }
  return true;
}

void handin_free(Handin *handin) {
  if (handin->scratch) folder_remove(handin->scratch);
  VEC_FREE(&handin->files);
  arena_free(&handin->arena);
  *handin = (Handin){0};
}
