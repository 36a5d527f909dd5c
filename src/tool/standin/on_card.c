// A call of hipcc comes in on a machine with an NVIDIA card, and calls of the real nvcc go out,
// with HIP's names over CUDA's as for `warplab run --gpu real`.
#include "base/file.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tool/standin/job.h"
#include "tool/toolchain/depends.h"
#include "tool/toolchain/nvcc.h"

static Strings begin_command(const Job *job) {
  Arena *arena = job->arena;
  Strings command = {0};
  STRINGS_ADD(arena, &command, job->nvcc, arena_format(arena, "-arch=%s", card_target(job->card)));
  if (job->call.is_relocatable) strings_add(arena, &command, "-rdc=true");
  for (const char **flag = job->call.host_flags.items; flag && *flag; flag++)
    STRINGS_ADD(arena, &command, "-Xcompiler", text_replace(arena, *flag, ",", "\\,"));
  return command;
}

int job_compile_for_card(const Job *job, const Item *source, const char *output, Strings *files) {
  Arena *arena = job->arena;
  const CompilerCall *call = &job->call;
  bool is_c = source->kind == ITEM_C_SOURCE;
  Strings command = begin_command(job);
  nvcc_add_language(arena, &command, is_c);
  for (const char **flag = call->source_flags.items; flag && *flag; flag++)
    nvcc_add_flag(arena, &command, *flag);
  if (call->standard && is_c == !strstr(call->standard, "++"))
    nvcc_add_flag(arena, &command, arena_format(arena, "-std=%s", call->standard));
  if (call->flushes_denormals) strings_add(arena, &command, "-ftz=true");
  if (call->never_fuses) strings_add(arena, &command, "-fmad=false");
  if (call->wants_resource_usage) strings_add(arena, &command, "-res-usage");
  const char *rule = path_join(arena, job->scratch, "rule");
  if (call->phase == PHASE_PREPROCESS)
    STRINGS_ADD(arena, &command, "-E", "-o", output);
  else if (call->phase == PHASE_DEPENDENCIES)
    STRINGS_ADD(arena, &command, "-M", "-MT", "product", "-o", rule);
  else
    STRINGS_ADD(arena, &command, call->phase == PHASE_PTX ? "-ptx" : "-c", "-MD", "-MF", rule,
                "-MT", "product", "-o", output);
  strings_add(arena, &command, source->text);
  int status = job_run_tool(job, command.items);
  Depends read = {0};
  const char *text = file_read(arena, rule, NULL, NULL);
  if (text) depends_add_rule(arena, &read, text);
  *files = read.files;
  return status;
}

int job_link_for_card(const Job *job, const Strings *linked, const char *output) {
  Arena *arena = job->arena;
  Strings command = begin_command(job);
  if (job->call.is_shared) strings_add(arena, &command, "-shared");
  if (job->call.phase == PHASE_DEVICE_LINK) strings_add(arena, &command, "-dlink");
  for (const char **item = linked->items; *item; item++) {
    if (text_starts_with(*item, "-Wl,"))
      STRINGS_ADD(arena, &command, "-Xlinker", *item + strlen("-Wl,"));
    else if (!pattern_matches("-lamdhip64 -lroctx64", *item))
      strings_add(arena, &command, *item);
  }
  STRINGS_ADD(arena, &command, "-o", output);
  return job_run_tool(job, command.items);
}
