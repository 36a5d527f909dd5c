#include "tool/course/forbidden.h"

#include <ctype.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/pattern.h"
#include "tool/course/tree.h"
#include "tool/toolchain/file_names.h"

enum { MOST_FILES = 1000, MOST_FILE_BYTES = 32 << 20 };

// With what the names of its headers and functions begin, in CUDA and in HIP.
typedef struct {
  const char *title, *words[4];
} Library;

static const Library LIBRARIES[] = {
    {"Thrust", {"thrust"}},
    {"CUB", {"cub", "hipcub", "rocprim"}},
    {"cuBLAS", {"cublas", "hipblas", "rocblas"}},
    {"cuDNN", {"cudnn", "miopen"}},
    {"cuFFT", {"cufft", "hipfft", "rocfft"}},
    {"cuRAND", {"curand", "hiprand", "rocrand"}},
    {"cuSOLVER", {"cusolver", "hipsolver", "rocsolver"}},
    {"cuSPARSE", {"cusparse", "hipsparse", "rocsparse"}},
    {"CUTLASS", {"cutlass", "cute"}},
};

const char *const *forbidden_known_libraries(Arena *arena) {
  Strings names = {0};
  for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++)
    strings_add(arena, &names, LIBRARIES[i].words[0]);
  return names.items;
}

typedef struct {
  Arena *arena;
  Library *libraries;
  size_t library_count;
  Strings files;
  bool is_given; // the file is the lab's own, which may use what it likes
  const Library *included;
  bool includes_by_macro;
  const char *named, *pasted; // the first place of each
  const Library *named_library;
} ForbiddenSearch;

// `cub` begins `cub::`, `cub/` and `CUB_VERSION`, but not `cube`.
static const Library *library_at(const ForbiddenSearch *search, const char *name) {
  for (const Library *one = search->libraries; one < search->libraries + search->library_count;
       one++)
    for (const char *const *word = one->words; *word; word++) {
      size_t length = strlen(*word);
      if (strncasecmp(name, *word, length) != 0) continue;
      char next = name[length];
      if (isupper((unsigned char)*name) ? !isalpha((unsigned char)next)
                                        : !islower((unsigned char)next))
        return one;
    }
  return NULL;
}

static void add_file(ForbiddenSearch *search, const char *path) {
  const char *real = path_resolve(search->arena, path);
  if (real && search->files.count < MOST_FILES && !strings_have(&search->files, real))
    strings_add(search->arena, &search->files, real);
}

// include = "#" "include" ("<" path ">" | '"' path '"' | macro). Returns where it ends.
static const char *read_include(ForbiddenSearch *search, const char *path, const char *at) {
  at += strspn(at, " \t");
  if (*at != '<' && *at != '"') return search->includes_by_macro = true, at;
  const char *name = arena_string(search->arena, at + 1, strcspn(at + 1, ">\"\n"));
  for (const char *part = name; part && !search->included; part = strchr(part + 1, '/'))
    search->included = library_at(search, part + (*part == '/'));
  if (*at == '"' && !search->is_given)
    add_file(search, path_join(search->arena, path_folder(search->arena, path), name));
  return at + 1 + strlen(name) + (at[1 + strlen(name)] == '"');
}

// Where the comment, string or character at `at` ends; `at` itself if there is none.
static const char *skip_text(const char *at) {
  if (text_starts_with(at, "//")) return at + strcspn(at, "\n");
  if (text_starts_with(at, "/*")) return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : "";
  if (*at != '"' && *at != '\'') return at;
  const char *end = at + 1;
  while (*end && *end != *at && *end != '\n') end += 1 + (*end == '\\' && end[1]);
  return *end == *at ? end + 1 : at + 1;
}

static const char *place(const ForbiddenSearch *search, const char *path, const char *text,
                         const char *at) {
  size_t line = 1;
  for (; text < at; text++) line += *text == '\n';
  return arena_format(search->arena, "%s:%zu", path_name(path), line);
}

static void read_file(ForbiddenSearch *search, const char *path) {
  long long size = tree_file_size(path);
  const char *text =
      size >= 0 && size <= MOST_FILE_BYTES ? pack_read_text(search->arena, path, &(Diag){0}) : NULL;
  char previous = '\0';
  for (const char *at = text, *end; at && *at; at = end) {
    if ((end = skip_text(at)) != at) continue;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    const Library *library = end > at ? library_at(search, at) : NULL;
    if (previous == '#' && text_starts_with(at, "include")) end = read_include(search, path, end);
    if (!search->is_given && library && !search->named) {
      search->named = place(search, path, text, at);
      search->named_library = library;
    }
    if (!search->is_given && !search->pasted && text_starts_with(at, "##"))
      search->pasted = place(search, path, text, at);
    if (!isblank((unsigned char)*at)) previous = *at;
    end += end == at;
  }
}

static void list_libraries(ForbiddenSearch *search, const Strings *names) {
  search->libraries = ARENA_NEW(search->arena, Library, names->count);
  for (const char **name = names->items; *name; name++) {
    Library *library = &search->libraries[search->library_count++];
    *library = (Library){*name, {*name}};
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++)
      if (!strcasecmp(*name, LIBRARIES[i].words[0])) *library = LIBRARIES[i];
  }
}

static void add_learners_files(ForbiddenSearch *search, const Attempt *attempt) {
  Strings names = {0};
  if (!attempt->lab->is_folder) add_file(search, attempt->file);
  if (!attempt->lab->is_folder || !tree_list(search->arena, attempt->file, &names, &(Diag){0}))
    return;
  for (const char **name = names.items; name && *name; name++)
    if (!strings_have(&attempt->lab->fixed, *name) &&
        pattern_matches_any_case(GPU_SOURCE_NAMES " " HOST_SOURCE_NAMES " " HEADER_NAMES,
                                 path_name(*name)))
      add_file(search, path_join(search->arena, attempt->file, *name));
}

// Reads the lab's own files.
static ForbiddenSearch begin_search(Arena *arena, const Lab *lab) {
  ForbiddenSearch search = {.arena = arena, .is_given = true};
  list_libraries(&search, &lab->forbidden);
  for (size_t i = 0; i < lab->given.count; i++)
    if (pack_is_header(lab->given.items[i]))
      read_file(&search, pack_path(arena, lab->folder, lab->given.items[i]));
  for (size_t i = 0; i < lab->fixed.count; i++)
    read_file(&search,
              path_join(arena, path_join(arena, lab->folder, lab->starter), lab->fixed.items[i]));
  return search;
}

// Where the lab's own files include a library, a call may be theirs.
const char *forbidden_call(Arena *arena, const Attempt *attempt, const Report *report) {
  const Lab *lab = attempt->lab;
  if (!lab->forbidden.count || !report->libraries.count) return NULL;
  ForbiddenSearch search = begin_search(arena, lab);
  read_file(&search, path_join(arena, lab->folder, "check.cpp"));
  VEC_FOR_EACH (calls, &report->libraries) {
    const Library *library = library_at(&search, calls->name);
    if (library && !search.included)
      return arena_format(arena, "%s uses %s", path_name(attempt->file), library->title);
  }
  return NULL;
}

const char *forbidden_use(Arena *arena, const Attempt *attempt) {
  if (!attempt->lab->forbidden.count) return NULL;
  ForbiddenSearch search = begin_search(arena, attempt->lab);
  search.is_given = false;
  add_learners_files(&search, attempt);
  for (size_t i = 0; i < search.files.count; i++) read_file(&search, search.files.items[i]);

  if (search.named && (search.included || search.includes_by_macro))
    return arena_format(arena, "%s uses %s", search.named, search.named_library->title);
  // A name can also be put together by a macro.
  if (search.pasted && search.included)
    return arena_format(arena, "%s includes %s", path_name(attempt->file), search.included->title);
  return NULL;
}
