#include "tool/standin/target.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/pattern.h"
#include "tool/standin/standin.h"

static const char TODAYS[] = "75 8[06789] 90 90a 1[012]0 1[012]0[af] 103 103[af] 121 121[af]";
static const char REMOVED[] = "1[0-3] 2[01] 3[0257] 5[023] 6[012] 7[02] 101 101[af]";

static int number_of(const char *name) {
  return strcmp(name, "native") ? (int)strtol(name, NULL, 10) : device_capability(standin_device());
}

// The newest that the card can run, or NULL.
static const char *find_runnable(const Strings *names) {
  const char *best = NULL;
  for (const char **name = names->items; name && *name; name++)
    if (number_of(*name) <= device_capability(standin_device()) &&
        (!best || number_of(*name) > number_of(best)))
      best = *name;
  return best;
}

bool target_check(const Job *job, Diag *diag) {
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
  if (names->count && !find_runnable(names))
    fprintf(stderr,
            "warplab: note: a real %s could not run code for sm_%s, so this builds for sm_%d\n",
            standin_device()->name, names->items[0], device_capability(standin_device()));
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
  const char *chosen = find_runnable(names);
  int devices = device_capability(standin_device());
  int number = chosen ? number_of(chosen) : names->count ? devices : 0;
  if (number < DEFAULT_ARCHITECTURE) number = DEFAULT_ARCHITECTURE;
  return (NvccCall){.architecture = number < devices ? number : 0,
                    .is_for_one_card = chosen && pattern_matches("*[0-9][af]", chosen),
                    .lacks_extended_lambda = !job->call.has_extended_lambda,
                    .max_registers = max_registers(&job->call),
                    .is_whole_program = !job->call.is_relocatable && job->call.phase != PHASE_PTX &&
                                        job->call.phase != PHASE_MODULE};
}
