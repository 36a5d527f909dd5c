// The rules of the instructions in which a whole warp handles a matrix.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Announces that lanes are missing at `in`, and ends the launch.
const Insn *tensor_fail_partial_warp(Warp *w, const Insn *in);
