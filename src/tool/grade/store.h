// The folder of a grading, and in its results/ one file for each student and lab. Each is replaced
// in one step, so a kill or a full disk costs only the results that were under way.
#pragma once
#include "tool/grade/result.h"

// Makes the folder, or fails if it holds files of a grading's names that no grading wrote.
bool store_open(Arena *arena, const char *out, Diag *diag);
// Waits while another grading has the folder; shards share it with one another. Returns a
// descriptor to close, or -1 on failure or after an interrupt.
int store_lock(Arena *arena, const char *out, bool is_shared, Diag *diag);

// The stored result, if it is whole and was reached from these `inputs` (see result_inputs).
json_t *store_load(const char *out, const Student *student, const Lab *lab, const char *inputs);
bool store_save(const char *out, const Student *student, const Lab *lab, const json_t *result,
                Diag *diag);
