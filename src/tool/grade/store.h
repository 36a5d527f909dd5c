// The folder of a grading: its lock, its seed, and in results/ one file for each submission and
// lab. Each is replaced in one step, so a kill or a full disk costs only what was under way.
#pragma once
#include "tool/grade/result.h"

// Makes the folder, or fails if it holds files of a grading's names that no grading wrote.
bool store_open(Arena *arena, const char *out, Diag *diag);
// Whether a grading has ever opened it.
bool store_is_ours(Arena *arena, const char *out);
// Waits while another grading has the folder; shards share it with one another. Returns a
// descriptor to close, or -1 on failure or after an interrupt.
int store_lock(Arena *arena, const char *out, bool is_shared, Diag *diag);

// Where the folder remembers something between gradings.
const char *store_kept_path(Arena *arena, const char *out, const char *name);
// Writes such a file, unless it is there. Of gradings that do so at once, one succeeds for all.
bool store_keep_first(const char *out, const char *name, const char *text, Diag *diag);

// The folder's seed: the one that it has, or that of its results, or else a new secret one.
bool store_seed(const char *out, uint64_t *seed, Diag *diag);
bool store_set_seed(const char *out, uint64_t seed, Diag *diag);

// The folder of a submission's results; or of them all, for "".
const char *store_results_path(Arena *arena, const char *out, const char *key);
const char *store_result_path(Arena *arena, const char *out, const char *key, const char *lab);
// The stored result, if it is whole.
json_t *store_load(const char *out, const char *key, const char *lab);
bool store_save(const char *out, const char *key, const char *lab, const json_t *result,
                Diag *diag);
