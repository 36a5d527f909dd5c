// The passes, in the order in which ir/build.c runs them. graph_tidy follows each. All from
// fold_parameters to narrow_addresses only make the code faster, but for disown_checks.
#pragma once
#include "gpu/ir/graph.h"

void order_runs(Graph *graph);
void enter_ssa(Graph *graph);
void propagate_copies(Graph *graph);
void fuse_narrow_products(Graph *graph);
void fold_parameters(Graph *graph);
void disown_checks(Graph *graph);
void fuse_addresses(Graph *graph);
void remove_dead_code(Graph *graph);
void narrow_addresses(Graph *graph);
void find_signals(Graph *graph);
void classify_waits(Graph *graph);
void number_sites(Graph *graph);
