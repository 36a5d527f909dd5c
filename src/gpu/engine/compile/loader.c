#include "gpu/engine/compile/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/places.h"
#include "base/process.h"
#include "base/processor.h"

enum { LONGEST_COMPILE_SECONDS = 120 };

// The program may be reaping its children, so the answer is judged by its words alone.
static const char *ask(Arena *arena, int file, bool may_compile, Diag *diag) {
  Text output = {0};
  ProcessSpec spec = {.arguments = STRINGS(command_beside_library(arena), "--kernel-code",
                                           may_compile ? "compile" : "find", processor_find()->name,
                                           arena_format(arena, "%d", file)),
                      .environment = STRINGS("LD_PRELOAD"),
                      .input_path = "/dev/null",
                      .output = &output,
                      .errors = &output,
                      .timeout_seconds = LONGEST_COMPILE_SECONDS,
                      .kept_descriptor = file};
  ProcessResult result;
  bool has_run = process_run(&spec, &result, diag);
  const char *answer = text_move(arena, &output);
  return has_run ? answer : NULL;
}

static void *open_answer(Arena *arena, const char *answer, Diag *diag) {
  const char *path = strchr(answer, '/');
  bool is_temporary = text_starts_with(answer, "temporary /");
  if (!is_temporary && !text_starts_with(answer, "kept /")) {
    diag_error(diag, "%.*s", (int)strcspn(answer, "\n"),
               *answer ? answer : "its compiler was stopped");
    return NULL;
  }
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) diag_error(diag, "%s", dlerror());
  if (is_temporary) folder_remove(path_folder(arena, path));
  return library;
}

void *loader_get(const Text *ir, bool may_compile, bool *is_wanted_again, Diag *diag) {
  Arena arena = {0};
  void *library = NULL;
  int file = memfd_create("kernel.ll", MFD_CLOEXEC);
  if (file < 0 || write(file, ir->bytes, ir->length) != (ssize_t)ir->length) {
    diag_error(diag, "cannot pass its code on: %s", strerror(errno));
  } else {
    const char *answer = ask(&arena, file, may_compile, diag);
    if (answer) library = open_answer(&arena, answer, diag);
    *is_wanted_again = answer && text_starts_with(answer, "wanted again");
  }
  if (file >= 0) close(file);
  arena_free(&arena);
  return library;
}
