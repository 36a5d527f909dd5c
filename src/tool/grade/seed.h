// The seeds of grading, which students must not be able to guess.
#pragma once
#include "base/diag.h"

// It has ten digits and fits an int, since a lab may pass it to a student's program.
bool seed_draw(uint64_t *seed, Diag *diag);
