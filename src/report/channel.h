// The way from a running program to the command that started it. Each process appends records to
// its own file as they occur, so a crash loses nothing. A program that runs by itself prints its
// findings on standard error instead.
#pragma once
#include "report/finding.h"

// Copies what it needs. Safe from any thread.
void channel_finding(const Finding *finding);
