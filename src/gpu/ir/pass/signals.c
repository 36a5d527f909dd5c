// Tells the loads and stores that are meant as atomic ones from those that move data. Programs
// write both with `volatile`, or with nothing, so what counts is what becomes of the value:
//
//   guess    a compare-and-swap at its address expects it, and so verifies it
//   peek     it only decides whether an atomic at its address is worth making
//   poll     it is volatile, and decides whether its loop goes on
//   flag     it is volatile and not shared, and only decides branches or an atomic minimum
//   signal   a volatile store in a kernel that has something to listen for it
#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/analysis/fates.h"
#include "gpu/ir/pass/passes.h"
#include "gpu/ir/windows.h"

// Those at one address.
typedef struct {
  bool has_atomic;
  unsigned store_count;
  PlacedStep stores[2]; // the first
} Writes;

typedef struct {
  const Graph *graph;
  Fates fates;
  Variation *varies;
  Map writes;         // Writes, by the print of their address
  Map polled;         // from a print, or a place in the source, to 1 + the first run that polls it
  uint32_t *barriers; // by run: how many runs before it end in a barrier of the whole block
  uint32_t *fences;   // the same for fences
  unsigned awaited_words; // that a loop polls, or that an atomic gives a result from
  bool listens[2];        // by is_shared: something may be waiting for a store there
} Survey;

static bool is_shared(const Step *step) { return step->detail.access.window == SHARED_WINDOW; }
static bool is_volatile(const Step *step) { return step->site.order == ORDER_VOLATILE; }

static uint32_t print_of(const Survey *survey, const Step *step) {
  return spot_of_access(&survey->fates, step).print;
}

static Writes writes_at(const Survey *survey, const Step *step) {
  uint32_t print = print_of(survey, step);
  const Writes *writes = map_get(&survey->writes, &print, sizeof print);
  return writes ? *writes : (Writes){0};
}

static bool is_same_for_all(const Survey *survey, Value value) {
  return !(survey->varies[value] & (VARIES_BY_THREAD | VARIES_BY_BLOCK));
}

static bool loop_has(const uint32_t *counts, const Loop *loop) {
  return counts[loop->latch + 1] > counts[loop->head];
}

// The innermost loop around `run` that the branch of `decision` may end, or NULL.
static const Loop *loop_ended_by(const Graph *graph, uint32_t run, uint32_t decision) {
  const Run *branch = graph_run(graph, decision);
  for (uint32_t number = graph_run(graph, run)->loop; number != NO_LOOP;) {
    const Loop *loop = &graph->loops.items[number];
    if (loop_contains(loop, decision) &&
        (!loop_contains(loop, branch->next) || !loop_contains(loop, branch->taken)))
      return loop;
    number = loop->parent;
  }
  return NULL;
}

// ---- Peeks ----

// What the runs that depend on a read do.
typedef struct {
  const Step *write; // at its address
  bool counts;       // elsewhere, as to append to a queue
  bool names_winner; // elsewhere, by exchanging a value of its own
} Guarded;

static void survey_guarded(const Survey *survey, const Step *read, uint32_t decision,
                           Guarded *guarded) {
  enum { MOST_RUNS = 64 };
  const Graph *graph = survey->graph;
  const Loop *loop = loop_ended_by(graph, decision, decision);
  uint32_t first = loop ? loop->head : decision + 1;
  uint32_t end = graph_run(graph, decision)->post_dominators.parent;
  if (end <= decision || end > graph->runs.count) end = (uint32_t)graph->runs.count;
  for (uint32_t r = first; r < end && r < first + MOST_RUNS; r++)
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) {
      if (step->op != OP_ATOMIC && step->op != OP_STORE) continue;
      AtomicOp op = step->detail.access.atomic_op;
      if (print_of(survey, step) == print_of(survey, read)) {
        if (!guarded->write) guarded->write = step;
      } else if (step->op == OP_ATOMIC) {
        guarded->counts |= op == ATOMIC_ADD || op == ATOMIC_INC || op == ATOMIC_DEC;
        guarded->names_winner |=
            op == ATOMIC_EXCH && !is_same_for_all(survey, step->in[ACCESS_DATA]);
      }
    }
}

// Whether it does no harm that several threads pass the test at once, on a stale value.
static bool tolerates_stale(Survey *survey, const Fate *fate, Guarded guarded) {
  const Step *write = guarded.write;
  if (write->out_count && fate_of_read(&survey->fates, write).decision_count) return true;
  if (guarded.names_winner) return false;
  switch (write->op == OP_STORE ? ATOMIC_EXCH : write->detail.access.atomic_op) {
  case ATOMIC_MIN:
  case ATOMIC_MAX: return true;
  case ATOMIC_AND:
  case ATOMIC_OR:
  case ATOMIC_CAS: return !guarded.counts;
  case ATOMIC_EXCH:
    return !guarded.counts &&
           (fate->meets_constant || is_same_for_all(survey, write->in[ACCESS_DATA]));
  default: return false;
  }
}

// ---- Polls ----

// As `changed` is in a loop that relaxes until nothing changes. Barriers should order such a word.
static bool is_set_and_cleared(const Survey *survey, const Step *read, const Loop *loop) {
  Value stored = NO_VALUE;
  for (uint32_t r = loop->head; r <= loop->latch; r++)
    VEC_FOR_EACH (step, &graph_run(survey->graph, r)->steps) {
      if (step->op != OP_STORE || print_of(survey, step) != print_of(survey, read)) continue;
      if (stored && stored != step->in[ACCESS_DATA]) return true;
      stored = step->in[ACCESS_DATA];
    }
  return false;
}

static bool is_poll(const Survey *survey, PlacedStep read, const Fate *fate) {
  for (unsigned i = 0; i < fate->decision_count; i++) {
    const Loop *loop = loop_ended_by(survey->graph, read.run, fate->decisions[i]);
    if (!loop) continue;
    bool has_barrier = loop_has(survey->barriers, loop);
    if (is_shared(read.step)
            ? !has_barrier && spot_of_access(&survey->fates, read.step).newest <= loop->head
            : !has_barrier || !is_set_and_cleared(survey, read.step, loop))
      return true;
  }
  return false;
}

// As in `while (*count < n) *count += 1`. With a fence in it, the loop may be waiting for a turn.
static bool loses_updates(const Survey *survey, PlacedStep read, const Fate *fate) {
  uint32_t loop = graph_run(survey->graph, read.run)->loop;
  return fate->is_written_back && read.step->op == OP_LOAD &&
         (loop == NO_LOOP || !loop_has(survey->fences, &survey->graph->loops.items[loop]));
}

static void note_poll(Survey *survey, const void *key, size_t bytes, uint32_t run) {
  void **first = map_slot(&survey->polled, key, bytes);
  if (!*first) *first = (void *)((uintptr_t)run + 1);
}

static void note_write(Survey *survey, PlacedStep write, uint32_t print) {
  Writes **slot = (Writes **)map_slot(&survey->writes, &print, sizeof print);
  if (!*slot) *slot = ARENA_NEW(&survey->writes.keys, Writes, 1);
  Writes *all = *slot;
  all->has_atomic |= write.step->op == OP_ATOMIC;
  if (write.step->op == OP_STORE && all->store_count++ < COUNT_OF(all->stores))
    all->stores[all->store_count - 1] = write;
}

static void find_polls(Survey *survey) {
  VEC_FOR_EACH (read, &survey->fates.steps) {
    const Step *step = read->step;
    if (!op_is_access(step->op)) continue;
    uint32_t print = print_of(survey, step);
    if (step->op != OP_LOAD) note_write(survey, *read, print);
    if (step->site.order == ORDER_WEAK || !step->out_count) continue;
    survey->listens[is_shared(step)] |= !is_volatile(step);
    Fate fate = fate_of_read(&survey->fates, step);
    bool polls = is_poll(survey, *read, &fate) && !loses_updates(survey, *read, &fate);
    survey->awaited_words +=
        (polls || step->op == OP_ATOMIC) && !map_get(&survey->polled, &print, sizeof print);
    if (!polls) continue;
    uint32_t place[] = {step->site.where.line, step->site.where.column};
    note_poll(survey, &print, sizeof print, read->run);
    if (place[0] && is_volatile(step)) note_poll(survey, place, sizeof place, read->run);
    survey->listens[true] |=
        is_volatile(step) ? is_shared(step) : step->detail.access.may_be_shared;
  }
}

// As in `while (*lock); *lock = 1; ...; *lock = 0;`, where two threads can both find it free.
static bool tests_and_then_sets(const Survey *survey, PlacedStep read) {
  const Graph *graph = survey->graph;
  Writes writes = writes_at(survey, read.step);
  const PlacedStep *stores = writes.stores;
  return !writes.has_atomic && writes.store_count == 2 && stores[0].run > read.run &&
         run_dominates(graph, read.run, stores[0].run) &&
         run_dominates(graph, stores[0].run, stores[1].run) &&
         graph_is_constant(graph, stores[0].step->in[ACCESS_DATA]) &&
         graph_equals(graph, stores[1].step->in[ACCESS_DATA], 0);
}

// A poll, or a copy that the compiler made of one, or another look at the word that one polls. A
// thread may update that word once its turn has come: after the poll, as in a ticket lock, or when
// some other word says so, as for the last to reach a barrier.
static bool is_at_poll(const Survey *survey, PlacedStep read, const Fate *fate) {
  uint32_t print = print_of(survey, read.step);
  uint32_t place[] = {read.step->site.where.line, read.step->site.where.column};
  uintptr_t first = (uintptr_t)map_get(&survey->polled, &print, sizeof print);
  if (!fate->is_written_back) return first || map_get(&survey->polled, place, sizeof place);
  if (first && survey->awaited_words > 1) return true;
  if (!first || first > read.run + 1) return false;
  uint32_t loop = graph_run(survey->graph, (uint32_t)first - 1)->loop;
  return !loop_contains(&survey->graph->loops.items[loop], read.run) ||
         !loses_updates(survey, read, fate);
}

// ---- The verdicts ----

static bool is_flag(const Survey *survey, PlacedStep read, const Fate *fate) {
  const Step *step = read.step;
  uint32_t loop = graph_run(survey->graph, read.run)->loop;
  if (loop != NO_LOOP && loop_has(survey->barriers, &survey->graph->loops.items[loop]) &&
      is_set_and_cleared(survey, step, &survey->graph->loops.items[loop]))
    return false;
  if (fate->is_handed_on) return graph_run(survey->graph, read.run)->function != 0;
  bool is_one_word = is_same_for_all(survey, step->in[ACCESS_INDEX]) &&
                     is_same_for_all(survey, step->in[ACCESS_BASE]);
  return is_one_word || (!fate->is_staged &&
                         (fate->meets_constant || fate->is_candidate || !fate->decision_count));
}

static bool load_is_atomic(Survey *survey, PlacedStep read) {
  const Step *step = read.step;
  if (is_volatile(step) ? tests_and_then_sets(survey, read) : !writes_at(survey, step).has_atomic)
    return false;
  Fate fate = fate_of_read(&survey->fates, step);
  if (fate.is_guess || (is_volatile(step) && is_at_poll(survey, read, &fate))) return true;
  if (fate.is_result || fate.is_written_back) return false;
  Guarded guarded = {0};
  for (unsigned i = 0; i < fate.decision_count; i++)
    survey_guarded(survey, step, fate.decisions[i], &guarded);
  bool may_be_flag = is_volatile(step) && !is_shared(step) && is_flag(survey, read, &fate);
  if (!guarded.write) return may_be_flag;
  return (guarded.write->op == OP_ATOMIC || may_be_flag) && !fate.is_staged &&
         tolerates_stale(survey, &fate, guarded);
}

// Shared memory starts as garbage, so what is stored before any barrier gives it its first value.
static bool store_is_atomic(const Survey *survey, PlacedStep store) {
  return is_volatile(store.step) && survey->listens[is_shared(store.step)] &&
         (!is_shared(store.step) || survey->barriers[store.run] ||
          survey->graph->functions.count > 1);
}

static void count_by_run(Survey *survey) {
  const Graph *graph = survey->graph;
  survey->barriers = alloc_zeroed(graph->runs.count + 1, sizeof(uint32_t));
  survey->fences = alloc_zeroed(graph->runs.count + 1, sizeof(uint32_t));
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    survey->barriers[r + 1] = survey->barriers[r];
    survey->fences[r + 1] = survey->fences[r];
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) {
      survey->barriers[r + 1] +=
          step->op == OP_BARRIER && graph_equals(graph, step->in[BARRIER_THREADS], 0);
      survey->fences[r + 1] += step->op == OP_FENCE;
    }
  }
}

// Loads come first, since a store is a signal only if something listens.
static void judge_all(Survey *survey, Op op) {
  for (uint32_t r = 0; r < survey->graph->runs.count; r++)
    VEC_FOR_EACH (step, &graph_run(survey->graph, r)->steps) {
      if (step->op != op || step->site.is_atomic) continue;
      PlacedStep placed = {step, r};
      step->site.is_atomic =
          op == OP_LOAD ? load_is_atomic(survey, placed) : store_is_atomic(survey, placed);
      survey->listens[false] |= step->site.is_atomic && is_volatile(step) && !is_shared(step);
    }
}

void find_signals(Graph *graph) {
  bool has_any = false;
  FOR_EACH_STEP (step, graph) {
    step->site.is_atomic = op_is_access(step->op) && step->site.order >= ORDER_RELAXED;
    has_any |= step->site.order != ORDER_WEAK;
  }
  if (!has_any) return;
  Survey survey = {graph, analyze_fates(graph), .varies = analyze_variation(graph)};
  count_by_run(&survey);
  find_polls(&survey);
  judge_all(&survey, OP_LOAD);
  judge_all(&survey, OP_STORE);
  fates_free(&survey.fates);
  free(survey.varies);
  free(survey.barriers);
  free(survey.fences);
  map_free(&survey.writes);
  map_free(&survey.polled);
}
