#include "tool/toolchain/nvcc_rules.h"

#include "base/file.h"
#include "base/pattern.h"
#include "tool/toolchain/ir/options.h"

int nvcc_rules_architecture(const BuildStep *step) {
  const BuildRequest *request = step->plan->request;
  return request->nvcc.architecture ? request->nvcc.architecture
                                    : device_capability(request->device);
}

static bool any_matches(const char *patterns, const char *const *words) {
  while (words && *words && !pattern_matches(patterns, *words)) words++;
  return words && *words;
}

static bool is_named_hip(const BuildStep *step) {
  return pattern_matches_any_case("*.hip", step->input) ||
         strings_have(&step->plan->flags, "-D__HIPCC__");
}

bool nvcc_rules_is_hip(const BuildStep *step) {
  return is_named_hip(step) || any_matches("*" HIP_HEADERS "*", step->product.depends.files.items);
}

static void add_option(BuildStep *step, Strings *command, const char *word, const char *value) {
  STRINGS_ADD(&step->arena, command, "-mllvm",
              arena_format(&step->arena, "-warplab=%s%s", word, value));
}

void nvcc_rules_add_flags(BuildStep *step, Strings *command) {
  Arena *arena = &step->arena;
  if (is_named_hip(step)) return;
  if (!step->plan->request->nvcc.lacks_extended_lambda)
    strings_add(arena, command, "-D__CUDACC_EXTENDED_LAMBDA__");
  // nvcc takes these in silence.
  STRINGS_ADD(arena, command, "-Wno-register", "-Wno-vla-cxx-extension",
              "-Wno-implicit-const-int-float-conversion", "-Wno-invalid-constexpr",
              "-Wno-non-c-typedef-for-linkage", "-Wno-gnu-folding-constant",
              "-Wno-missing-template-arg-list-after-template-kw");
  // It warns of these, or an older one did.
  STRINGS_ADD(arena, command, "-Wno-error=c++11-narrowing",
              "-Wno-error=reserved-user-defined-literal", "-Wno-error=dynamic-exception-spec",
              "-Wno-error=increment-bool", "-Wno-error=static-float-init",
              "-Wno-error=non-pod-varargs", "-Wno-error=parentheses", "-Wnvcc-compat");
  strings_add(arena, command, "-Werror=reorder-init-list");
}

bool nvcc_rules_add_options(BuildStep *step, bool is_device_pass, const Strings *precompiled,
                            Strings *command) {
  Arena *arena = &step->arena;
  const BuildRequest *request = step->plan->request;
  if (is_named_hip(step)) return true;
  const char *includes = step_path(step, is_device_pass ? "device.includes" : "host.includes");
  STRINGS_ADD(arena, command, "-Xclang", "-header-include-file", "-Xclang", includes, "-Xclang",
              "-fshow-skipped-includes");
  add_option(step, command, OPTION_INCLUDES, includes);
  add_option(step, command, OPTION_ARCHITECTURE,
             arena_format(arena, "%d", nvcc_rules_architecture(step)));
  if (!request->nvcc.architecture) add_option(step, command, OPTION_DEVICE, request->device->name);
  if (request->nvcc.is_for_one_card) add_option(step, command, OPTION_ONE_CARD, "");
  if (request->nvcc.max_registers)
    add_option(step, command, OPTION_MAX_REGISTERS,
               arena_format(arena, "%d", request->nvcc.max_registers));
  if (request->nvcc.is_whole_program) add_option(step, command, OPTION_WHOLE_PROGRAM, "");
  if (request->nvcc.lacks_extended_lambda) add_option(step, command, OPTION_NO_EXTENDED_LAMBDA, "");
  if (strings_have(&step->plan->flags, RELAXED_CONSTEXPR_FLAG))
    add_option(step, command, OPTION_RELAXED_CONSTEXPR, "");
  if (strings_have(&step->plan->flags, "-w")) add_option(step, command, OPTION_NO_WARNINGS, "");
  // Clang adds to this file.
  return step_write(step, includes, strings_join(arena, precompiled, "\n"));
}

void nvcc_rules_add_host_options(BuildStep *step, Strings *command) {
  if (step->plan->request->check) {
    add_option(step, command, OPTION_HOST_HOOKS, "");
    strings_add(&step->arena, command, "-fno-discard-value-names"); // findings name variables
  }
  // At a level of the user's choosing, a loop without effect vanishes under nvcc too.
  if (!any_matches("-O*", step->plan->flags.items) &&
      !any_matches("-O*", step->plan->request->host_flags))
    add_option(step, command, OPTION_KEEP_TIMED_WORK, "");
}
