// Code comes in, and a fingerprint of each run of its tokens goes out. Renaming, reformatting,
// comments, and translation between CUDA and HIP change none of them.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

typedef struct {
  uint64_t hash;
  uint32_t first_line, last_line; // from 1
} Fingerprint;

typedef VEC(Fingerprint) Fingerprints;

// Appends one for each run of `run_tokens` tokens, in the text's order. The caller frees them.
void fingerprints_take(Fingerprints *prints, const char *text, size_t run_tokens);
// Makes a set of them, as the functions below need: sorted, and each hash once.
void fingerprints_settle(Fingerprints *prints);
bool fingerprints_have(const Fingerprints *set, uint64_t hash);
// Drops those that are in `set`.
void fingerprints_subtract(Fingerprints *prints, const Fingerprints *set);
// The part of `prints` that is in `set`, from 0 to 1.
double fingerprints_part_in(const Fingerprints *prints, const Fingerprints *set);
