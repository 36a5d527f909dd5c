// One source comes in, and an object for this machine's card goes out, from nvcc or hipcc.
#include <strings.h>

#include "base/file.h"
#include "tool/toolchain/amd.h"
#include "tool/toolchain/compile.h"
#include "tool/toolchain/install.h"
#include "tool/toolchain/nvcc.h"

void compile_real_begin_command(Arena *arena, const BuildPlan *plan, Strings *command) {
  const Card *card = plan->card;
  STRINGS_ADD(
      arena, command, plan->compiler,
      arena_format(arena, card->is_amd ? "--offload-arch=%s" : "-arch=%s", card_target(card)));
  if (plan->is_relocatable) strings_add(arena, command, card->is_amd ? "-fgpu-rdc" : "-rdc=true");
}

bool compile_real_needs_relocation(const char *messages) {
  return strstr(messages, "Unresolved extern") ||
         strstr(messages, "is treated as a static definition") ||
         strstr(messages, "undefined hidden symbol") ||
         strstr(messages, "undefined protected symbol");
}

// Each compiler gets the other dialect's names from a folder that hides none of its own headers.
static void add_dialect_flags(BuildStep *step, Strings *command, bool is_c) {
  Arena *arena = &step->arena;
  if (!step->plan->card->is_amd) {
    nvcc_add_language(arena, command, is_c);
    return;
  }
  const char *folder = install_path(arena, "share/warplab/cuda-over-hip");
  STRINGS_ADD(arena, command, "-I", folder, "-x", is_c ? "c" : "hip");
  if (is_c) strings_add(arena, command, "-D__HIP_PLATFORM_AMD__"); // hipcc does it only for HIP
  if (amd_is_hip_source(arena, step->plan, step->input))
    strings_add(arena, command, "-D__WARPLAB_HIP_SOURCE");
  // nvcc includes this header unasked, and does not warn of each call whose status is ignored.
  if (!strcasecmp(path_extension(step->input), ".cu"))
    STRINGS_ADD(arena, command, "-include", path_join(arena, folder, "cuda_runtime.h"),
                "-Wno-unused-result");
}

static void add_flag(BuildStep *step, Strings *command, const char *flag) {
  (step->plan->card->is_amd ? strings_add : nvcc_add_flag)(&step->arena, command, flag);
}

// nvcc warns when -O or -std is given twice.
static void add_users_flags(BuildStep *step, Strings *command, bool is_c) {
  const char *level = "-O2", *standard = is_c ? NULL : "-std=c++17";
  Strings flags = {0};
  step_add_flags(step, &flags);
  for (const char **flag = flags.items; flag && *flag; flag++) {
    if (text_starts_with(*flag, "-O"))
      level = *flag;
    else if (text_starts_with(*flag, "-std="))
      standard = *flag;
    else
      add_flag(step, command, *flag);
  }
  add_flag(step, command, level);
  if (standard) add_flag(step, command, standard);
}

void compile_real(BuildStep *step) {
  if (!step_begin(step, step_source_key(step))) return;
  Arena *arena = &step->arena;
  const char *rule = step_path(step, "rule");
  bool is_c = input_kind(step->input) == INPUT_C_SOURCE;
  Strings command = {0};
  compile_real_begin_command(arena, step->plan, &command);
  add_dialect_flags(step, &command, is_c);
  add_users_flags(step, &command, is_c);
  STRINGS_ADD(arena, &command, "-MD", "-MF", rule, "-MT", "product", "-c",
              step_source_argument(step), "-o", step_object_path(step));
  step_run(step, command.items);
  step_read_rule(step, rule);
  step_explain_characters(step, false);
  step_end(step, step_object_path(step));
}
