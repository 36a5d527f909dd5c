#include "tool/grade/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "tool/grade/unicode.h"

enum { BLOCK_BYTES = 1 << 16 };

static locale_t utf8_locale;

static void make_locale(void) { utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0); }

// libarchive converts between a name that is flagged as UTF-8 and the thread's locale, or else
// drops the name. Returns the locale to go back to.
static locale_t use_utf8(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_locale);
  return uselocale(utf8_locale);
}

static const char *cause(Zip *zip) {
  const char *message = archive_error_string(zip->archive);
  if (!message) message = "it is damaged";
  return unicode_name(&zip->arena, arena_string(&zip->arena, message, strcspn(message, "\n")),
                      "CP437");
}

void zip_open(Zip *zip, const char *path, bool may_be_tar) {
  *zip = (Zip){.archive = archive_read_new(), .path = path};
  archive_read_support_format_zip_seekable(zip->archive);
  if (may_be_tar) {
    archive_read_support_format_tar(zip->archive);
    archive_read_support_filter_gzip(zip->archive);
  }
  if (archive_read_open_filename(zip->archive, path, BLOCK_BYTES) != ARCHIVE_OK)
    zip->failure = cause(zip);
}

// Windows writes backslashes, and tar a leading "./".
static const char *tidy_path(Arena *arena, const char *path) {
  char *tidy = arena_alloc(arena, strlen(path) + 2), *out = tidy;
  if (*path == '/' || *path == '\\') *out++ = '/';
  for (size_t length; *path; path += length + (path[length] != '\0')) {
    length = strcspn(path, "/\\");
    if (!length || (length == 1 && *path == '.')) continue;
    if (out > tidy && out[-1] != '/') *out++ = '/';
    out = mempcpy(out, path, length);
  }
  return tidy;
}

static EntryKind kind_of(struct archive_entry *entry) {
  if (archive_entry_hardlink(entry) || archive_entry_filetype(entry) == AE_IFLNK) return ENTRY_LINK;
  if (archive_entry_filetype(entry) == AE_IFDIR) return ENTRY_FOLDER;
  return archive_entry_filetype(entry) == AE_IFREG ? ENTRY_FILE : ENTRY_SPECIAL;
}

// libarchive will not go on after a damaged entry, but can pass over it unread.
static void start_again(Zip *zip) {
  Zip old = *zip;
  zip_close(zip);
  for (zip_open(zip, old.path, false); zip->count < old.count && zip_next(zip);) continue;
}

bool zip_next(Zip *zip) {
  if (zip->is_stuck) start_again(zip);
  if (zip->failure) return false;
  arena_free(&zip->arena);
  locale_t before = use_utf8();
  struct archive_entry *entry = NULL;
  int status = archive_read_next_header(zip->archive, &entry);
  bool has_entry = status == ARCHIVE_OK || status == ARCHIVE_WARN;
  const char *name = has_entry ? archive_entry_pathname(entry) : NULL;
  uselocale(before);
  if (!has_entry && status != ARCHIVE_EOF) zip->failure = cause(zip);
  if (!has_entry) return false;
  zip->count++;
  zip->name = name
                  ? tidy_path(&zip->arena, unicode_name(&zip->arena, name, "CP437"))
                  : arena_format(&zip->arena, "(entry %zu, whose name cannot be read)", zip->count);
  zip->is_stream = archive_format(zip->archive) != ARCHIVE_FORMAT_ZIP;
  zip->kind = kind_of(entry);
  zip->bytes = (uint64_t)archive_entry_size(entry);
  zip->modified = archive_entry_mtime(entry);
  return true;
}

void zip_close(Zip *zip) {
  if (zip->archive) archive_read_free(zip->archive);
  arena_free(&zip->arena);
  *zip = (Zip){0};
}

CopyResult zip_copy(Zip *zip, const char *path, uint64_t most_bytes, Diag *diag) {
  Text content = {0};
  char block[BLOCK_BYTES];
  la_ssize_t got = 0;
  while (content.length <= most_bytes &&
         (got = archive_read_data(zip->archive, block, sizeof block)) > 0)
    text_append(&content, block, (size_t)got);
  zip->bytes = content.length;
  CopyResult result = got < 0 ? COPY_DAMAGED : got > 0 ? COPY_TOO_LARGE : COPY_DONE;
  zip->is_stuck = result == COPY_DAMAGED && !zip->is_stream;
  if (result == COPY_DAMAGED) diag_error(diag, "%s", cause(zip));
  if (result == COPY_DONE && !file_write(path, content.bytes, content.length, diag))
    result = COPY_NOT_WRITTEN;
  text_free(&content);
  return result;
}

static bool write_entry(struct archive *archive, const char *name, const char *path) {
  Arena arena = {0};
  size_t length = 0;
  const char *content = file_read(&arena, path, &length, NULL);
  struct archive_entry *entry = archive_entry_new();
  archive_entry_set_pathname(entry, name);
  archive_entry_set_mode(entry, AE_IFREG | 0644);
  archive_entry_set_size(entry, (la_int64_t)length);
  bool is_written = content && archive_write_header(archive, entry) >= ARCHIVE_WARN &&
                    archive_write_data(archive, content, length) == (la_ssize_t)length;
  archive_entry_free(entry);
  arena_free(&arena);
  return is_written;
}

void zip_write(Draft *draft, const Strings *files) {
  if (draft->error) return;
  locale_t before = use_utf8();
  struct archive *archive = archive_write_new();
  archive_write_set_format_zip(archive);
  archive_write_set_bytes_in_last_block(archive, 1);
  bool is_written = archive_write_open_FILE(archive, draft->stream) == ARCHIVE_OK;
  for (size_t i = 0; is_written && i < files->count; i += 2)
    is_written = write_entry(archive, files->items[i], files->items[i + 1]);
  if (!is_written || archive_write_close(archive) != ARCHIVE_OK) draft->error = errno ? errno : EIO;
  archive_write_free(archive);
  uselocale(before);
}
