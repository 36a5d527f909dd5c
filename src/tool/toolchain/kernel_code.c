#include "tool/toolchain/kernel_code.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/process.h"
#include "base/status.h"
#include "tool/toolchain/cache.h"
#include "tool/toolchain/clang.h"
#include "tool/toolchain/install.h"

typedef struct {
  const char *ir;
  size_t length;
  Strings command;
  Digest key;
} KernelJob;

// -O2 takes longer, and gains nothing on code that is made of vectors already. The default way
// of placing spills takes time that grows faster than a kernel's length.
static bool plan_job(Arena *arena, KernelJob *job, const char *processor, int file, Diag *diag) {
  struct stat status;
  if (fstat(file, &status) != 0 ||
      (job->ir = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)) == MAP_FAILED)
    return diag_error(diag, "its code did not arrive");
  job->length = (size_t)status.st_size;
  const char *clang = clang_find(arena, diag);
  const char *rows =
      install_find(arena, arena_format(arena, "lib/warplab/rows-%s.bc", processor), diag);
  if (!clang || !rows) return false;
  STRINGS_ADD(arena, &job->command, clang, "-O1", "-w", "-fPIC", "-shared", "-nostdlib", "-Xclang",
              "-mlink-builtin-bitcode", "-Xclang", rows, "-mllvm", "-split-spill-mode=size");
  clang_add_system_flags(arena, clang, &job->command);
  if (!strcmp(processor, "avx2")) STRINGS_ADD(arena, &job->command, "-march=x86-64-v3");
  if (!strcmp(processor, "avx512")) STRINGS_ADD(arena, &job->command, "-march=x86-64-v4");
  digest_strings(&job->key, job->command.items);
  digest_stamp(&job->key, clang);
  digest_stamp(&job->key, rows);
  digest_bytes(&job->key, job->ir, job->length);
  return true;
}

static bool compile(Arena *arena, KernelJob *job, const char *folder, CacheEntry *entry,
                    Diag *diag) {
  const char *source = path_join(arena, folder, "kernel.ll");
  *entry = (CacheEntry){.path = path_join(arena, folder, "kernel.so"), .messages = ""};
  if (!file_write(source, job->ir, job->length, diag)) return false;
  STRINGS_ADD(arena, &job->command, source, "-o", entry->path);
  Text said = {0};
  ProcessSpec spec = {.arguments = job->command.items,
                      .environment = STRINGS(arena_format(arena, "TMPDIR=%s", folder)),
                      .output = &said,
                      .errors = &said};
  ProcessResult result;
  bool has_run = process_run(&spec, &result, diag);
  const char *complaint = text_move(arena, &said);
  return has_run && (!result.status || diag_error(diag, "clang failed: %s", complaint));
}

// An empty product keeps the question in mind. Returns whether it was there already.
static bool note_question(Arena *arena, const KernelJob *job, const Cache *cache,
                          const char *scratch, struct timespec began, Diag *diag) {
  Digest key = job->key;
  digest_strings(&key, STRINGS("wanted"));
  CacheEntry entry = {.path = path_join(arena, scratch, "wanted"), .messages = ""};
  if (cache_find(arena, cache, key, &entry)) return true;
  if (file_write(entry.path, "", 0, diag)) cache_keep(arena, cache, key, &entry, began, diag);
  return false;
}

static bool answer(Arena *arena, KernelJob *job, const Cache *cache, bool may_compile, Diag *diag) {
  CacheEntry entry;
  if (!cache_find(arena, cache, job->key, &entry)) {
    struct timespec began;
    clock_gettime(CLOCK_REALTIME, &began);
    const char *scratch = cache_make_scratch(arena, cache, diag);
    if (scratch && !may_compile)
      diag_error(diag, note_question(arena, job, cache, scratch, began, diag) ? "wanted again"
                                                                              : "wanted");
    bool is_kept = scratch && may_compile && compile(arena, job, scratch, &entry, diag) &&
                   cache_keep(arena, cache, job->key, &entry, began, diag);
    if (scratch) folder_remove(scratch);
    if (!is_kept) return false;
  }
  printf("%s %s", cache->is_temporary ? "temporary" : "kept", entry.path);
  return true;
}

int kernel_code_run(Arena *arena, const char *const *arguments) {
  if (!arguments[0] || !arguments[1] || !arguments[2]) return STATUS_USAGE;
  KernelJob job = {0};
  Cache cache = {0};
  Diag diag = {0};
  process_catch_interrupts();
  if (plan_job(arena, &job, arguments[1], (int)strtol(arguments[2], NULL, 10), &diag) &&
      cache_open(arena, &cache, &diag) &&
      answer(arena, &job, &cache, !strcmp(arguments[0], "compile"), &diag))
    return STATUS_OK;
  if (cache.is_temporary && cache.folder) folder_remove(cache.folder);
  puts(diag.message);
  return STATUS_FAILED;
}
