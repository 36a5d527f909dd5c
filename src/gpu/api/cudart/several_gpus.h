// Tells a program that needs several GPUs, and refuses it as it ends, from one that only asks for a
// second and copes without, as it would on a machine with one.
#pragma once
#include "gpu/observe/work.h"

extern const WorkObserver several_gpus_observer;

// The call named device 1.
void several_gpus_note_second(Call call);

// Whether it is a call of CUDA's that does more than look an error up.
bool call_uses_gpu(Call call);
