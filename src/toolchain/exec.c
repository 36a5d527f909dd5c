#include "toolchain/exec.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "toolchain/card.h"
#include "toolchain/install.h"
#include "toolchain/messages.h"
#include "toolchain/standin/standin.h"
#include "toolchain/standin/toolkit.h"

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

// The vendors' installers leave their compilers off the PATH.
static bool add_real_tools(Arena *arena, Strings *environment, const char *const *flags,
                           RunRequest *request, Diag *diag) {
  Card *cards;
  if (!card_find_all(arena, &cards, diag)) return false;
  const char *compiler = card_find_compiler(arena, cards->is_amd, diag), *path = getenv("PATH");
  if (!compiler) return false;
  request->card = cards->name;
  strings_add(arena, environment,
              arena_format(arena, "PATH=%s:%s", path ? path : "/usr/bin:/bin",
                           path_folder(arena, compiler)));
  if (!flags || !*flags) return true;
  const char *words = cards->is_amd ? "HIPCC_COMPILE_FLAGS_APPEND=" : "NVCC_APPEND_FLAGS=";
  for (; *flags; flags++) words = arena_format(arena, "%s %s", words, *flags);
  strings_add(arena, environment, words);
  return true;
}

// process_run searches warplab's own PATH, which does not have the stand-ins.
static const char *const *with_stand_in(Arena *arena, const char *const *arguments) {
  Strings command = {0};
  strings_add_all(arena, &command, arguments);
  for (const char *const *folder = STRINGS("bin", "host"); *folder; folder++) {
    const char *path = toolkit_path(arena, path_join(arena, *folder, arguments[0]));
    if (!strchr(arguments[0], '/') && process_find(arena, path)) command.items[0] = path;
  }
  return command.items;
}

// A configure step may try what is refused and go on without it, so only a failure counts.
static void gather_refusals(Arena *arena, Run *run, Text *unseen) {
  const json_t *record;
  size_t i;
  const char *all = "";
  json_array_foreach(report_records(&run->report, STANDIN_REFUSAL), i, record) {
    const char *message = json_string_at(record, "message");
    if (!message || strstr(all, message)) continue;
    all = arena_format(arena, "%s%s", all, message);
    if (!json_is_true(json_object_get(record, "is_shown"))) text_format(unseen, "%s", message);
  }
  if (!*all) return;
  json_t *document = run->report.document;
  json_object_set_new(document, "build_messages", json_text(messages_plain(arena, all)));
  if (!run->process.status || run->process.stopped == STOP_INTERRUPT) return;
  run->status = STATUS_UNSUPPORTED;
  json_object_set_new(document, "exit_status", json_integer(run->status));
}

bool exec_command(const RunRequest *given, const char *const *compiler_flags, Run *run,
                  Text *unseen, Diag *diag) {
  Arena arena = {0};
  RunRequest request = *given;
  Strings environment = {0};
  bool is_ready = request.gpu == GPU_REAL
                      ? add_real_tools(&arena, &environment, compiler_flags, &request, diag)
                      : add_virtual_tools(&arena, &environment, compiler_flags, diag);
  strings_add_all(&arena, &environment, given->process.environment);
  request.process.environment = environment.items;
  if (request.gpu == GPU_VIRTUAL)
    request.process.arguments = with_stand_in(&arena, given->process.arguments);
  bool started = is_ready && run_program(&request, run, diag);
  if (started) gather_refusals(&arena, run, unseen);
  arena_free(&arena);
  return started;
}
