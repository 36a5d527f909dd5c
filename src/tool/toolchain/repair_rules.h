// What nvcc accepts and clang does not, where no flag or header can help. One of clang's complaints
// comes in, and the edits that give the same meaning in clang's terms go out.
#pragma once
#include <stdbool.h>

#include "base/arena.h"
#include "base/vec.h"

// No edit adds or removes a line break, so lines keep their numbers.
typedef struct {
  const char *at;
  size_t length;
  const char *with;
} Edit;

typedef VEC(Edit) Edits;

typedef struct {
  Arena *arena;
  const char *source, *at; // a whole file, and the place in it
  const char *message;     // of the error or note
  const char *error;       // the message of the error that it belongs to
  const char *notes;       // the lines that follow it, up to the next error
  bool is_hip;
  bool only_launches; // the device's runtime was just added, which may answer other complaints
  Edits *edits;
} Complaint;

// Adds nothing unless a rule knows both the message and the text at the place. Returns what to warn
// of, or NULL.
const char *repair_rules_apply(const Complaint *complaint);
