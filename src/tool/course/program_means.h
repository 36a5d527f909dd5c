// A whole program's right output comes in, and a verdict on how it came about goes out: it must
// come from kernels and, where the case asks, from many threads.
#pragma once
#include "tool/course/trial.h"

// `output` is that of the trial's last run. False, with the cause in the verdict, if the case
// fails.
bool means_judge(Trial *trial, const LabCase *one, const char *output);
