// One source comes in, and an object for this machine's card goes out, from nvcc or hipcc.
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "toolchain/compile.h"
#include "toolchain/messages.h"

const char *compile_real_target(Arena *arena, const Card *card) {
  const char *chosen = getenv("WARPLAB_GPU_ARCH");
  return arena_format(arena, card->is_amd ? "--offload-arch=%s" : "-arch=%s",
                      chosen && *chosen ? chosen : card->architecture);
}

// nvcc gets HIP's names from our hip/ folder, and must not see the cuda_runtime.h beside it. So it
// is shown a folder that has only a link to hip/.
static bool add_nvcc_flags(Step *step, Strings *command, bool is_c) {
  Arena *arena = &step->arena;
  const char *folder = step_path(step, "include"), *link = path_join(arena, folder, "hip");
  if (!folder_make(folder, NULL) || symlink(path_join(arena, step->plan->headers, "hip"), link))
    return step_fail(step, STATUS_FAILED, "cannot make %s: %s", link, strerror(errno));
  STRINGS_ADD(arena, command, "-I", folder, "-x", is_c ? "c" : "cu");
  if (!is_c) STRINGS_ADD(arena, command, "-lineinfo", "--extended-lambda");
  return true;
}

// nvcc warns when -O or -std is given twice, and passes -W on only when asked.
static void add_users_flags(Step *step, Strings *command, bool is_c) {
  const char *level = "-O2", *standard = is_c ? NULL : "-std=c++17";
  bool is_nvcc = !step->plan->card->is_amd;
  Strings flags = {0};
  step_add_flags(step, &flags);
  for (const char **next = flags.items; next && *next; next++) {
    const char *flag = *next;
    if (flag[1] == 'O')
      level = flag;
    else if (!strncmp(flag, "-std=", 5))
      standard = is_nvcc ? messages_replace(&step->arena, flag, "=gnu++", "=c++") : flag;
    else if (is_nvcc && flag[1] == 'W')
      STRINGS_ADD(&step->arena, command, "-Xcompiler", flag);
    else // nvcc splits a value at its commas
      strings_add(&step->arena, command,
                  is_nvcc ? messages_replace(&step->arena, flag, ",", "\\,") : flag);
  }
  strings_add(&step->arena, command, level);
  if (standard && is_c && is_nvcc) strings_add(&step->arena, command, "-Xcompiler");
  if (standard) strings_add(&step->arena, command, standard);
}

// The scratch folder is about to go, so paths through its link become paths into our headers.
static void forget_link(Step *step) {
  Arena *arena = &step->arena;
  const char *linked = step_path(step, "include"), *headers = step->plan->headers;
  Strings *files = &step->product.depends.files;
  for (size_t i = 0; i < files->count; i++)
    files->items[i] = messages_replace(arena, files->items[i], linked, headers);
  const char *messages = messages_replace(arena, text_string(&step->messages), linked, headers);
  text_free(&step->messages);
  text_format(&step->messages, "%s", messages);
}

void compile_real(Step *step) {
  if (!step_begin(step, step_source_key(step))) return;
  Arena *arena = &step->arena;
  const Card *card = step->plan->card;
  const char *rule = step_path(step, "rule");
  bool is_c = input_kind(step->input) == INPUT_C_SOURCE;
  Strings command = {0};
  STRINGS_ADD(arena, &command, step->plan->compiler, compile_real_target(arena, card));
  if (card->is_amd) STRINGS_ADD(arena, &command, "-x", is_c ? "c" : "hip");
  if (card->is_amd || add_nvcc_flags(step, &command, is_c)) {
    add_users_flags(step, &command, is_c);
    STRINGS_ADD(arena, &command, "-MD", "-MF", rule, "-MT", "product", "-c",
                step_source_argument(step), "-o", step_object_path(step));
    if (step_run(step, command.items)) step_read_rule(step, rule);
    forget_link(step);
  }
  step_end(step, step_object_path(step));
}
