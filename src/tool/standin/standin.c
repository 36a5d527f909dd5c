// Chooses a stand-in by its name. Those that only pass a call on are here too.
#include "tool/standin/standin.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/pattern.h"
#include "base/status.h"
#include "channel/channel.h"
#include "channel/settings.h"
#include "tool/standin/launcher.h"
#include "tool/standin/makefile.h"
#include "tool/standin/toolkit.h"
#include "tool/toolchain/refusal.h"

const Device *standin_device(const Device *otherwise) {
  const char *name = settings_current()->device;
  const Device *device = name ? device_find(name) : NULL;
  return device ? device : otherwise;
}

const Device *standin_hip_device(void) {
  const char *platform = getenv("HIP_PLATFORM");
  return standin_device(platform && pattern_matches("nvidia nvcc", platform)
                            ? device_default()
                            : device_default_for_hip());
}

static void record_refusal(const char *message, bool is_shown) {
  channel_send(&(Record){RECORD_BUILD_REFUSAL, .refusal = {message, is_shown}});
}

int standin_refuse(const char *message) {
  fputs(message, stderr);
  record_refusal(message, true);
  return STATUS_UNSUPPORTED;
}

int standin_fail(const char *name, const char *format, ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: error: %s\n", name, arena_vformat(&arena, format, arguments));
  va_end(arguments);
  arena_free(&arena);
  return STATUS_FAILED;
}

// A real nvcc calls gcc before all else, and hides what that says.
static int refuse_real_nvcc(Arena *arena) {
  record_refusal(
      arena_format(arena,
                   "error: the build ran NVIDIA's own nvcc, in %s, whose code the virtual GPU does "
                   "not run\nhelp: call it as plain `nvcc` or as `$(CUDA_HOME)/bin/nvcc`; on a "
                   "machine with a card, use `--gpu real`\n",
                   getenv("_HERE_")),
      false);
  return STATUS_UNSUPPORTED;
}

// Shell commands that put the toolkit first again, in words that sh, zsh and fish read alike.
static int print_environment(Arena *arena) {
  for (const char **entry = toolkit_environment(arena); *entry; entry++) {
    fputs("export '", stdout);
    for (const char *next = *entry; *next; next++)
      printf(strchr("'\\", *next) ? "'\\%c'" : "%c", *next);
    puts("';");
  }
  return STATUS_OK;
}

// `environment` still has the toolkit, which the program's own commands may need.
static int become(const char *path, const char *const *command, const char **environment) {
  execve(path, (char *const *)command, (char *const *)environment);
  return standin_fail("warplab", "cannot run %s: %s", path, strerror(errno));
}

static int become_make(Arena *arena, const char *const *arguments, const char **environment) {
  const char *make = process_find(arena, "make");
  if (!make)
    return standin_refuse(
        "warplab: make is not installed; on Debian or Ubuntu, run `sudo apt install make`\n");
  Text notes = {0};
  Strings command = {0};
  strings_add(arena, &command, "make");
  strings_add_all(arena, &command, arguments);
  strings_add_all(arena, &command, makefile_overrides(arena, arguments, &notes).items);
  fputs(text_string(&notes), stderr);
  text_free(&notes);
  return become(make, command.items, environment);
}

static int launch(Arena *arena, const char *name, const char *const *arguments,
                  const char **environment) {
  const char *refusal;
  const char *const *command = launcher_program(arena, name, arguments, &refusal);
  if (!command) return standin_refuse(refusal);
  return become(process_find(arena, *command), command, environment);
}

// AMD's own knows more names, and only edits text.
static int hipify(Arena *arena, const char *const *arguments) {
  const char *real = process_find(arena, "hipify-perl");
  if (!real) return standin_hipify(arena, arguments);
  Strings command = {0};
  strings_add(arena, &command, real);
  strings_add_all(arena, &command, arguments);
  return become(real, command.items, (const char **)environ);
}

// The argument with which ROCm's clang is asked to build for an AMD GPU alone, or NULL.
static const char *amd_triple(const char *const *arguments) {
  while (*arguments && !pattern_matches("amdgcn-* amdgcn --target=amdgcn*", *arguments))
    arguments++;
  return *arguments;
}

// ROCm's clang builds for the host or for HIP.
static int clang(Arena *arena, const char *name, const char *const *arguments) {
  bool is_hip = false, has_hip_file = false, has_language = false;
  for (const char *const *next = arguments; *next; next++) {
    is_hip |= pattern_matches("-xhip --hip-link", *next) ||
              (!strcmp(*next, "-x") && next[1] && !strcmp(next[1], "hip"));
    has_hip_file |= pattern_matches_any_case("*.hip", *next);
    has_language |= pattern_matches("-x*", *next);
  }
  if (is_hip || (has_hip_file && !has_language))
    return standin_gpu_compiler(arena, "amdclang++", arguments);
  return standin_host_compiler(arena, name, arguments, NULL);
}

int standin_run(Arena *arena, const char *name, const char *const *arguments) {
  Strings environment = {0};
  strings_add_all(arena, &environment, (const char *const *)environ);
  toolkit_leave();
  if (!strcmp(name, "make")) return become_make(arena, arguments, environment.items);
  if (pattern_matches("hipcc *clang*", name) && amd_triple(arguments))
    return standin_refuse(refusal_of(arena, name, REFUSAL_AMD_CODE, amd_triple(arguments)));
  if (pattern_matches("nvcc hipcc amdclang++ " STANDIN_HIPCC_ON_CARD, name))
    return standin_gpu_compiler(arena, name, arguments);
  if (pattern_matches(
          "offload-arch amdgpu-arch nvptx-arch rocm_agent_enumerator rocminfo hipconfig", name))
    return standin_describe(arena, name, arguments);
  if (!strcmp(name, "nvidia-smi")) return standin_nvidia_smi(arena, arguments);
  if (!strcmp(name, "hipify-perl")) return hipify(arena, arguments);
  if (launcher_has_name(name)) return launch(arena, name, arguments, environment.items);
  if (pattern_matches("llvm-* clang-offload-bundler", name))
    return standin_refuse(refusal_of(arena, "", REFUSAL_AMD_CODE, name));
  if (!strcmp(name, "warplab-environment")) return print_environment(arena);
  if (getenv("_NVVM_BRANCH_") && getenv("_HERE_")) return refuse_real_nvcc(arena);
  if (pattern_matches("clang clang++", name)) return clang(arena, name, arguments);
  return standin_host_compiler(arena, name, arguments, NULL);
}
