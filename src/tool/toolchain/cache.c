#include "tool/toolchain/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/vec.h"
#include "tool/toolchain/shortage.h"

static const char FORMAT[] = "warplab cache 1";
enum {
  DEFAULT_LIMIT_MB = 512,
  BLOCK_BYTES = 4096,
  IN_USE_SECONDS = 10 * 60,       // another command may be about to link or run what is this new
  ABANDONED_SECONDS = 6 * 60 * 60 // a scratch folder this old belongs to a killed command
};

static bool is_usable(const char *folder) {
  struct statvfs disk;
  return folder_make(folder, NULL) && access(folder, R_OK | W_OK | X_OK) == 0 &&
         statvfs(folder, &disk) == 0 && !(disk.f_flag & ST_NOEXEC) &&
         shortage_has_room(folder, ROOM_FOR_THE_CACHE);
}

bool cache_open(Arena *arena, Cache *cache, Diag *diag) {
  const char *usual = cache_usual_folder(arena);
  cache->folder = usual ? path_join(arena, usual, CACHE_BUILDS) : NULL;
  cache->is_temporary = !usual || !is_usable(cache->folder);
  if (cache->is_temporary) cache->folder = folder_make_temporary(arena, NULL, "warplab", diag);
  return cache->folder != NULL;
}

char *cache_make_scratch(Arena *arena, const Cache *cache, Diag *diag) {
  return folder_make_temporary(arena, cache->folder, "scratch", diag);
}

static const char *entry_path(Arena *arena, const Cache *cache, Digest key) {
  return arena_format(arena, "%s/%s.entry", cache->folder, digest_name(arena, key));
}

static const char *content_name(Arena *arena, const char *path) {
  Digest digest = {0};
  digest_content(&digest, path);
  return digest_name(arena, digest);
}

// An entry is NUL-terminated strings, so that paths and messages may hold any other byte:
//   format, product, messages, digest of the dependencies, file... "", folder... "", checksum
static void put(Text *record, const char *field) { text_append(record, field, strlen(field) + 1); }

static void put_list(Text *record, const Strings *list) {
  for (size_t i = 0; i < list->count; i++) put(record, list->items[i]);
  put(record, "");
}

static const char *take(const char **next) {
  const char *field = *next;
  *next += strlen(field) + 1;
  return field;
}

static void take_list(Arena *arena, const char **next, Strings *list) {
  for (const char *item; *(item = take(next));) strings_add(arena, list, item);
}

static Digest checksum(const char *bytes, size_t length) {
  Digest digest = {0};
  digest_bytes(&digest, bytes, length);
  return digest;
}

static const char *read_record(Arena *arena, const char *path) {
  size_t length;
  const char *record = file_read(arena, path, &length, NULL);
  if (!record || length < sizeof(Digest)) return NULL;
  Digest expected = checksum(record, length - sizeof expected);
  if (memcmp(record + length - sizeof expected, &expected, sizeof expected) != 0) return NULL;
  return strcmp(take(&record), FORMAT) == 0 ? record : NULL;
}

bool cache_find(Arena *arena, const Cache *cache, Digest key, CacheEntry *entry) {
  const char *path = entry_path(arena, cache, key), *next = read_record(arena, path);
  if (!next) return false;
  const char *product = take(&next);
  CacheEntry found = {.path = path_join(arena, cache->folder, product), .messages = take(&next)};
  const char *recorded = take(&next);
  take_list(arena, &next, &found.depends.files);
  take_list(arena, &next, &found.depends.folders);
  if (strcmp(recorded, digest_name(arena, depends_digest(&found.depends))) != 0) return false;
  // The times say what was used last. The product's comes first, to keep it from being trimmed.
  utimensat(AT_FDCWD, found.path, NULL, 0);
  utimensat(AT_FDCWD, path, NULL, 0);
  const char *content = content_name(arena, found.path);
  if (!text_starts_with(product, content) || access(found.path, X_OK) != 0) return false;
  *entry = found;
  return true;
}

size_t cache_count_in_use(Arena *arena, const Cache *cache, const char *name) {
  const char *pattern = arena_format(arena, "*-%s", name);
  size_t count = 0;
  for (const char **one = folder_list(arena, cache->folder, NULL); one && *one; one++) {
    struct stat status;
    count += pattern_matches(pattern, *one) &&
             stat(path_join(arena, cache->folder, *one), &status) == 0 &&
             time(NULL) - status.st_mtime <= IN_USE_SECONDS;
  }
  return count;
}

typedef struct {
  const char *path;
  time_t used;
  size_t bytes;
} Kept;

static int by_newest(const void *a, const void *b) {
  time_t first = ((const Kept *)a)->used, second = ((const Kept *)b)->used;
  return (first < second) - (first > second);
}

typedef VEC(Kept) KeptList;

static size_t bytes_under(Arena *arena, const char *path) {
  struct stat status;
  if (lstat(path, &status) != 0) return 0;
  size_t bytes = align_up((size_t)status.st_size, BLOCK_BYTES);
  const char **names = S_ISDIR(status.st_mode) ? folder_list(arena, path, NULL) : NULL;
  for (; names && *names; names++) bytes += bytes_under(arena, path_join(arena, path, *names));
  return bytes;
}

static void list_part(Arena *arena, const char *folder, KeptList *list) {
  for (const char **name = folder_list(arena, folder, NULL); name && *name; name++) {
    const char *path = path_join(arena, folder, *name);
    struct stat status;
    if (lstat(path, &status) != 0) continue;
    if (!text_starts_with(*name, "scratch-"))
      VEC_PUSH(list, (Kept){path, status.st_mtime, bytes_under(arena, path)});
    else if (time(NULL) - status.st_mtime > ABANDONED_SECONDS)
      folder_remove(path);
  }
}

static void trim(Arena *arena, const char *root, size_t limit_bytes) {
  KeptList kept = {0};
  for (const char *const *part = STRINGS(CACHE_BUILDS, CACHE_PRELUDES, CACHE_LABS); *part; part++)
    list_part(arena, path_join(arena, root, *part), &kept);
  if (kept.count) qsort(kept.items, kept.count, sizeof(Kept), by_newest);
  size_t total_bytes = 0;
  VEC_FOR_EACH (one, &kept) {
    total_bytes += one->bytes;
    if (total_bytes > limit_bytes && time(NULL) - one->used > IN_USE_SECONDS)
      folder_remove(one->path);
  }
  VEC_FREE(&kept);
}

// Listing the cache at every build would be slow. A ledger grows by a byte for each block added,
// and the cache is trimmed to nine tenths of its limit whenever the other tenth has been used.
static void account(Arena *arena, const Cache *cache, const char *product) {
  const char *root = cache_usual_folder(arena), *setting = getenv("WARPLAB_CACHE_MB");
  if (cache->is_temporary || !root) return;
  size_t megabytes = setting ? strtoul(setting, NULL, 10) : 0;
  size_t tenth_bytes = ((megabytes ? megabytes : DEFAULT_LIMIT_MB) << 20) / 10;
  const char *path = path_join(arena, root, CACHE_BUILDS "/ledger");
  struct stat added = {0}, ledger = {0};
  stat(product, &added);
  stat(path, &ledger);
  off_t blocks = ledger.st_size + added.st_size / BLOCK_BYTES + 4; // with the entry's own
  bool is_due = (size_t)blocks * BLOCK_BYTES > tenth_bytes;
  int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0 || ftruncate(descriptor, is_due ? 0 : blocks) != 0 || is_due)
    trim(arena, root, 9 * tenth_bytes);
  if (descriptor >= 0) close(descriptor);
}

static void write_record(Arena *arena, const char *path, const CacheEntry *entry,
                         struct timespec began) {
  Text record = {0};
  put(&record, FORMAT);
  put(&record, path_name(entry->path));
  put(&record, entry->messages);
  put(&record, digest_name(arena, depends_digest(&entry->depends)));
  put_list(&record, &entry->depends.files);
  put_list(&record, &entry->depends.folders);
  Digest sum = checksum(record.bytes, record.length);
  text_append(&record, (const char *)&sum, sizeof sum);
  // A file saved while the compiler ran may not be the one that it read.
  if (!depends_changed_after(&entry->depends, began))
    file_write(path, record.bytes, record.length, NULL);
  text_free(&record);
}

bool cache_keep(Arena *arena, const Cache *cache, Digest key, CacheEntry *entry,
                struct timespec began, Diag *diag) {
  const char *home = arena_format(arena, "%s/%s-%.100s", cache->folder,
                                  content_name(arena, entry->path), path_name(entry->path));
  if (file_is_folder(home)) folder_remove(home);
  // Every product is executable, so that one test finds a program that has lost its mode.
  if (chmod(entry->path, 0700) != 0 || rename(entry->path, home) != 0)
    return diag_error(diag, "cannot write %s: %s", home, strerror(errno));
  entry->path = home;
  write_record(arena, entry_path(arena, cache, key), entry, began);
  account(arena, cache, home);
  return true;
}
