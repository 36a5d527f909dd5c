// One step of a build, which makes one product or takes it from the cache. Steps run side by side,
// so each has its own memory and messages.
#pragma once
#include "tool/toolchain/build.h"
#include "tool/toolchain/cache.h"
#include "tool/toolchain/card.h"

#define INCLUDE_VARIABLES "CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"

typedef enum { INPUT_GPU_SOURCE, INPUT_C_SOURCE, INPUT_LINKED, INPUT_UNKNOWN } InputKind;

// What the steps of one build share. They do not change it.
typedef struct {
  const BuildRequest *request;
  Cache cache;
  Cache own_cache; // for what is built in the request's sandbox
  const char *compiler;
  const char *linker;  // with GPU_VIRTUAL
  const Card *card;    // with GPU_REAL
  bool is_relocatable; // a card's device code is linked between files
  const char *headers; // the folder of warplab's own
  Strings flags;       // the request's compile flags, with only the -I folders that may be used
  Strings folders;     // where a new header could hide one that is in use
  Digest tools;        // of warplab, the compiler, and the environment that compilers read
  Digest identity;     // of all this
} BuildPlan;

typedef struct {
  const BuildPlan *plan;
  const char *input;
  bool is_trusted; // it reads nothing of the request's, so it needs no sandbox
  Arena arena;
  Digest key;
  struct timespec began;
  const char *scratch;        // its own folder, once it has missed the cache
  const char *standard_input; // a file for its compilers to read, or NULL
  CacheEntry product;
  Strings repairs;           // flags that have clang read edited copies of some sources
  bool has_only_host_errors; // its device pass succeeded
  Text messages;
  int status;
} BuildStep;

InputKind input_kind(const char *path);
// What the step's input is taken for.
InputKind step_input_kind(const BuildStep *step);
// Whether it must be built in the request's sandbox.
bool input_is_contained(const BuildRequest *request, const char *path);

// Looks the key up. Returns true if the product must be built, in `step->scratch`.
bool step_begin(BuildStep *step, Digest key);
// If a compiler complained because of how a file was saved or pasted, says so
// (toolchain/characters.h).
void step_explain_characters(BuildStep *step, bool takes_spaces);
// Keeps the product if the step has not failed, and clears up.
void step_end(BuildStep *step, const char *product);
void step_free(BuildStep *step);

// Runs a compiler and adds what it says to the messages. Unless it succeeds, the step fails.
bool step_run(BuildStep *step, const char *const *arguments);
// Adds "warplab: " and the text to the messages, and returns false.
bool step_fail(BuildStep *step, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Unless `refusal` is NULL, it replaces the messages, and the step fails as unsupported.
void step_refuse(BuildStep *step, const char *refusal);
// Adds the files named in a compiler's make rule to the product's dependencies.
void step_read_rule(BuildStep *step, const char *path);
char *step_path(BuildStep *step, const char *name);
// Unless the file can be written, the step fails.
bool step_write(BuildStep *step, const char *path, const char *text);

// Adds the plan's flags, without a -std that is for the other language.
void step_add_flags(BuildStep *step, Strings *command);
char *step_object_path(BuildStep *step);
// The key for compiling `step->input` under the plan.
Digest step_source_key(BuildStep *step);
// The input as a compiler's argument, which must not look like an option.
const char *step_source_argument(BuildStep *step);
