#include "tool/standin/target.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/pattern.h"
#include "tool/standin/standin.h"

static const char TODAYS[] = "75 8[06789] 90 90a 1[012]0 1[012]0[af] 103 103[af] 121 121[af]";
static const char REMOVED[] = "1[0-3] 2[01] 3[0257] 5[023] 6[012] 7[02] 101 101[af]";

static int number_of(const Job *job, const char *name) {
  return strcmp(name, "native") ? (int)strtol(name, NULL, 10) : device_capability(job->device);
}

// The newest that the card can run, or NULL.
static const char *find_runnable(const Job *job) {
  const Strings *names = &job->call.architectures;
  const char *best = NULL;
  for (const char **name = names->items; name && *name; name++)
    if (number_of(job, *name) <= device_capability(job->device) &&
        (!best || number_of(job, *name) > number_of(job, best)))
      best = *name;
  return best;
}

// The device that is most like a card of that architecture, or NULL if AMD has none.
static const Device *nearest_device(const char *target) {
  if (device_find(target)) return device_find(target);
  if (pattern_matches("gfx94[01] gfx9-4-generic", target)) return device_find("gfx942");
  if (pattern_matches("gfx[6-9][01][0-9a-c] gfx9-generic", target)) return device_find("gfx90a");
  return pattern_matches("gfx1[0-2][0-9][0-9] gfx1[0-2]*-generic", target) ? device_find("gfx1100")
                                                                           : NULL;
}

// Of several targets: the one that is `wanted`, or else the first that is a device, or the first.
static const char *best_amd_target(const Strings *targets, const Device *wanted) {
  if (strings_have(targets, wanted->sm->name)) return wanted->sm->name;
  for (size_t i = 0; i < targets->count; i++)
    if (device_find(targets->items[i])) return targets->items[i];
  return targets->count ? targets->items[0] : NULL;
}

const Device *target_device(const Job *job) {
  const CompilerCall *call = &job->call;
  const char *target = best_amd_target(&call->amd_targets, device_default_for_hip());
  if (job_is_nvcc(job)) return standin_device(device_default());
  if (target && nearest_device(target)) return standin_device(nearest_device(target));
  bool is_for_nvidia =
      call->has_nvidia_target || strings_have(&call->source_flags, "-D__HIP_PLATFORM_NVIDIA__");
  return is_for_nvidia ? standin_device(device_default()) : standin_hip_device();
}

static bool check_amd_targets(const Job *job, Diag *diag) {
  const Strings *targets = &job->call.amd_targets;
  for (size_t i = 0; i < targets->count; i++)
    if (!nearest_device(targets->items[i]))
      return diag_error(diag, "no card has the architecture %s; one is gfx942", targets->items[i]);
  const char *target = best_amd_target(targets, job->device);
  if (target && (job->card || device_find(target) != job->device))
    fprintf(stderr, "warplab: note: code for %s runs on the %s%s, which has %u lanes in a %s\n",
            target, job->card ? "" : "virtual ", job->card ? job->card->name : job->device->name,
            job->card ? 32 : job->device->sm->warp_size,
            !job->card && job->device->sm->is_amd ? "wavefront" : "warp");
  return true;
}

bool target_check(const Job *job, Diag *diag) {
  if (!check_amd_targets(job, diag)) return false;
  const Strings *names = &job->call.architectures;
  const char *removed = NULL;
  for (const char **name = names->items; name && *name; name++) {
    if (pattern_matches(REMOVED, *name))
      removed = *name;
    else if (!pattern_matches(TODAYS, *name) && strcmp(*name, "native") != 0)
      return diag_error(diag, "no card has the architecture sm_%s; `nvcc -code-ls` lists some",
                        *name);
  }
  if (job->call.phase == PHASE_DEVICE_LINK) return true;
  if (removed)
    fprintf(stderr, "nvcc: warning: today's nvcc refuses sm_%s, since its oldest is sm_%d\n",
            removed, DEFAULT_ARCHITECTURE);
  if (names->count && !find_runnable(job) && !job->device->sm->is_amd)
    fprintf(stderr,
            "warplab: note: a real %s could not run code for sm_%s, so this builds for sm_%d\n",
            job->device->name, names->items[0], device_capability(job->device));
  return true;
}

// With -G, nvcc keeps arrays in memory that clang puts in registers. So no launch may fail for
// them.
static int max_registers(const CompilerCall *call) {
  enum { FOR_LARGEST_BLOCK = 64 };
  bool debugs = strings_have(&call->source_flags, "-D__CUDACC_DEBUG__");
  return debugs && !call->max_registers ? FOR_LARGEST_BLOCK : call->max_registers;
}

NvccCall target_choose(const Job *job) {
  const Strings *names = &job->call.architectures;
  const char *chosen = find_runnable(job);
  int devices = device_capability(job->device);
  int number = chosen ? number_of(job, chosen) : names->count ? devices : 0;
  if (number < DEFAULT_ARCHITECTURE) number = DEFAULT_ARCHITECTURE;
  return (NvccCall){.architecture = number < devices ? number : 0,
                    .is_for_one_card = chosen && pattern_matches("*[0-9][af]", chosen),
                    .lacks_extended_lambda = !job->call.has_extended_lambda,
                    .max_registers = max_registers(&job->call),
                    .is_whole_program = !job->call.is_relocatable && job->call.phase != PHASE_PTX &&
                                        job->call.phase != PHASE_MODULE};
}
