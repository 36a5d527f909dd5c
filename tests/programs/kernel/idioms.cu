// The ways in which threads share a word on purpose, each beside its wrong neighbours. One run
// launches every kernel, and must report a race on one marked line of each that has marks. The test
// defines CASES as RUN(name) for every kernel.
#define CASE(name) extern "C" __global__ void name(int *x, volatile int *v, int *out, int n)
#define T threadIdx.x
#define B blockIdx.x
#define ID (B * blockDim.x + T)
#define SHARED_ZEROS(Type, name)                                                                   \
  __shared__ Type name[128];                                                                       \
  name[T] = 0;                                                                                     \
  __syncthreads()

// Guesses

__device__ void add_rereading(float *at, float amount) {
  int expected;
  do expected = __float_as_int(*at);
  while (atomicCAS((int *)at, expected, __float_as_int(__int_as_float(expected) + amount)) !=
         expected);
}

CASE(guess_is_reread) {
  SHARED_ZEROS(float, sums);
  add_rereading(&sums[T % 3], 1);
  add_rereading((float *)x + T % 3, 1);
}

CASE(guess_of_a_byte_in_its_word) {
  SHARED_ZEROS(int, words);
  unsigned *word = (unsigned *)((size_t)((char *)words + T % 7) & ~3ULL), old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, assumed ^ 1U << T % 7 % 4 * 8);
  } while (old != assumed);
}

CASE(maximum_by_swaps) {
  int old = *x, own = ID * 37 % 101;
  while (old < own) old = atomicCAS(x, old, own);
  out[ID] = old;
}

CASE(stack_is_pushed_without_a_lock) {
  int top;
  do out[ID] = top = *v;
  while (atomicCAS((int *)v, top, ID) != top);
}

CASE(swap_is_not_repeated) {
  int old = *x; // BUG: race
  atomicCAS(x, old, old + 1);
}

CASE(guess_races_with_its_first_value) {
  __shared__ float sum;
  if (T == 0) sum = 0; // BUG: race
  atomicAdd(&sum, 1);
}

// Peeks

CASE(peek_before_a_maximum) {
  SHARED_ZEROS(int, tops);
  int own = ID * 37 % 101;
  if (own > tops[T % 5]) atomicMax(&tops[T % 5], own);
  if (own > ((volatile int *)tops)[9]) atomicMax(&tops[9], own);
  if (own > x[T % 5]) atomicMax(&x[T % 5], own);
  if (-own >= v[0]) return;
  atomicMin((int *)v, -own);
  out[0] = 1;
}

CASE(peek_before_a_claim) {
  SHARED_ZEROS(int, seen);
  int vertex = ID * 7 % 40;
  if (!seen[vertex]) atomicExch(&seen[vertex], 1);
  if (!(x[50] >> T % 32 & 1)) atomicOr(&x[50], 1 << T % 32);
  if (!x[vertex] && !atomicExch(&x[vertex], 1)) out[1 + atomicAdd(out, 1)] = vertex;
}

CASE(peek_before_a_place_in_a_queue) {
  if (*x >= 10) return;
  int place = atomicAdd(x, 1);
  if (place < 10) out[place] = ID;
}

CASE(peek_while_probing) {
  int key = 1 + ID % 50;
  for (int slot = key * 7 % 64;; slot = (slot + 1) % 64) {
    int found = x[slot];
    if (!found) found = atomicCAS(&x[slot], 0, key);
    if (!found || found == key) break;
  }
}

CASE(distances_are_relaxed) {
  int from = ID % 50, to = ID * 7 % 50, distance = v[from] - 1;
  if (distance < v[to]) atomicMin((int *)v + to, distance);
}

CASE(claim_ignores_who_won) {
  int vertex = ID * 7 % 40;
  if (x[vertex]) return; // BUG: race
  atomicExch(&x[vertex], 1);
  out[1 + atomicAdd(out, 1)] = vertex;
}

CASE(maximum_by_an_exchange) {
  if ((int)ID > *v) atomicExch((int *)v, ID); // BUG: race
}

CASE(maximum_by_a_store) {
  if ((int)ID > *v) *v = ID; // BUG: race
}

CASE(winner_is_named_apart) {
  if ((int)ID <= *x) return; // BUG: race
  atomicMax(x, ID);
  atomicExch(out, ID);
}

CASE(room_is_tested_and_then_taken) {
  if (*v < 10) out[atomicAdd((int *)v, 1)] = ID; // BUG: race
}

CASE(peek_is_kept_as_a_result) {
  SHARED_ZEROS(int, tops);
  int top = tops[0]; // BUG: race
  if ((int)T > top) atomicMax(tops, T);
  out[ID] = top;
}

CASE(maximum_is_read_without_a_barrier) {
  SHARED_ZEROS(int, tops);
  atomicMax(tops, T);
  if (*(volatile int *)tops == T) out[B] = T; // BUG: race
}

// Flags

CASE(flag_between_warps) {
  SHARED_ZEROS(volatile int, flags);
  __shared__ int box;
  for (int round = 1; round <= n && T % 32 == 0 && T < 64; round++) {
    if (T) box = round;
    __threadfence_block();
    flags[T] = round;
    while (flags[T ^ 32] < round) continue;
    __threadfence_block();
    if (!T) out[B] += box;
    __threadfence_block();
    flags[T + 1] = round;
    while (flags[(T ^ 32) + 1] < round) continue;
    __threadfence_block();
  }
}

CASE(flag_between_warps_lacks_its_first_fence) {
  SHARED_ZEROS(volatile int, flags);
  __shared__ int box;
  if (T == 32) {
    box = n;
    flags[0] = 1;
  } else if (T == 0) {
    while (!flags[0]) continue;
    __threadfence_block();
    out[B] = box; // BUG: race
  }
}

CASE(flag_is_cleared_without_a_barrier) {
  __shared__ volatile int ready;
  if (T == 0) ready = 0;       // BUG: race
  if (T == 32) ready = 1;      // BUG: race
  if (T == 64) out[B] = ready; // BUG: race
}

CASE(flag_and_volatile_data_between_blocks) {
  if (T) return;
  if (B)
    while (!v[B - 1]) continue;
  v[8 + B] = B ? v[7 + B] + 1 : 0;
  __threadfence();
  v[B] = 1;
}

CASE(flag_and_volatile_data_without_fences) {
  if (T) return;
  if (B)
    while (!v[B - 1]) continue;
  v[8 + B] = B ? v[7 + B] + 1 : 0; // BUG: race
  v[B] = 1;
}

CASE(flag_lacks_its_second_fence) {
  if (T) return;
  if (B)
    while (!v[B - 1]) continue;
  x[B] = B ? x[B - 1] + 1 : 0; // BUG: race
  __threadfence();
  v[B] = 1;
}

CASE(flag_ends_a_search) {
  if (v[1]) return;
  for (int i = ID; i < 100000 && !*v; i += 512)
    if (i % 977 == 500) v[0] = i, v[1] = 1;
}

CASE(flags_mark_vertices) {
  if (!v[ID * 7 % 40]) v[ID * 7 % 40] = 1;
}

CASE(flag_reaches_its_block_through_shared_memory) {
  __shared__ int done;
  if (ID == 511) *v = 1;
  do {
    __syncthreads();
    if (T == 0) done = *v;
    __syncthreads();
  } while (!done);
}

__device__ __noinline__ int look_at(volatile int *flag) { return *flag; }
CASE(flag_is_read_by_a_function) {
  if (ID == 511) *v = 1;
  while (T == 0 && !look_at(v)) continue;
}

CASE(look_back_with_values_apart) {
  volatile int *state = v, *own = v + 8, *so_far = v + 16;
  if (T) return;
  own[B] = n;
  __threadfence();
  state[B] = 1;
  int sum = 0;
  for (int before = (int)B - 1; before >= 0; before--) {
    int seen = state[before];
    while (!seen) seen = state[before];
    sum += seen == 2 ? so_far[before] : own[before];
    if (seen == 2) break;
  }
  so_far[B] = sum + n;
  __threadfence();
  state[B] = 2;
}

CASE(changed_is_cleared_too_soon) {
  if (B) return;
  for (int round = 0; round < n; round++) {
    if (T == 0) *v = 0;
    __syncthreads();
    if (T == 70) *v = 1;
    __syncthreads();
    if (!*v) break; // BUG: race
  }
}

// Data behind `volatile`

CASE(volatile_increment) { *v += 1; } // BUG: race

CASE(volatile_histogram) { v[ID % 10]++; } // BUG: race

CASE(volatile_queue_of_work) {
  for (int next; (next = *v) < 1000;) *v = next + 1; // BUG: race
}

CASE(volatile_count_is_awaited) {
  if (T) return;
  *v += 1; // BUG: race
  __threadfence();
  while (*v < 1) continue;
}

CASE(volatile_tree_without_barriers) {
  for (int gap = 64; gap; gap /= 2)
    if (T < gap) v[ID] += v[ID + gap]; // BUG: race
}

CASE(volatile_tree_with_barriers) {
  for (int gap = 64; gap; gap /= 2) {
    if (T < gap) v[ID] += v[ID + gap];
    __syncthreads();
  }
}

CASE(volatile_total_is_read_too_soon) {
  atomicAdd((int *)v, 1);
  out[ID] = *v; // BUG: race
}

CASE(volatile_neighbours_are_compared) {
  v[ID] = ID;
  if (v[ID ^ 64] > (int)ID) atomicAdd(out, 1); // BUG: race
}

CASE(volatile_stores_collide) { v[T] = B; } // BUG: race

// Tickets and locks

CASE(last_block_needs_no_second_fence) {
  __shared__ bool is_last;
  if (T == 0) out[B] = n;
  __threadfence();
  if (T == 0) is_last = atomicInc((unsigned *)x, 100) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  int part = T < gridDim.x ? out[T] : 0;
  __syncthreads();
  if (T == 0) out[0] = part, *x = 0;
}

CASE(last_block_reads_what_was_not_fenced) {
  __shared__ bool is_last;
  if (T == 64) out[B] = n;
  __threadfence();
  if (T == 0) is_last = atomicAdd(x, 1) == gridDim.x - 1;
  __syncthreads();
  if (is_last && T < gridDim.x) out[8 + T] = out[T]; // BUG: race
}

CASE(test_and_test_and_set) {
  SHARED_ZEROS(int, words);
  for (int *lock = x; lock; lock = lock == x ? words : nullptr) {
    do
      while (*(volatile int *)lock) continue;
    while (atomicExch(lock, 1));
    __threadfence();
    lock[1]++;
    __threadfence();
    *(volatile int *)lock = 0;
  }
}

CASE(ticket_lock) {
  int turn = atomicAdd(x, 1);
  while (*v != turn) continue;
  __threadfence();
  *out += 1;
  __threadfence();
  *v += 1;
}

CASE(lock_is_tested_and_then_set) {
  if (T) return;
  while (*v) continue; // BUG: race
  *v = 1;
  __threadfence();
  *out += 1;
  __threadfence();
  *v = 0;
}

CASE(barrier_counts_its_rounds) {
  for (int round = 0; round < n && T == 0; round++) {
    out[round % 2 * 4 + B] = round;
    int passed = *v;
    __threadfence();
    if (atomicAdd(x, 1) == gridDim.x - 1) {
      *x = 0;
      __threadfence();
      *v = passed + 1;
    }
    while (*v == passed) continue;
    __threadfence();
    out[8 + B] = out[round % 2 * 4 + (B ^ 1)];
  }
}

struct Account {
  int lock, balance;
};
CASE(locks_lie_beside_their_data) {
  Account *account = (Account *)x + (out[ID] + ID * 7) % 5;
  while (atomicCAS(&account->lock, 0, 1)) continue;
  __threadfence();
  account->balance++;
  __threadfence();
  atomicExch(&account->lock, 0);
}

CASE(lock_lacks_both_fences) {
  while (atomicCAS(x, 0, 1)) continue;
  *out += 1; // BUG: race
  atomicExch(x, 0);
}

CASE(lock_lacks_its_first_fence) {
  while (atomicCAS(x, 0, 1)) continue;
  *out += 1; // BUG: race
  __threadfence();
  atomicExch(x, 0);
}

CASE(lock_lacks_its_second_fence) {
  while (atomicCAS(x, 0, 1)) continue;
  __threadfence();
  *v += 1; // BUG: race
  atomicExch(x, 0);
}

// Crowds: of 256 threads that use one word, all but the last are waited for.

__device__ void meet(int *count, int wanted) {
  __threadfence();
  atomicAdd(count, 1);
  while (ID == 0 && atomicAdd(count, 0) < wanted) continue;
  __threadfence();
}

CASE(every_reader_is_awaited) {
  for (int round = 0; round < 2; round++) out[ID] += x[round * n];
  meet((int *)v, 512);
  if (ID == 0) x[0] = x[n] = 1;
}

CASE(one_reader_in_a_crowd_is_not_awaited) {
  if (T % 2) return;
  if (ID == 300)
    while (atomicAdd((int *)v, 0) < 100) continue;
  if (ID > 300)
    while (atomicAdd((int *)v + 1, 0) < 1) continue;
  out[ID] = x[0]; // BUG: race
  if (ID == 300) return (void)atomicAdd((int *)v + 1, 1);
  meet((int *)v, 255);
  if (ID == 0) x[0] = 1;
}

CASE(one_update_in_a_crowd_is_not_awaited) {
  if (ID == 300)
    while (atomicAdd((int *)v, 0) < 100) continue;
  if (ID > 300)
    while (atomicAdd((int *)v + 1, 0) < 1) continue;
  atomicAdd(x, 1);
  if (ID == 300) return (void)atomicAdd((int *)v + 1, 1);
  meet((int *)v, 511);
  if (ID == 0) *out = *x; // BUG: race
}

int main() {
  int *buffers[3];
  for (int *&buffer : buffers) cudaMalloc(&buffer, 4096);
#define RUN(name)                                                                                  \
  for (int *buffer : buffers) cudaMemset(buffer, 0, 4096);                                         \
  name<<<4, 128>>>(buffers[0], buffers[1], buffers[2], 3);
  CASES
  for (int *buffer : buffers) cudaFree(buffer);
}
