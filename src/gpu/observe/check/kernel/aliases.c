// Two `extern __shared__` arrays that are taken for separate ones. Right kernels have several too,
// for different parts of the bytes or different phases, so only a value that is lost counts. The
// graph knows one dynamic array; which name an access uses comes from the PTX.
#include "base/demangle.h"
#include "gpu/observe/check/kernel/glance.h"
#include "gpu/observe/check/kernel/source.h"

enum { MOST_NAMES = 8 };

// Of one byte. Names count from 1.
typedef struct {
  uint8_t last_name;
  uint32_t sites[MOST_NAMES + 1]; // the last store by each name, plus 1
  bool is_zero;
} Stores;

typedef struct {
  Inspection *inspection;
  const char *names[MOST_NAMES + 1];
  unsigned name_count;
  uint8_t *name_of; // by site, or 0
  bool was_loaded[MOST_NAMES + 1];
  Stores *bytes;
  uint32_t lost, overwriting; // the sites of the first conflict
  uint64_t conflicts;
} Aliases;

static uint8_t number_of(Aliases *aliases, const PtxVariable *variable) {
  if (variable->space != PTX_SHARED || variable->bytes) return 0;
  const char *name = demangle_variable(&aliases->inspection->arena, variable->name);
  for (unsigned i = 1; i <= aliases->name_count; i++)
    if (!strcmp(aliases->names[i], name)) return (uint8_t)i;
  if (aliases->name_count == MOST_NAMES) return 0;
  aliases->names[++aliases->name_count] = name;
  return (uint8_t)aliases->name_count;
}

// A bit for each name that an operand is derived from. `names` has those of the registers.
static uintptr_t names_in(Aliases *aliases, const PtxOperand *operand, const uintptr_t *names) {
  if (operand->kind == OPERAND_ADDRESS) return names_in(aliases, operand->items, names);
  if (operand->kind == OPERAND_REGISTER) return names[operand->index];
  return operand->kind == OPERAND_VARIABLE ? 1U << number_of(aliases, operand->variable) & ~1U : 0;
}

static uintptr_t *names_at(Map *places, SourceLoc where, bool is_store) {
  uintptr_t key[] = {(uintptr_t)where.file, where.line, where.column, is_store};
  return (uintptr_t *)map_slot(places, key, sizeof key);
}

// The second round is for what comes round a loop.
static void find_names(Aliases *aliases, const PtxFunction *function, Map *places) {
  uintptr_t *names = ARENA_NEW(&aliases->inspection->arena, uintptr_t, function->register_count);
  for (size_t i = 0; i < 2 * function->instruction_count; i++) {
    const PtxInstruction *in = &function->instructions[i % function->instruction_count];
    for (size_t k = 0; k < in->operand_count; k++) {
      uintptr_t own = names_in(aliases, &in->operands[k], names);
      if (own && in->operands[k].kind == OPERAND_ADDRESS)
        *names_at(places, in->where, !strcmp(in->opcode, "st")) |= own;
      else if (own && in->operands->kind == OPERAND_REGISTER)
        names[in->operands->index] |= own;
    }
  }
}

// A place that is inlined for several names has none.
static void *begin(Inspection *inspection) {
  const Graph *graph = &inspection->launch->kernel->graph;
  if (!graph->uses_dynamic_shared) return NULL;
  Aliases aliases = {.inspection = inspection,
                     .name_of = ARENA_NEW(&inspection->arena, uint8_t, graph->info->site_count)};
  Map places = {0};
  VEC_FOR_EACH (function, &graph->functions)
    find_names(&aliases, function->linked.function, &places);
  FOR_EACH_STEP (step, graph) {
    uintptr_t names =
        op_is_access(step->op) ? *names_at(&places, step->site.where, step->op == OP_STORE) : 0;
    if (__builtin_popcountll(names) == 1)
      aliases.name_of[step->number] = (uint8_t)__builtin_ctzll(names);
  }
  map_free(&places);
  if (aliases.name_count < 2) return NULL;
  aliases.bytes = ARENA_NEW(&inspection->arena, Stores, inspection->launch->dynamic_shared_bytes);
  return arena_copy(&inspection->arena, &aliases, sizeof aliases);
}

// The lowest sites are kept, so that the example is the same on every schedule.
static void add_conflict(Aliases *aliases, uint32_t lost, uint32_t overwriting) {
  if (aliases->conflicts++ &&
      (aliases->lost < lost || (aliases->lost == lost && aliases->overwriting <= overwriting)))
    return;
  aliases->lost = lost;
  aliases->overwriting = overwriting;
}

// It gets what another name stored over its own. With another width, that is a cast on purpose.
static void load(Aliases *aliases, const Access *access, uint8_t name, const Stores *byte) {
  aliases->was_loaded[name] = true;
  if (!byte->last_name || byte->last_name == name || !byte->sites[name]) return;
  uint32_t other = byte->sites[byte->last_name] - 1;
  if (site_at(aliases->inspection, other)->bytes == access->bytes)
    add_conflict(aliases, byte->sites[name] - 1, other);
}

// It replaces what was stored by a name that has yet to be read. One may clear the bytes for all.
static void store(Aliases *aliases, const Access *access, unsigned lane, uint8_t name,
                  Stores *first) {
  static const uint8_t zeros[MAX_OUTPUTS * sizeof(uint64_t)];
  uint8_t stored[sizeof zeros] = {1}, last = first->last_name;
  if (site_at(aliases->inspection, access->actor.site)->access == ACCESS_STORE)
    access_stored_bytes(access, lane, 1, stored);
  if (name && last && last != name && !first->is_zero && !aliases->was_loaded[last] &&
      !aliases->was_loaded[name] && !aliases->was_loaded[0])
    add_conflict(aliases, first->sites[last] - 1, access->actor.site);
  for (Stores *byte = first; byte < first + access->bytes; byte++) {
    byte->last_name = name;
    byte->sites[name] = access->actor.site + 1;
    byte->is_zero = !memcmp(stored, zeros, access->bytes);
  }
}

static void on_access(void *self, const Access *access) {
  Aliases *aliases = self;
  if (!access->region->is_dynamic) return;
  uint8_t name = aliases->name_of[access->actor.site];
  AccessKind kind = site_at(aliases->inspection, access->actor.site)->access;
  FOR_EACH_LANE (lane, access->actor.lanes) {
    Stores *byte = &aliases->bytes[access_offset(access, lane)];
    if (kind != ACCESS_STORE && name) load(aliases, access, name, byte);
    aliases->was_loaded[0] |= kind != ACCESS_STORE && !name;
    if (kind != ACCESS_LOAD) store(aliases, access, lane, name, byte);
  }
}

static void end(void *self) {
  const Aliases *aliases = self;
  Inspection *inspection = aliases->inspection;
  if (!aliases->conflicts) return;
  const uint32_t sites[] = {aliases->lost, aliases->overwriting};
  const char *names[2];
  SourceLoc stores[2], declarations[2];
  for (unsigned k = 0; k < 2; k++) {
    names[k] = aliases->names[aliases->name_of[sites[k]]];
    stores[k] = site_at(inspection, sites[k])->where;
    declarations[k] = source_extern_before(inspection, stores[k], names[k]);
  }
  unsigned later = compare_places(declarations[0], declarations[1]) < 0;
  Finding finding = start_finding(inspection, FINDING_SHARED_ALIAS, 1);
  finding.message =
      SAY(inspection, "`%s` and `%s` are the same shared memory", names[!later], names[later]);
  add_location(&finding, declarations[later],
               SAY(inspection, "this starts where `%s` does", names[!later]));
  add_location(&finding, stores[0], SAY(inspection, "a value is stored in `%s` here", names[0]));
  add_location(&finding, stores[1], "and overwritten here");
  add_note(&finding, "a kernel has one dynamic shared array, whatever names it is given");
  finding.help =
      SAY(inspection,
          "declare only `%s`, and point into it for the other, as in `T *%s = (T *)&%s[count]`",
          names[!later], names[later], names[!later]);
  channel_finding(&finding);
}

const GlanceCheck alias_check = {begin, on_access, end};
