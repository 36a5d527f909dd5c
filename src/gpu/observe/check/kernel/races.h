// Pairs of racing sites to findings: one for each set of pairs that share source lines.
#pragma once
#include "gpu/observe/check/kernel/inspection.h"
#include "gpu/observe/check/race/detector.h"

void races_forget(void);
void races_note(const Race *race);
void races_report(Inspection *inspection);
