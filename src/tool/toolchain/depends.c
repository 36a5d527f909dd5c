#include "tool/toolchain/depends.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/map.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tool/toolchain/install.h"

static bool is_systems(const char *path) {
  return pattern_matches("/usr/* *.so */" INSTALL_CCCL_FOLDER
                         "/* */include/c++/* */sysroot/usr/* */lib/clang/*",
                         path);
}

// The next word of a rule, with make's escapes undone. Empty at the end.
static const char *read_word(const char *next, Text *word) {
  word->length = 0;
  for (; *next; next++) {
    bool continued = next[0] == '\\' && next[1] == '\n';
    if (continued || strchr(" \t\n", *next)) {
      if (word->length) break;
      continue;
    }
    if ((next[0] == '\\' && next[1] && strchr(" #", next[1])) || text_starts_with(next, "$$"))
      next++;
    text_append(word, next, 1);
  }
  return next;
}

void depends_add_files(Arena *arena, Depends *depends, const Strings *paths) {
  Map known = {0};
  for (size_t i = 0; i < depends->files.count; i++)
    map_put_name(&known, depends->files.items[i], &known);
  for (size_t i = 0; i < paths->count; i++) {
    if (!map_get_name(&known, paths->items[i]))
      strings_add(arena, &depends->files, arena_format(arena, "%s", paths->items[i]));
    map_put_name(&known, paths->items[i], &known);
  }
  map_free(&known);
}

void depends_add_rule(Arena *arena, Depends *depends, const char *rule) {
  Strings paths = {0};
  Text word = {0};
  const char *next = strchr(rule, ':');
  // A precompiled header is the cache's own, and it was made from standard input.
  for (next = next ? next + 1 : ""; next = read_word(next, &word), word.length;)
    if (strcmp(word.bytes, "<stdin>") != 0 && strcmp(path_extension(word.bytes), ".pch") != 0)
      strings_add(arena, &paths, arena_string(arena, word.bytes, word.length));
  text_free(&word);
  depends_add_files(arena, depends, &paths);
}

void digest_stamp(Digest *digest, const char *path) {
  struct stat status = {0};
  stat(path, &status);
  const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                           status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  digest_bytes(digest, facts, sizeof facts);
}

// Returns the content if that is what it used.
static const char *add_file(Arena *arena, Digest *digest, const char *path) {
  struct stat status;
  size_t length = 0;
  bool by_content = !is_systems(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
  const char *content = by_content ? file_read(arena, path, &length, NULL) : NULL;
  if (content)
    digest_bytes(digest, content, length);
  else
    digest_stamp(digest, path);
  return content;
}

void digest_file(Digest *digest, const char *path) {
  Arena arena = {0};
  add_file(&arena, digest, path);
  arena_free(&arena);
}

// A header that __has_include looked for and did not find is in no rule.
static void add_probed_names(Arena *arena, Strings *names, const char *content) {
  while (content && (content = strstr(content, "__has_include"))) {
    content += strcspn(content, "<\"\n");
    if (*content != '<' && *content != '"') continue;
    strings_add(arena, names, arena_string(arena, content + 1, strcspn(content + 1, ">\"\n")));
  }
}

// A rule does not say how a header was spelled, so every tail of its path is tried. The folder's
// listing rules out nearly all of them without a system call.
static void add_rivals(Arena *arena, Digest *digest, const char *folder, const Strings *names) {
  Map listed = {0};
  map_put_name(&listed, "..", &listed);
  for (const char **entry = folder_list(arena, folder, NULL); entry && *entry; entry++)
    map_put_name(&listed, *entry, &listed);
  for (size_t i = 0; i < names->count; i++) {
    for (const char *tail = names->items[i]; *tail;) {
      size_t length = strcspn(tail, "/");
      bool is_plausible =
          map_get(&listed, tail, length) && !(*tail == '.' && is_systems(names->items[i]));
      const char *rival = is_plausible ? path_join(arena, folder, tail) : NULL;
      if (rival && file_exists(rival)) digest_string(digest, rival);
      tail += length + (tail[length] == '/');
    }
  }
  map_free(&listed);
}

Digest depends_digest(const Depends *depends) {
  Arena arena = {0};
  Digest digest = {0};
  Strings names = {0}, folders = {0};
  strings_add_all(&arena, &names, depends->files.items);
  strings_add_all(&arena, &folders, depends->folders.items);
  for (size_t i = 0; i < depends->files.count; i++) {
    const char *path = depends->files.items[i], *content = add_file(&arena, &digest, path);
    if (!content || !depends->folders.count) continue;
    add_probed_names(&arena, &names, content);
    strings_add(&arena, &folders, path_folder(&arena, path)); // #include "..." looks here first
  }
  Map searched = {0};
  for (size_t i = 0; i < folders.count; i++) {
    if (!map_get_name(&searched, folders.items[i]))
      add_rivals(&arena, &digest, folders.items[i], &names);
    map_put_name(&searched, folders.items[i], &searched);
  }
  map_free(&searched);
  arena_free(&arena);
  return digest;
}

bool depends_changed_after(const Depends *depends, struct timespec moment) {
  for (size_t i = 0; i < depends->files.count; i++) {
    struct stat status;
    if (stat(depends->files.items[i], &status) != 0) continue;
    if (status.st_ctim.tv_sec > moment.tv_sec ||
        (status.st_ctim.tv_sec == moment.tv_sec && status.st_ctim.tv_nsec > moment.tv_nsec))
      return true;
  }
  return false;
}
