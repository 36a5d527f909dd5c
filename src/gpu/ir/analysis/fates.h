// What becomes of a value that was read from memory: a load or an atomic comes in, and the branches
// and accesses that its result reaches come out.
#pragma once
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/graph.h"

// What tells addresses apart, whether they are written as generic ones or as shared ones.
typedef struct {
  uint32_t print;  // equal addresses have one
  uint32_t newest; // 1 + the last run that defines anything that it is computed from, or 0
} Spot;

typedef struct {
  const Step *step;
  uint32_t run;
} PlacedStep;

typedef struct {
  const Graph *graph;
  Spot *spots; // by value
  VEC(PlacedStep) steps;
  Edges users;       // from a value to those made of it, and to their count + an index in `steps`
  uint32_t *visited; // by value: the last search that reached it
  uint32_t search;
  VEC(Value) reached;
} Fates;

enum { MOST_DECISIONS = 16 };

typedef struct {
  uint32_t decisions[MOST_DECISIONS]; // the runs whose branches it decides
  unsigned decision_count;
  bool is_result;       // it is stored, printed, used in an address, or lost sight of
  bool is_staged;       // it is stored in shared memory
  bool is_handed_on;    // it is stored on the stack, as by a function that returns it
  bool is_written_back; // to where it came from, and not by a minimum, a maximum or a swap
  bool is_guess;        // a swap at its address expects it, and its result is used
  bool is_candidate;    // for an atomic minimum, maximum or swap
  bool meets_constant;  // it is compared with one
} Fate;

Fates analyze_fates(const Graph *graph);
void fates_free(Fates *fates);

Spot spot_of_access(const Fates *fates, const Step *access);
Fate fate_of_read(Fates *fates, const Step *read);
