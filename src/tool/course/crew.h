// One function comes in, and runs on several threads at once. It shares out the work itself.
#pragma once
#include <stddef.h>

// The caller's is one of the threads, so the work is done even if no other can start.
void crew_run(size_t threads, void *(*work)(void *), void *argument);
