// A learner's source comes in, and the place where it uses a library that its lab forbids goes out.
// A use is one of the library's names in code that also includes one of its headers. So a comment,
// a variable called `thrust`, and an #include that nothing needs are none.
#pragma once
#include "tool/course/attempt.h"
#include "tool/report/report.h"

// The libraries that `forbid = libraries` stands for, ending in NULL.
const char *const *forbidden_known_libraries(Arena *arena);
// As "scan.cu:4 uses Thrust", or NULL.
const char *forbidden_use(Arena *arena, const Attempt *attempt);
// The same by what a run called, for a source that declares a library's function itself.
const char *forbidden_call(Arena *arena, const Attempt *attempt, const Report *report);

#define FORBIDDEN_HELP                                                                             \
  "in real work a library is often the best choice. Here the aim is to learn what it does "        \
  "inside, "                                                                                       \
  "so write the kernel yourself"
