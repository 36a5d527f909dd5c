#include "tool/standin/launcher.h"

#include <stdio.h>
#include <string.h>

#include "base/pattern.h"
#include "base/process.h"

static const char CHECKERS[] = "compute-sanitizer cuda-memcheck";
static const char PROFILERS[] = "nvprof nsys ncu nv-nsight-cu-cli rocprof rocprofv2 rocprofv3";

bool launcher_has_name(const char *name) {
  return pattern_matches(CHECKERS, name) || pattern_matches(PROFILERS, name);
}

// The tools have hundreds of options, so the program is taken to be the first word that can be run,
// unless it is the value of an option whose values are often the names of programs.
static const char *const *find_program(Arena *arena, const char *const *arguments) {
  static const char NAMING[] =
      "-[odik] --output --export --export-profile --log-file --save --kernel-name --kernels "
      "--kernel-regex --output-file --output-directory --set --page";
  for (; *arguments; arguments++) {
    const char *word = *arguments;
    if (pattern_matches("true false yes", word)) continue;
    if (*word != '-' && process_find(arena, word)) return arguments;
    if (pattern_matches(NAMING, word) && arguments[1]) arguments++;
  }
  return NULL;
}

const char *const *launcher_program(Arena *arena, const char *name, const char *const *arguments,
                                    const char **refusal) {
  const char *instead = pattern_matches(CHECKERS, name)
                            ? "warplab's own checks take its place"
                            : "`warplab exec --profile` gives counts and times";
  bool is_nsys = !strcmp(name, "nsys");
  bool runs = !is_nsys || (*arguments && pattern_matches("profile nvprof launch", *arguments));
  const char *const *program = runs ? find_program(arena, arguments + is_nsys) : NULL;
  if (program)
    fprintf(stderr, "warplab: note: %s needs a card, so %s runs without it; %s\n", name, *program,
            instead);
  else
    *refusal = arena_format(arena,
                            "error: the virtual GPU does not support %s, and found no program to "
                            "run among its arguments\nhelp: %s\n",
                            name, instead);
  return program;
}
