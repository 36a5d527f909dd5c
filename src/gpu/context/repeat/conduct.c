#include "gpu/context/repeat/conduct.h"

#include "gpu/engine/kernel.h"

// These give one result in any order, as long as nobody looks at the old values.
static bool commutes(const Step *atomic) {
  const AccessDetail *detail = &atomic->detail.access;
  char class = ptx_type_class(detail->atomic_type);
  return !atomic->out_count && detail->atomic_op <= ATOMIC_XOR &&
         (class == 'u' || class == 's' || class == 'b');
}

static Temper step_temper(const Step *step) {
  switch (step->op) {
  case OP_CLOCK:
  case OP_PRINTF:
  case OP_DEVICE_CALL:
  case OP_MALLOC:
  case OP_FREE: return TEMPER_UNSTEADY;
  case OP_ACTIVE_MASK: return TEMPER_VOLATILE;
  case OP_ATOMIC: return commutes(step) ? TEMPER_STEADY : TEMPER_UNSTEADY;
  case OP_LOAD:
  case OP_STORE: return step->site.order == ORDER_WEAK ? TEMPER_STEADY : TEMPER_VOLATILE;
  default: return TEMPER_STEADY;
  }
}

Temper kernel_temper(const Kernel *kernel) {
  Temper temper = TEMPER_STEADY;
  unsigned atomic_ops = 0;
  FOR_EACH_STEP (step, &kernel->graph) {
    if (step_temper(step) > temper) temper = step_temper(step);
    if (step->op == OP_ATOMIC) atomic_ops |= 1U << step->detail.access.atomic_op;
  }
  // A sum and a maximum do not commute with each other, should they meet at one address.
  return temper == TEMPER_STEADY && atomic_ops & (atomic_ops - 1) ? TEMPER_VOLATILE : temper;
}

static void set_bit(_Atomic uint64_t *bits, unsigned place) {
  if (!(*bits >> place & 1)) *bits |= UINT64_C(1) << place;
}

static void add_region(Conduct *conduct, Region *region, AccessKind kind) {
  for (unsigned place = 0; place < MOST_REACHED; place++) {
    Region *known = conduct->regions[place];
    if (!known && atomic_compare_exchange_strong(&conduct->regions[place], &known, region))
      known = region;
    if (known != region) continue;
    if (kind != ACCESS_STORE) set_bit(&conduct->read, place);
    if (kind != ACCESS_LOAD) set_bit(&conduct->written, place);
    return;
  }
  if (!conduct->overflows) conduct->overflows = conduct->is_unsteady = true;
}

// Through a volatile access, other blocks and the host can tell how far a thread has come.
static void reaches(void *self, uint32_t number, Region *region) {
  Conduct *conduct = self;
  const Site *site = &conduct->sites[number];
  bool is_volatile = site->access != ACCESS_ATOMIC && site->order != ORDER_WEAK;
  if ((is_volatile || region->kind == REGION_HEAP) && !conduct->is_unsteady)
    conduct->is_unsteady = true;
  if (region->kind != REGION_HEAP) add_region(conduct, region, site->access);
}

// An overrun stays one for as long as its region lives, if no other memory can come to lie there.
static void fault(void *self, const Fault *fault) {
  Conduct *conduct = self;
  const Region *region = fault->region;
  if (fault->kind != FAULT_OUT_OF_BOUNDS || region->kind == REGION_HEAP ||
      region_is_host_visible(region))
    conduct->is_unsteady = true;
  else if (region->kind < REGION_SHARED)
    add_region(conduct, (Region *)region, ACCESS_LOAD);
}

static void undefined_use(void *self, const Actor *actor, UseKind use, const Origin *origin) {
  (void)actor, (void)use, (void)origin;
  ((Conduct *)self)->is_unsteady = true;
}

void conduct_watch(Conduct *conduct, Launch *launch) {
  *conduct = (Conduct){
      .sites = kernel_info(launch->kernel)->sites,
      .observer = {
          .self = conduct, .reaches = reaches, .fault = fault, .undefined_use = undefined_use}};
  launch_add_observer(launch, &conduct->observer);
}

unsigned conduct_region_count(const Conduct *conduct) {
  return (unsigned)__builtin_popcountll(conduct->read | conduct->written);
}
