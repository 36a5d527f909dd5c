// Puts the modelled clock behind the functions with which a program tells the time.
#pragma once
#include <stdbool.h>

// Returns whether the program can time anything: it imports a clock, cudaEventElapsedTime, or the
// means to look one up. Call it again after more of the program was loaded.
bool program_clocks_install(void);
// Whether it imports a call that asks whether work is done.
bool program_polls_work(void);
