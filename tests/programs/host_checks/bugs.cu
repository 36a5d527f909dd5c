// Each case has one mistake. "BUG kind" or "WARNING kind" marks the line where it must be reported,
// "SEE" the other lines of the case that the finding must show, and "SAYS" a part of its text.
#include <cstdlib>
#include <fstream>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

#include "cases.h"

__managed__ int total = 5;
__constant__ int weight;
__device__ int table[4];

__global__ void count_up(int *out, int n = N) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
__global__ void copy(int *out, const int *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}
__global__ void fill_2d(int *out, int width, int height, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * pitch + x] = x;
}
__global__ void mark_blocks(int *out) { out[blockIdx.x] = 1; }
__global__ void stride_over(int *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = i;
}
__global__ void twice(int *out, const int *in) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void add_to_total() { atomicAdd(&total, 1); }
__global__ void weigh(int *out) { out[threadIdx.x] = weight; }
__global__ void greet() { printf("hello\n"); }
__global__ void __launch_bounds__(64) bounded() {}

static int host[N];

// api-error

CASE(block_too_large) { // SAYS 2048 threads in a block; at most 1024
  int *data = zeroed_on_device();
  count_up<<<2, 2048>>>(data); // BUG api-error
}

CASE(grid_and_block_swapped) {      // SAYS the grid comes first
  count_up<<<256, 4096>>>(nullptr); // BUG api-error
}

CASE(beyond_launch_bounds) { // SAYS __launch_bounds__ allow at most 64
  bounded<<<1, 65>>>();      // BUG api-error
}

CASE(too_much_shared_memory) { // SAYS cudaFuncSetAttribute
  bounded<<<1, 1, 50000>>>();  // BUG api-error
}

CASE(failed_launch_leaves_output_unwritten) {
  int *first, *second;
  cudaMalloc(&first, BYTES);
  cudaMalloc(&second, BYTES);
  count_up<<<0, 256>>>(first); // BUG api-error
  copy<<<N / 256, 256>>>(second, first);
  cudaMemcpy(host, second, BYTES, cudaMemcpyDeviceToHost);
}

CASE(failure_asked_about) {
  bounded<<<1, 2048>>>(); // WARNING api-error
  cudaGetLastError();
}

CASE(failure_printed) {
  puts(cudaGetErrorString(cudaSetDevice(3))); // WARNING api-error
}

CASE(other_message_printed) {
  cudaSetDevice(-1); // BUG api-error
  puts(cudaGetErrorString(cudaDeviceSynchronize()));
}

CASE(failure_before_abrupt_exit) {
  cudaSetDevice(3); // BUG api-error
  _exit(0);
}

CASE(allocated_in_elements) { // SAYS needs 16384 bytes, but the destination has only 4096
  int *data;
  cudaMalloc(&data, N);                                  // SEE
  cudaMemcpy(data, host, BYTES, cudaMemcpyHostToDevice); // BUG api-error
}

CASE(copy_from_freed) { // SAYS the source was already freed
  int *data = zeroed_on_device();
  cudaFree(data);                                        // SEE
  cudaMemcpy(host, data, BYTES, cudaMemcpyDeviceToHost); // BUG api-error
}

CASE(address_of_device_pointer) { // SAYS without `&`
  int *data = zeroed_on_device();
  cudaMemcpy(&data, host, BYTES, cudaMemcpyHostToDevice); // BUG api-error
}

CASE(address_of_host_pointer) { // SAYS the local variable `from` # without `&`
  int *data = zeroed_on_device(), *from = host;
  cudaMemcpy(data, &from, 400, cudaMemcpyHostToDevice); // BUG api-error
}

CASE(host_buffer_too_small) { // SAYS smaller buffer on the host
  char *data,
      *pages = (char *)mmap(nullptr, 1 << 26, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 1 << 16, PROT_READ);
  cudaMalloc(&data, 1 << 26);
  cudaMemcpy(data, pages, 1 << 26, cudaMemcpyHostToDevice); // BUG api-error
}

CASE(variable_as_pointer) {                            // SAYS cudaMemcpyToSymbol
  cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice); // BUG api-error
}

CASE(pinned_freed_as_device) { // SAYS use cudaFreeHost
  int *data;
  cudaMallocHost(&data, BYTES); // SEE
  cudaFree(data);               // BUG api-error
}

CASE(allocation_fails_then_is_used) { // SAYS negative
  int *data, count = -N;
  cudaMalloc(&data, count * sizeof(int)); // BUG api-error
  cudaMemcpy(data, host, BYTES, cudaMemcpyHostToDevice);
}

CASE(destroyed_stream) { // SAYS already destroyed
  cudaStream_t stream = new_stream();
  cudaStreamDestroy(stream);
  bounded<<<1, 1, 0, stream>>>(); // BUG api-error
}

// device-pointer

CASE(host_writes_device_memory) { // SAYS writes byte 12
  int *data;
  cudaMalloc(&data, BYTES); // SEE
  data[3] = 1;              // BUG device-pointer
}

CASE(device_pointer_in_memcpy) {
  int *data = zeroed_on_device();
  memcpy(host, data, BYTES); // BUG device-pointer
  printf("%d\n", host[0]);
}

CASE(device_pointer_in_printf) {
  printf("<%s>\n", (char *)zeroed_on_device()); // BUG device-pointer
}

CASE(device_pointer_in_vector) {
  int *data = zeroed_on_device();
  std::vector<double> values(1);
  values.insert(values.end(), data, data + N); // BUG device-pointer
  printf("%g\n", values[7]);
}

CASE(device_pointer_in_fwrite) {
  fwrite(zeroed_on_device(), 1, BYTES, tmpfile()); // BUG device-pointer
}

CASE(device_pointer_in_free) { // SAYS use `cudaFree`
  free(zeroed_on_device());    // BUG device-pointer
}

CASE(pinned_pointer_in_free) { // SAYS use `cudaFreeHost`
  int *data;
  cudaMallocHost(&data, BYTES); // SEE
  free(data);                   // BUG api-error
}

CASE(managed_pointer_in_delete) { // SAYS memory from `cudaMallocManaged` # use `cudaFree`
  int *data;
  cudaMallocManaged(&data, BYTES); // SEE
  delete[] data;                   // BUG api-error
}

CASE(address_of_variable) { // SAYS `table`
  int *data;
  cudaGetSymbolAddress((void **)&data, table);
  printf("%d\n", data[1]); // BUG device-pointer
}

CASE(managed_used_after_free) {
  int *data;
  cudaMallocManaged(&data, BYTES);
  cudaFree(data);          // SEE
  printf("%d\n", data[1]); // BUG use-after-free
}

// stream-race with the host

CASE(managed_result_read_early) { // SAYS cudaDeviceSynchronize
  int *a, *b;
  cudaMallocManaged(&a, BYTES); // SEE
  cudaMallocManaged(&b, BYTES);
  count_up<<<N / 256, 256>>>(a); // SEE
  copy<<<N / 256, 256>>>(b, a);
  printf("%d\n", a[7]); // BUG stream-race
  printf("%d\n", b[7]);
}

CASE(managed_variable_read_early) { // SAYS `total`
  add_to_total<<<1, 32>>>();        // SEE
  printf("%d\n", total);            // BUG stream-race
}

CASE(managed_input_changed_early) {
  int *in, *out = zeroed_on_device();
  cudaMallocManaged(&in, BYTES);
  copy<<<N / 256, 256>>>(out, in); // SEE
  printf("%d\n", in[9]);
  in[9] = 1; // BUG stream-race
}

CASE(wrong_stream_waited_for) { // SAYS waits only for other work
  int *data = zeroed_on_device(), *pinned;
  cudaStream_t used = new_stream(), idle = new_stream();
  cudaMallocHost(&pinned, BYTES);
  cudaMemcpyAsync(pinned, data, BYTES, cudaMemcpyDeviceToHost, used); // SEE
  cudaStreamSynchronize(idle);                                        // SEE
  memcpy(host, pinned, BYTES);                                        // BUG stream-race
}

CASE(default_stream_is_not_waited_for) {
  int *data;
  cudaStream_t stream = new_stream(0);
  cudaMallocManaged(&data, BYTES);
  count_up<<<N / 256, 256>>>(data);
  cudaStreamSynchronize(stream); // SEE
  printf("%d\n", data[0]);       // BUG stream-race
}

CASE(one_byte_into_the_upload) { // SAYS byte 100
  char *pinned;
  cudaMallocHost(&pinned, BYTES);
  cudaMemcpyAsync(zeroed_on_device(), pinned + 100, 50, cudaMemcpyHostToDevice);
  for (int i = 0; i < 100; i++) ((volatile char *)pinned)[i] = 1;
  ((volatile char *)pinned)[150] = 1;
  ((volatile char *)pinned)[100] = 1; // BUG stream-race
}

CASE(wide_store_into_the_upload) {
  char *pinned;
  cudaMallocHost(&pinned, BYTES);
  cudaMemcpyAsync(zeroed_on_device(), pinned + 100, 50, cudaMemcpyHostToDevice);
  *(volatile long long *)(pinned + 96) = -1; // BUG stream-race
  cudaDeviceSynchronize();
}

CASE(registered_memory_read_early) {
  std::vector<int> values(N);
  cudaHostRegister(values.data(), BYTES, 0);
  count_up<<<N / 256, 256>>>(values.data());
  printf("%d\n", values[N / 2]); // BUG stream-race
}

CASE(file_read_into_the_upload) {
  int *pinned;
  cudaMallocHost(&pinned, BYTES);
  cudaMemcpyAsync(zeroed_on_device(), pinned + N - 1, 4, cudaMemcpyHostToDevice);
  fread(pinned, 1, BYTES, fopen("/dev/zero", "rb")); // BUG stream-race
}

CASE(file_written_before_the_download) {
  int *data;
  cudaMallocManaged(&data, BYTES);
  count_up<<<N / 256, 256>>>(data);
  std::ofstream("/dev/null").write((char *)data, BYTES); // BUG stream-race
}

// stream-race between streams

CASE(default_stream_before_a_new_one) { // SAYS cudaStreamNonBlocking
  int *in = zeroed_on_device(), *out = zeroed_on_device();
  count_up<<<N / 256, 256>>>(in);                   // SEE
  copy<<<N / 256, 256, 0, new_stream()>>>(out, in); // BUG stream-race
}

CASE(reader_issued_before_the_writer) {
  int *in, *out = zeroed_on_device();
  cudaMalloc(&in, BYTES);
  twice<<<1, 32, 0, new_stream()>>>(out, in); // SEE
  count_up<<<1, 32, 0, new_stream()>>>(in);   // BUG stream-race
}

CASE(chunks_overlap_by_one) { // SAYS check the offsets
  int *data = zeroed_on_device();
  for (int chunk = 0; chunk < 3; chunk++)
    count_up<<<4, 256, 0, new_stream(0)>>>(data + chunk * 1000, 1001); // BUG stream-race
}

CASE(event_recorded_too_early) {
  int *data = zeroed_on_device(), *pinned;
  cudaMallocHost(&pinned, BYTES);
  cudaStream_t first = new_stream(0), second = new_stream(0);
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done, first);
  count_up<<<N / 256, 256, 0, first>>>(data); // SEE
  cudaStreamWaitEvent(second, done);
  cudaMemcpyAsync(pinned, data, BYTES, cudaMemcpyDeviceToHost, second); // BUG stream-race
}

CASE(constant_changed_under_a_kernel) { // SAYS `weight`
  weigh<<<1, 32, 0, new_stream()>>>(zeroed_on_device());
  cudaMemcpyToSymbol(weight, host, sizeof(int)); // BUG stream-race
}

CASE(freed_under_another_stream) { // SAYS frees
  int *data = zeroed_on_device();
  count_up<<<N / 256, 256, 0, new_stream()>>>(data); // SEE
  cudaFreeAsync(data, new_stream());                 // BUG stream-race
}

CASE(branches_of_a_graph) { // SAYS another branch of the graph # depend on the other
  int *data = zeroed_on_device(), *out = zeroed_on_device();
  cudaStream_t side = new_stream(), stream = begin_capture();
  make_wait(side, stream);
  count_up<<<N / 256, 256, 0, side>>>(data);    // SEE
  copy<<<N / 256, 256, 0, stream>>>(out, data); // BUG stream-race
  make_wait(stream, side);
  cudaGraphLaunch(end_capture(stream), stream);
}

CASE(graph_with_a_cycle) { // SAYS form a cycle # depends on itself
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEmptyNode(&first, graph, nullptr, 0);
  cudaGraphAddEmptyNode(&second, graph, &first, 1);
  cudaGraphAddDependencies(graph, &second, &first, nullptr, 1);
  cudaGraphInstantiate(&exec, graph); // BUG api-error
}

CASE(graph_read_early) {
  int *data;
  cudaMallocManaged(&data, BYTES);
  cudaStream_t stream = begin_capture();
  count_up<<<N / 256, 256, 0, stream>>>(data);
  cudaGraphLaunch(end_capture(stream), stream); // SEE
  printf("%d\n", data[1]);                      // BUG stream-race
}

CASE(graph_beside_a_stream) {
  int *data = zeroed_on_device();
  cudaStream_t stream = begin_capture();
  count_up<<<N / 256, 256, 0, stream>>>(data);
  cudaGraphLaunch(end_capture(stream), stream);  // SEE
  cudaMemsetAsync(data, 0, BYTES, new_stream()); // BUG stream-race
}

CASE(allocation_during_capture) { // SAYS the capture began here # before `cudaStreamBeginCapture`
  int *data;
  cudaStream_t stream = begin_capture();
  cudaMalloc(&data, BYTES); // BUG api-error
  greet<<<1, 1, 0, stream>>>();
  end_capture(stream);
}

CASE(default_stream_during_capture) { // SAYS give the work to the captured stream
  cudaStream_t stream = begin_capture(cudaStreamDefault);
  greet<<<1, 1>>>(); // BUG api-error
  end_capture(stream);
}

CASE(branch_never_joined) { // SAYS work that nothing waits for
  cudaGraph_t graph;
  cudaStream_t side = new_stream(), stream = begin_capture();
  make_wait(side, stream);
  greet<<<1, 1, 0, side>>>();           // SEE
  cudaStreamEndCapture(stream, &graph); // BUG api-error
}

CASE(graph_outlives_its_memory) { // SAYS already freed
  int *data = zeroed_on_device();
  cudaStream_t stream = begin_capture();
  cudaMemsetAsync(data, 0, BYTES, stream); // BUG api-error
  cudaGraphExec_t exec = end_capture(stream);
  cudaFree(data); // SEE
  cudaGraphLaunch(exec, stream);
}

CASE(used_before_its_allocation) {
  int *data;
  cudaMallocAsync(&data, BYTES, new_stream());       // SEE
  count_up<<<N / 256, 256, 0, new_stream()>>>(data); // BUG stream-race
}

// Warnings

CASE(never_freed) { // SAYS 49152 bytes
  int *data;
  for (int i = 0; i < 3; i++) cudaMalloc(&data, BYTES); // WARNING leak
}

CASE(grid_rounded_down) { // SAYS elements 768 to 999 # launch 4 blocks of 256 threads
  int *data;
  cudaMalloc(&data, 4000);
  count_up<<<1000 / 256, 256>>>(data, 1000);            // SEE
  cudaMemcpy(host, data, 4000, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(grid_of_an_interval_rounded_down) { // SAYS elements 1792 to 2023 # launch 4 blocks of 256
  int *data;
  cudaMalloc(&data, BYTES);
  count_up<<<1000 / 256, 256>>>(data + 1024, 1000);
  cudaMemcpy(host, data + 1024, 4000, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(more_than_the_partial_sums_fetched) { // SAYS one element for each block # copy only that
  int *data;
  cudaMalloc(&data, BYTES);
  mark_blocks<<<16, 256>>>(data);
  cudaMemcpy(host, data, BYTES, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(strided_loop_ends_early) { // SAYS its guard # copy only what it writes
  int *data;
  cudaMalloc(&data, BYTES);
  stride_over<<<2, 256>>>(data, N / 2);
  cudaMemcpy(host, data, BYTES, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(fill_counted_in_elements) { // SAYS both are in bytes
  int *data;
  cudaMalloc(&data, BYTES);
  cudaMemset(data, 0, N);
  cudaMemcpy(host, data, BYTES, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(last_element_missed) { // SAYS element 1023 # its guard
  int *data;
  cudaMalloc(&data, 4096);
  count_up<<<4, 256>>>(data, 1023);
  cudaMemcpy(host, data, 4096, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(grid_rounded_down_in_2d) { // SAYS a grid of (4,3)
  int *data;
  cudaMalloc(&data, 50 * 40 * 4);
  fill_2d<<<dim3(3, 2), dim3(16, 16)>>>(data, 50, 40, 50);
  cudaMemcpy(host, data, 50 * 40 * 4, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(pitched_rows_missed) { // SAYS a grid of (4,3)
  int *data;
  size_t pitch;
  cudaMallocPitch(&data, &pitch, 200, 40);
  fill_2d<<<dim3(4, 2), dim3(16, 16)>>>(data, 50, 40, pitch / 4);
  cudaMemcpy2D(host, 200, data, pitch, 200, 40, cudaMemcpyDeviceToHost); // WARNING unwritten-output
  cudaFree(data);
}

CASE(exit_without_waiting) { // SAYS printed is lost
  greet<<<1, 1>>>();         // WARNING missing-sync
}

CASE(timer_read_early) {
  cudaEvent_t start, stop;
  float ms;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  bounded<<<1, 1>>>();
  cudaEventRecord(stop);
  cudaEventElapsedTime(&ms, start, stop); // WARNING missing-sync
  cudaDeviceSynchronize();
}

CASE(null_on_the_host) {
  printf("%d\n", *(volatile int *)getenv("no such variable")); // WARNING host-crash
}

int main(int, char **argv) { return run_case(argv[1]); }
