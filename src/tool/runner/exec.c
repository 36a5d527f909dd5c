#include "tool/runner/exec.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tool/standin/standin.h"
#include "tool/standin/toolkit.h"
#include "tool/toolchain/card.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/messages.h"
#include "tool/toolchain/nvcc.h"

static bool add_virtual_tools(Arena *arena, Strings *environment, const char *const *flags,
                              Diag *diag) {
  const char *nvcc = install_find(arena, TOOLKIT "/bin/nvcc", diag), *lines = STANDIN_FLAGS "=";
  if (!nvcc) return false;
  if (strchr(nvcc, ':'))
    return diag_error(diag, "%s cannot be on the PATH, since it has a colon; move warplab", nvcc);
  for (; flags && *flags; flags++) lines = arena_format(arena, "%s%s\n", lines, *flags);
  strings_add_all(arena, environment, toolkit_environment(arena));
  strings_add(arena, environment, lines);
  return true;
}

// The real compilers read further flags from a variable, which may already hold some.
static const char *appended_flags(Arena *arena, bool is_amd, const char *const *flags) {
  const char *name = is_amd ? "HIPCC_COMPILE_FLAGS_APPEND" : "NVCC_APPEND_FLAGS";
  Strings words = {0};
  for (; *flags; flags++) (is_amd ? strings_add : nvcc_add_flag)(arena, &words, *flags);
  Text entry = {0};
  text_format(&entry, "%s=%s", name, getenv(name) ? getenv(name) : "");
  for (size_t i = 0; i < words.count; i++) text_format(&entry, " %s", words.items[i]);
  return text_move(arena, &entry);
}

// The vendors' installers leave their compilers off the PATH. NVIDIA's toolkit has no hipcc.
static bool add_real_tools(Arena *arena, Strings *environment, const char *const *flags,
                           RunRequest *request, Diag *diag) {
  Card *cards;
  if (!card_find_all(arena, &cards, diag)) return false;
  const char *compiler = card_find_compiler(arena, cards->is_amd, diag), *path = getenv("PATH");
  if (!compiler) return false;
  request->card = cards->name;
  const char *tools = path_folder(arena, compiler), *hip = toolkit_path(arena, "card");
  path = arena_format(arena, "%s:%s", path ? path : "/usr/bin:/bin", tools);
  if (!cards->is_amd) {
    path = arena_format(arena, "%s/bin:%s", hip, path);
    STRINGS_ADD(arena, environment, arena_format(arena, "HIP_PATH=%s", hip),
                arena_format(arena, "ROCM_PATH=%s", hip));
  }
  strings_add(arena, environment, arena_format(arena, "PATH=%s", path));
  if (flags && *flags) strings_add(arena, environment, appended_flags(arena, cards->is_amd, flags));
  return true;
}

// A configure step may try what is refused and go on without it, so only a failure counts.
static void gather_refusals(Arena *arena, ProgramRun *run, Text *unseen) {
  const char *all = "";
  VEC_FOR_EACH (refusal, &run->report.build_refusals) {
    if (strstr(all, refusal->message)) continue;
    all = arena_format(arena, "%s%s", all, refusal->message);
    if (!refusal->is_shown) text_format(unseen, "%s", refusal->message);
  }
  if (!*all) return;
  run->report.run.build_messages = messages_plain(&run->report.arena, all);
  if (run->process.status && run->process.stopped != STOP_INTERRUPT)
    run->status = STATUS_UNSUPPORTED;
}

bool exec_command(const RunRequest *given, const char *const *compiler_flags, ProgramRun *run,
                  Text *unseen, Diag *diag) {
  Arena arena = {0};
  RunRequest request = *given;
  Strings environment = {0};
  bool is_ready = request.gpu == GPU_REAL
                      ? add_real_tools(&arena, &environment, compiler_flags, &request, diag)
                      : add_virtual_tools(&arena, &environment, compiler_flags, diag);
  strings_add_all(&arena, &environment, given->process.environment);
  request.process.environment = environment.items;
  bool started = is_ready && run_program(&request, run, diag);
  if (started) gather_refusals(&arena, run, unseen);
  arena_free(&arena);
  return started;
}
