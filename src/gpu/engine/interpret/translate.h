// A kernel's graph to the interpreter's program.
#pragma once
#include "gpu/engine/interpret/program.h"
#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/dump.h"

// The program lives in `arena`. NULL if the interpreter cannot run the graph; `diag` says why.
const Program *translate_graph(Arena *arena, const Graph *graph, const Variation *varies, Dump dump,
                               Diag *diag);
