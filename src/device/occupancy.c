// An SM's limits and a block's needs come in; the blocks that each limit admits go out.
#include "device/occupancy.h"

#include "base/alloc.h"

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

static uint32_t max_warps(const SmLimits *sm) { return sm->max_threads / sm->warp_size; }

static uint32_t allowed_by_threads(const SmLimits *sm, BlockNeeds needs, const Occupancy *steps) {
  return needs.threads > sm->max_block_threads ? 0 : max_warps(sm) / steps->warps_per_block;
}

static uint32_t allowed_by_registers(const SmLimits *sm, BlockNeeds needs, Occupancy *steps) {
  steps->registers_per_warp = align_up(needs.registers, sm->register_granule) * sm->warp_size;
  if (needs.registers > sm->max_thread_registers) return 0;
  uint32_t warps = OCCUPANCY_UNLIMITED;
  if (needs.registers)
    warps = (uint32_t)(sm->registers / sm->partitions / steps->registers_per_warp);
  if (sm->is_amd && sm->warp_size == 64 && needs.scalar_registers > AMD_FREE_SCALAR_REGISTERS)
    warps = smaller(warps, max_warps(sm) / sm->partitions - 1);
  steps->warps_per_partition = warps;
  return warps == OCCUPANCY_UNLIMITED ? warps : warps * sm->partitions / steps->warps_per_block;
}

static uint32_t allowed_by_shared(const SmLimits *sm, BlockNeeds needs, Occupancy *steps) {
  uint64_t bytes = (uint64_t)needs.shared_bytes + sm->reserved_shared_bytes;
  steps->shared_bytes_per_block = align_up(bytes, sm->shared_granule);
  if (!bytes) return OCCUPANCY_UNLIMITED;
  if (needs.shared_bytes > sm_max_block_shared_bytes(sm)) return 0;
  return (uint32_t)(sm->shared_bytes / steps->shared_bytes_per_block);
}

Occupancy occupancy_compute(const SmLimits *sm, BlockNeeds needs) {
  Occupancy result = {0};
  if (!needs.threads) return result;
  result.warps_per_block = (needs.threads - 1) / sm->warp_size + 1;
  result.allowed[LIMIT_THREADS] = allowed_by_threads(sm, needs, &result);
  result.allowed[LIMIT_REGISTERS] = allowed_by_registers(sm, needs, &result);
  result.allowed[LIMIT_SHARED] = allowed_by_shared(sm, needs, &result);
  result.allowed[LIMIT_BLOCKS] =
      result.warps_per_block == 1 ? sm->max_one_warp_blocks : sm->max_blocks;
  result.blocks_per_sm = OCCUPANCY_UNLIMITED;
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    result.blocks_per_sm = smaller(result.blocks_per_sm, result.allowed[limit]);
  result.warps_per_sm = result.blocks_per_sm * result.warps_per_block;
  if (result.warps_per_sm) result.fraction = (double)result.warps_per_sm / max_warps(sm);
  return result;
}

const char *occupancy_limit_name(Limit limit) {
  static const char *const names[LIMIT_COUNT] = {"threads", "registers", "shared", "blocks"};
  return names[limit];
}

uint32_t occupancy_most_registers(uint32_t threads, uint32_t blocks) {
  const SmLimits *sm = &sm_table[SM_90];
  uint64_t warps = align_up(threads, sm->warp_size) / sm->warp_size * blocks;
  uint64_t each = sm->registers / sm->warp_size / align_up(warps, sm->partitions);
  return smaller((uint32_t)each / sm->register_granule * sm->register_granule,
                 sm->max_thread_registers);
}

uint32_t occupancy_most_threads(const SmLimits *sm, uint32_t registers) {
  Occupancy of_warps = occupancy_compute(sm, (BlockNeeds){sm->warp_size, .registers = registers});
  return smaller(of_warps.allowed[LIMIT_REGISTERS], sm->max_block_threads / sm->warp_size) *
         sm->warp_size;
}

static uint32_t distance(uint32_t a, uint32_t b) { return a > b ? a - b : b - a; }

uint32_t occupancy_better_threads(const SmLimits *sm, BlockNeeds needs) {
  uint32_t warps_now = occupancy_compute(sm, needs).warps_per_sm;
  uint32_t best = 0;
  BlockNeeds trial = needs;
  for (uint32_t warps = 1; warps <= sm->max_block_threads / sm->warp_size; warps++) {
    trial.threads = warps * sm->warp_size;
    if (occupancy_compute(sm, trial).warps_per_sm <= warps_now) continue;
    if (!best || distance(trial.threads, needs.threads) < distance(best, needs.threads))
      best = trial.threads;
  }
  return best;
}

// Lowers `*amount`, a field of `needs`, to the most at which `limit` admits `blocks` blocks.
static void lower_until_fits(const SmLimits *sm, BlockNeeds *needs, uint32_t *amount, Limit limit,
                             uint32_t blocks) {
  uint32_t low = 0;
  uint32_t high = *amount;
  while (low < high) {
    *amount = high - (high - low) / 2;
    if (occupancy_compute(sm, *needs).allowed[limit] >= blocks)
      low = *amount;
    else
      high = *amount - 1;
  }
  *amount = low;
}

bool occupancy_fit_blocks(const SmLimits *sm, BlockNeeds needs, uint32_t blocks, BlockNeeds *out) {
  *out = needs;
  out->registers = 0;
  if (occupancy_compute(sm, *out).allowed[LIMIT_REGISTERS] < blocks)
    out->scalar_registers = smaller(needs.scalar_registers, AMD_FREE_SCALAR_REGISTERS);
  out->registers = needs.registers;
  lower_until_fits(sm, out, &out->registers, LIMIT_REGISTERS, blocks);
  lower_until_fits(sm, out, &out->shared_bytes, LIMIT_SHARED, blocks);
  bool keeps_a_register = out->registers || !needs.registers;
  return keeps_a_register && occupancy_compute(sm, *out).blocks_per_sm >= blocks;
}
