// One call of the stand-in for nvcc or hipcc. Each function returns an exit status.
#pragma once
#include <string.h>

#include "tool/standin/flags.h"
#include "tool/toolchain/card.h"

typedef struct {
  Arena *arena;
  const char *name; // of the stand-in
  CompilerCall call;
  const char *host_compiler;
  const char *scratch;  // for what the user did not ask to see
  const Device *device; // the virtual one that it builds for
  const Card *card;     // NULL for the virtual GPU
  const char *nvcc;     // the real one, with a card
} Job;

static inline bool job_is_nvcc(const Job *job) { return !strcmp(job->name, "nvcc"); }

// Makes of one source what the call's phase asks for: text, PTX or else an object. `files` gets
// what was read.
int job_compile(const Job *job, const Item *source, const char *output, Strings *files);
// The same with a card, and the link of its objects and libraries.
int job_compile_for_card(const Job *job, const Item *source, const char *output, Strings *files);
int job_link_for_card(const Job *job, const Strings *linked, const char *output);
// These run any command or the host's compiler, and show it if the call asks for that.
int job_run_tool(const Job *job, const char *const *arguments);
int job_run_host(const Job *job, const char *const *arguments, Strings *files);
// Prints a step on standard error, as `nvcc -v` does.
void job_show(const Job *job, const char *tool, const char *const *arguments);
// Writes a product; the path "-" is standard output.
int job_write(const Job *job, const char *path, const char *bytes, size_t length);
int job_copy(const Job *job, const char *from, const char *to);
// "a/b.cu" and ".o" give "b.o", in `folder` unless that is NULL.
const char *job_name_after(const Job *job, const char *source, const char *extension,
                           const char *folder);
