// The key of a kind of mistake comes in, and a few words for it go out.
#include <string.h>

#include "base/alloc.h"
#include "channel/finding.h"
#include "tool/course/verdict.h"

static const struct {
  const char *key, *title;
} mistakes[] = {
    {"missing-file", "The file is missing"},
    {"ambiguous-file", "Several files could be the one to grade"},
    {"unreadable-file", "The file cannot be read, or was refused"},
    {"unchanged", "The starter is unchanged"},
    {"no-build", "The code does not compile"},
    {"missing-function", "The lab's function is missing, or has other types"},
    {"unsupported", "The code needs something that warplab does not support"},
    {"wrong-output", "The output is wrong"},
    {"unwritten-output", "Part of the output is never written"},
    {"changed-input", "An input is changed"},
    {"wrong-means", "The work is not done in the way that the lab asks for"},
    {"host-work", "The work is done on the host"},
    {"forbidden-library", "A library does what the lab asks the student to write"},
    {"crash", "The program crashes"},
    {"early-exit", "The program ends early, or with an error"},
    {"time-limit", "The program runs out of time"},
    {"resource-limit", "The program uses too much memory, or too many processes or files"},
    {"output-limit", "The program prints without end"},
};

const char *verdict_mistake_title(const char *mistake) {
  for (size_t i = 0; i < COUNT_OF(mistakes); i++)
    if (!strcmp(mistakes[i].key, mistake)) return mistakes[i].title;
  FindingKind kind;
  return finding_kind_find(mistake, &kind) ? finding_kinds[kind].title : mistake;
}
