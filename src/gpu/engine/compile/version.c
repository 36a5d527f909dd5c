#include "gpu/engine/compile/version.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

#include "base/processor.h"
#include "gpu/engine/compile/loader.h"
#include "gpu/engine/compile/run/undo.h"
#include "gpu/engine/guess.h"

enum {
  // What a look in the cache takes, for which the IR must be written, and what a compiler does.
  LOOKUP_NS = 3000000,
  LOOKUP_NS_PER_SITE = 5000,
  COMPILE_NS = 70000000,
  COMPILE_NS_PER_BYTE = 700,
  MOST_IR_BYTES = 8 << 20,
  // A block of so many warp steps is too long to be interpreted just to see how long it takes.
  LONG_BLOCK = 50000000,
  NS_PER_STEP = 2,
  HOT_IN_LAB_NS = 200000000,
};

// A block of so many is begun by the interpreter, which can forecast when its loops will end.
#define ENDLESS_BLOCK 1e11

typedef enum { COMPILE_IF_IT_PAYS, COMPILE_ALWAYS, COMPILE_NEVER } Policy;

static Policy policy(void) {
  const char *setting = getenv("WARPLAB_COMPILE");
  if (setting && !strcmp(setting, "always")) return COMPILE_ALWAYS;
  return setting && !strcmp(setting, "never") ? COMPILE_NEVER : COMPILE_IF_IT_PAYS;
}

CodeStore *code_store_create(AddressSpace *memory, Dump dump) {
  CodeStore *store = alloc_zeroed(1, sizeof *store);
  store->memory = memory;
  store->dump = dump;
  store->snapshots.free_entry = snapshot_free;
  side_table_attach(&store->snapshots, memory);
  return store;
}

static void forget_code(KernelVersion *version) {
  if (version->library) dlclose(version->library);
  code_free(&version->code);
  free((void *)version->known_hashes);
  version->code = (CompiledCode){0};
  version->library = NULL;
  version->known_hashes = NULL;
  version->known_count = 0;
}

void code_store_destroy(CodeStore *store) {
  VEC_FOR_EACH (version, &store->owned) {
    forget_code(*version);
    VEC_FREE(&(*version)->troubled);
    free(*version);
  }
  VEC_FREE(&store->owned);
  map_free(&store->versions);
  side_table_detach(&store->snapshots, store->memory);
  free(store);
}

// It puts a key into the first free slot of a table, and so waits for no other block.
static bool probes(const Kernel *kernel, const Step *step) {
  return step->op == OP_ATOMIC && step->detail.access.atomic_op == ATOMIC_CAS &&
         kernel->varies[step->in[ACCESS_INDEX]] & VARIES_BY_PATH &&
         !kernel->varies[step->in[ACCESS_DATA]] &&
         !is_uniform(kernel->varies[step->in[ACCESS_DATA + 1]]);
}

static void survey_step(KernelVersion *version, const Run *run, const Step *step) {
  uint64_t roots = roots_of_step(&version->kernel->roots, step);
  bool polls_in_loop = step->polls && (run->loop != NO_LOOP || run->function);
  version->polls_in_loop |= polls_in_loop;
  version->may_wait |= polls_in_loop && !probes(version->kernel, step);
  version->has_global_atomics |= step->op == OP_ATOMIC && roots;
  if (step->op != OP_STORE) version->read_roots |= roots;
  if (step->op != OP_ATOMIC || step->out_count || step->detail.access.atomic_op == ATOMIC_CAS)
    version->observed_roots |= roots;
  // Deferred atomics exclude each other by a lock, which the host's threads know nothing of.
  if (step->op == OP_ATOMIC && strstr(step->site.spelling, ".sys"))
    version->state = VERSION_IMPOSSIBLE;
  // A screen takes a region to keep its size throughout a launch.
  if (step->op == OP_MALLOC || step->op == OP_FREE) version->state = VERSION_IMPOSSIBLE;
}

static CodeOptions options_for(const Launch *launch) {
  const Processor *processor = processor_find();
  return (CodeOptions){{launch->block.x, launch->block.y, launch->block.z},
                       processor->vector_lanes,
                       processor->vector_registers,
                       .is_checked = launch->checked,
                       .is_lockstep = launch->is_lockstep,
                       .is_metered = launch->work_limit};
}

static KernelVersion *create(const Launch *launch) {
  KernelVersion *version = alloc_zeroed(1, sizeof *version);
  version->kernel = launch->kernel;
  version->options = options_for(launch);
  double steps = launch_guess_work(launch);
  version->block_steps = steps < ENDLESS_BLOCK ? steps : 0;
  FOR_EACH_STEP (step, &launch->kernel->graph) survey_step(version, step_run, step);
  // Only interpreted blocks can step aside, and what launched another kernel cannot be undone.
  const KernelInfo *info = kernel_info(launch->kernel);
  if (info->watches_address || info->launches || !processor_find()->vector_lanes ||
      policy() == COMPILE_NEVER)
    version->state = VERSION_IMPOSSIBLE;
  VEC_PUSH(&launch->kernel->store->owned, version);
  return version;
}

// No screen knows what fences and signals order.
static bool needs_order(const Launch *launch) {
  const KernelInfo *info = kernel_info(launch->kernel);
  for (size_t i = 0; info->has_fine_ordering && i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    for (uint32_t site = 0; observer->wants_order && site < info->site_count; site++)
      if (observer->wants_order(observer->self, site)) return true;
  }
  return false;
}

KernelVersion *version_of(const Launch *launch) {
  if (launch->is_cooperative) return NULL;
  uint64_t key[] = {(uintptr_t)launch->kernel, launch->block.x, launch->block.y,
                    launch->block.z,           launch->checked, launch->work_limit != 0};
  KernelVersion **version =
      (KernelVersion **)map_slot(&launch->kernel->store->versions, key, sizeof key);
  if (!*version) *version = create(launch);
  return (*version)->state == VERSION_IMPOSSIBLE || needs_order(launch) ? NULL : *version;
}

void version_forget_hashes(KernelVersion *version) {
  if (version->known_hashes)
    memset((void *)version->known_hashes, 0, KNOWN_HASH_SLOTS * sizeof(uint64_t));
  version->known_count = 0;
}

bool launch_may_be_compiled(const Launch *launch) { return version_of(launch); }

static void write_code(KernelVersion *version) {
  Blueprint plan;
  bool is_possible = blueprint_draw(&plan, version->kernel, version->options);
  if (is_possible) code_write(&version->code, &plan);
  blueprint_free(&plan);
  if (version->code.ir.length > MOST_IR_BYTES) {
    is_possible = false;
    forget_code(version);
  }
  version->state = is_possible ? VERSION_WRITTEN : VERSION_IMPOSSIBLE;
  Dump dump = version->kernel->store->dump;
  if (is_possible && dump_begin(dump, &version->kernel->graph, "llvm"))
    fputs(text_string(&version->code.ir), dump.to);
}

static void load(KernelVersion *version, bool may_compile) {
  Diag diag = {0};
  version->library = loader_get(&version->code.ir, may_compile, &version->is_wanted_again, &diag);
  version->run =
      version->library ? (BlockRunner *)dlsym(version->library, BLOCK_RUNNER_NAME) : NULL;
  if (version->run) {
    version->state = VERSION_READY;
    version->known_hashes = alloc_zeroed(KNOWN_HASH_SLOTS, sizeof(uint64_t));
    if (version->code.hash_misses_order) version->needs |= NEEDS_VERIFYING;
    text_free(&version->code.ir);
  } else if (may_compile) {
    version->state = VERSION_IMPOSSIBLE;
    fprintf(stderr, "warplab: `%s` could not be compiled, so it runs slowly, interpreted: %s\n",
            kernel_info(version->kernel)->name, diag.message);
  }
}

// A kernel that is not in the cache has just been built, and a program is seldom run once. So a
// short wait for the compiler need not pay for itself at once, least of all if this is a rerun.
static bool compiling_pays(const KernelVersion *version, double at_stake_ns) {
  enum {
    PATIENCE = 8,
    LEAST_FOR_RERUN_NS = 10000000,
    SHORT_WAIT_NS = 1000000000,
    BYTES_THAT_DOUBLE = 4 << 20
  };
  double bytes = (double)version->code.ir.length;
  double cost_ns = COMPILE_NS + COMPILE_NS_PER_BYTE * bytes * (1 + bytes / BYTES_THAT_DOUBLE);
  double least_ns =
      fmin(cost_ns / PATIENCE, version->is_wanted_again ? LEAST_FOR_RERUN_NS : INFINITY);
  return at_stake_ns >= least_ns && at_stake_ns >= cost_ns - SHORT_WAIT_NS;
}

bool version_prepare(KernelVersion *version, const Launch *launch, uint64_t remaining_ns) {
  if (version->needs & NEEDS_CAUTION && !version->options.is_cautious) {
    forget_code(version);
    version->options.is_cautious = true;
    version->state = VERSION_COLD;
  }
  if (version->state >= VERSION_READY) return version->state == VERSION_READY;
  double guessed_ns = (double)dim3_volume(launch->grid) * version->block_steps * NS_PER_STEP;
  double lookup_ns =
      LOOKUP_NS + (double)LOOKUP_NS_PER_SITE * kernel_info(launch->kernel)->site_count;
  double at_stake_ns = (double)(version->interpreted_ns + remaining_ns);
  if (version->block_steps >= LONG_BLOCK) at_stake_ns += version->block_steps * NS_PER_STEP;
  // A lab's verdict must not depend on the machine's load, nor on what the cache holds.
  if (version->options.is_metered) {
    bool is_hot = version->interpreted_work * NS_PER_STEP + guessed_ns >= HOT_IN_LAB_NS;
    at_stake_ns = guessed_ns = is_hot ? INFINITY : 0;
  }
  if (policy() == COMPILE_ALWAYS) at_stake_ns = INFINITY;
  bool is_new = version->state == VERSION_COLD;
  if (is_new && fmax(at_stake_ns, guessed_ns) >= lookup_ns) write_code(version);
  if (version->state != VERSION_WRITTEN) return false;
  bool pays = compiling_pays(version, at_stake_ns);
  if (is_new || pays) load(version, pays);
  return version->state == VERSION_READY;
}
