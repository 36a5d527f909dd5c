// Mistakes in launching from a kernel. The argument names the case.
#include <map>
#include <string>

static std::map<std::string, void (*)()> cases;
static int *device;
#define CASE(name)                                                                                 \
  __global__ void name(int *data);                                                                 \
  static const bool name##_is_listed = (cases[#name] = [] { name<<<2, 64>>>(device); });           \
  __global__ void name(int *data)
#define FIRST (threadIdx.x == 0 && blockIdx.x == 0)

__global__ void twice(int *data) { data[threadIdx.x] *= 2; }
__global__ void nothing() {}

CASE(parent_reads_the_result) {
  if (!FIRST) return;
  twice<<<1, 64>>>(data);
  data[64] = data[3]; // BUG: race
}

CASE(no_barrier_before_the_launch) {
  if (blockIdx.x == 0) data[threadIdx.x] = threadIdx.x; // BUG: race
  if (FIRST) twice<<<1, 64>>>(data);
}

CASE(children_of_two_blocks) {
  if (threadIdx.x == 0) twice<<<1, 64>>>(data); // BUG: stream-race
}

CASE(forgotten_children) {
  if (!FIRST) return;
  twice<<<1, 64, 0, cudaStreamFireAndForget>>>(data);
  twice<<<1, 64, 0, cudaStreamFireAndForget>>>(data); // BUG: stream-race
}

CASE(children_of_one_block_take_turns) { twice<<<1, 64>>>(data + 64 * blockIdx.x); }

CASE(shared_memory_is_passed) {
  __shared__ int tile[64];
  if (FIRST) twice<<<1, 64>>>(tile); // BUG: api-error
}

CASE(own_variable_is_passed) {
  int own = 1;
  if (FIRST) twice<<<1, 1>>>(&own); // BUG: api-error
}

CASE(block_is_too_large) {
  if (FIRST) twice<<<1, 2048>>>(data); // BUG: api-error
}

CASE(failure_is_asked_for) {
  if (FIRST) twice<<<0, 1>>>(data), cudaGetLastError(); // WARN: api-error
}

__global__ void each_launches() {
  nothing<<<1, 1>>>(); // BUG: api-error
}
CASE(too_many_are_pending) {
  if (FIRST) each_launches<<<40, 250>>>();
}

CASE(recursion_never_ends) {
  if (FIRST) recursion_never_ends<<<1, 1>>>(data); // BUG: api-error
}

__global__ void overrun(int *data) {
  data[128] = 1; // BUG: out-of-bounds
}
CASE(children_are_checked) {
  if (FIRST) overrun<<<1, 1>>>(data);
}

int main(int, char **argv) {
  cudaMalloc(&device, 128 * sizeof(int));
  cudaMemset(device, 0, 128 * sizeof(int));
  cases.at(argv[1])();
  int fetched[128];
  cudaMemcpy(fetched, device, sizeof fetched, cudaMemcpyDeviceToHost);
  cudaFree(device);
}
