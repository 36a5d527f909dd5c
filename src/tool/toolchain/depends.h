// What a compiler read comes in, and a digest that changes whenever it would read something else
// goes out.
#pragma once
#include <stdbool.h>

#include <time.h>

#include "base/strings.h"
#include "tool/toolchain/digest.h"

typedef struct {
  Strings files;   // that were read, or whose absence mattered
  Strings folders; // in which a new header would take the place of one of those
} Depends;

// Adds copies of the paths, leaving out repeats.
void depends_add_files(Arena *arena, Depends *depends, const Strings *paths);
// Adds the prerequisites of a rule as compilers write it for make.
void depends_add_rule(Arena *arena, Depends *depends, const char *rule);
Digest depends_digest(const Depends *depends);
bool depends_changed_after(const Depends *depends, struct timespec moment);

// Adds a file's size and times.
void digest_stamp(Digest *digest, const char *path);
// Adds a file's content; or, for the system's files and shared libraries, its stamp.
void digest_file(Digest *digest, const char *path);
