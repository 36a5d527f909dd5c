// A grading's command comes in, and goes to Slurm as three jobs: an array with a task for each
// shard, the same array again if any task of the first failed, and the merge. They need nothing
// more of the process that submitted them.
#pragma once
#include "base/process.h"

typedef struct {
  Strings command; // `warplab grade` with its arguments, to which --shard or --merge is added
  Strings options; // the instructor's own, for sbatch
  const char *out;
  size_t tasks; // at most; the cluster may allow fewer
  size_t cores; // for each task
  bool needs_gpu;
} SlurmGrading;

// Whether Slurm's commands are installed.
bool slurm_find(Arena *arena, Diag *diag);
// False if one of them would break the chain of jobs.
bool slurm_check_options(const Strings *options, Diag *diag);

// Submits the jobs, unless the same grading's are in the queue already, and shows their progress on
// standard error until they have ended. After an interrupt it returns false, and they go on.
bool slurm_grade(Arena *arena, const SlurmGrading *grading, Diag *diag);

// The folder of the jobs' logs, and the last line in those of the latest second tries that tells of
// a failure, or NULL.
const char *slurm_log_folder(Arena *arena, const char *out);
const char *slurm_last_complaint(Arena *arena, const char *out);
