#include "tool/toolchain/linked_files.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/embed.h"

typedef struct {
  const char *vendors_compiler; // that built it, or NULL
  bool uses_clangs_openmp;
} Contents;

void linked_files_find_libraries(Arena *arena, Strings *files, const Strings *folders,
                                 const Strings *names) {
  for (size_t name = 0; name < names->count; name++) {
    for (size_t i = 0; i < 2 * folders->count; i++) {
      const char *path = arena_format(arena, "%s/lib%s.%s", folders->items[i / 2],
                                      names->items[name], i % 2 ? "a" : "so");
      if (!file_exists(path)) continue;
      strings_add(arena, files, path);
      break;
    }
  }
}

// Names of sections and symbols are searched for as bytes, which serves for archives too.
static Contents search(const char *bytes, size_t length) {
#define HAS(text) (memmem(bytes, length, text, sizeof(text) - 1) != NULL)
  Contents contents = {.uses_clangs_openmp = HAS("\0__kmpc_")};
  if ((HAS(PTX_SECTION "\0") || HAS("__nv_relfatbin\0")) && HAS("\x50\xed\x55\xba\x01\x00"))
    contents.vendors_compiler = "NVIDIA's nvcc";
  else if (HAS(".hip_fatbin\0") || HAS("__CLANG_OFFLOAD_BUNDLE__hip"))
    contents.vendors_compiler = "AMD's hipcc";
#undef HAS
  return contents;
}

static Contents read_contents(const char *path) {
  Contents contents = {0};
  struct stat status;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return contents;
  size_t length = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  char *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED) return contents;
  if (length > EI_NIDENT && (!memcmp(bytes, ELFMAG, SELFMAG) || !memcmp(bytes, "!<arch>", 7)))
    contents = search(bytes, length);
  munmap(bytes, length);
  return contents;
}

const char *linked_files_check(Arena *arena, const Strings *files, const char **openmp) {
  Diag diag;
  for (const char **path = files->items; path && *path; path++) {
    Contents contents = read_contents(*path);
    if (contents.vendors_compiler)
      return arena_format(arena,
                          "%s: error: this was built by %s, whose code the virtual GPU does not "
                          "run\nhelp: rebuild it from source under `warplab exec`, after `make "
                          "clean`; or, on a machine with a card, use `--gpu real`\n",
                          *path, contents.vendors_compiler);
    if (contents.uses_clangs_openmp && !(*openmp = clang_find_openmp(arena, &diag)))
      return arena_format(arena, "%s: error: %s\n", *path, diag.message);
  }
  return NULL;
}
