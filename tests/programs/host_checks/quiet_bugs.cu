// Mistakes that make no bad access in a kernel, marked as in bugs.cu.
#include <csignal>

#include "arrays.h"

#pragma clang diagnostic ignored "-Wliteral-conversion"
#define CHECK(call) ((call) == cudaSuccess ? (void)0 : abort())

__device__ int counts[32];
__device__ int *piece;
__constant__ float weights[32];

// Copies that overrun a buffer of the host's

CASE(malloc_one_byte_short) {         // SAYS copies 1000 bytes # has only 999
  char *values = (char *)malloc(999); // SEE
  cudaMemcpy(values, on_device<char>(1000), 1000, cudaMemcpyDeviceToHost); // BUG api-error
  free(values);
}

CASE(new_of_a_narrower_type) {      // SAYS its source # has only 400
  float *values = new float[100](); // SEE
  cudaMemcpy(on_device<double>(100), values, 800, cudaMemcpyHostToDevice); // BUG api-error
  delete[] values;
}

CASE(last_chunk_past_a_large_block) { // SAYS only the last 1000
  char *values = (char *)calloc(1001000, 1), *data = on_device<char>(4096);
  cudaMemcpyAsync(values + 1000000, data, 4096, cudaMemcpyDeviceToHost); // BUG api-error
  free(values);
}

CASE(block_shrunk_by_realloc) {
  int *values = (int *)realloc(malloc(BYTES), 40);
  cudaMemcpy(values, on_device(N), BYTES, cudaMemcpyDeviceToHost); // BUG api-error
  free(values);
}

CASE(rows_with_the_devices_pitch) {
  std::vector<char> values(100 * 10);
  char *data = on_device<char>(512 * 10);
  cudaMemcpy2D(values.data(), 512, data, 512, 100, 10, cudaMemcpyDeviceToHost); // BUG api-error
}

CASE(neighbour_on_the_stack_survives) { // SAYS the local variable `values`
  int before[4] = {}, values[8], after[4] = {}, *data = on_device(9);
  number<<<1, 32>>>(data, 9);
  cudaMemcpy(data, before, 4, cudaMemcpyHostToDevice);
  cudaMemcpy(data, after, 4, cudaMemcpyHostToDevice);
  cudaMemcpy(values, data, 9 * sizeof(int), cudaMemcpyDeviceToHost); // BUG api-error
  assert(values[7] == 7 && !before[0] && !after[0]);
}

CASE(stack_array_through_a_function) {
  auto download = [](int *to, int n) __attribute__((noinline)) {
    cudaMemcpy(to, on_device(n), n * sizeof(int), cudaMemcpyDeviceToHost); // BUG api-error
  };
  int values[10];
  download(values, 11);
}

CASE(array_of_variable_length) {
  volatile int n = 10;
  int values[n];
  cudaMemcpy(values, on_device(11), 11 * sizeof(int), cudaMemcpyDeviceToHost); // BUG api-error
}

CASE(static_array_too_short) { // SAYS the variable `values`
  static int values[31];
  cudaMemcpyFromSymbol(values, counts, sizeof counts); // BUG api-error
}

CASE(more_registered_than_allocated) {
  int *values = (int *)malloc(400);
  cudaHostRegister(values, 404, 0);
  cudaMemcpy(values, on_device(101), 404, cudaMemcpyDeviceToHost); // BUG api-error
}

CASE(vector_too_short) { // SAYS is a vector # `resize`
  std::vector<int> values(10);
  cudaMemcpy(&values[0], on_device(11), 44, cudaMemcpyDeviceToHost); // BUG api-error
}

CASE(vector_only_reserved) { // SAYS not `reserve`
  std::vector<int> values;
  values.reserve(N);
  int *first = values.data();
  CHECK(cudaMemcpy(first, on_device(N), BYTES, cudaMemcpyDeviceToHost)); // WARNING api-error
}

// Unset pinned and managed memory

// A case's own kernel comes after it, so that its marks are the case's.
__global__ void count(int *total), through_a_tile(const int *in, int *out);
__global__ void triple(int *x, int n), halve(float *x), negate(int *x), pairs(double *out);

CASE(managed_total_never_zeroed) { // SAYS usually 0
  int *total = managed(1, false);
  count<<<4, 64>>>(total);
  cudaDeviceSynchronize();
  assert(*total == 256);
}
__global__ void count(int *total) { atomicAdd(total, 1); } // WARNING uninitialized-read

CASE(last_managed_element_unset) { // SAYS element 63
  int *in = managed(64, false), *out = managed(64);
  for (int i = 0; i < 63; i++) in[i] = i % 2 ? 0 : i;
  through_a_tile<<<1, 64>>>(in, out);
  cudaDeviceSynchronize();
  assert(out[0] == 1 && out[1] == 63);
}
__global__ void through_a_tile(const int *in, int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x]; // WARNING uninitialized-read
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x] + 1;
}

CASE(large_managed_input_half_filled) {
  const int n = 1 << 20;
  int *x = managed(n, false);
  std::fill(x, x + n / 2, 1);
  triple<<<n / 256, 256>>>(x, n);
  cudaDeviceSynchronize();
  assert(x[0] == 3 && x[n / 2] == 0 && x[n - 1] == 0);
}
__global__ void triple(int *x, int n) {
  if (INDEX < n) x[INDEX] *= 3; // WARNING uninitialized-read
}

CASE(pinned_input_cleared_in_elements) { // SAYS the host never wrote
  float *values, *data = on_device<float>(256, false);
  cudaMallocHost(&values, 256 * sizeof(float));
  memset(values, 0, 256);
  cudaMemcpyAsync(data, values, 256 * sizeof(float), cudaMemcpyHostToDevice); // SEE
  halve<<<1, 256>>>(data);
  assert(fetch(data, 256)[255] == 0);
}
__global__ void halve(float *x) { x[INDEX] /= 2; } // WARNING uninitialized-read

CASE(upload_counted_in_elements) { // SAYS stops after 256 of the 1024 bytes # number of elements
  int values[256] = {}, *data = on_device(256, false);
  cudaMemcpy(data, values, 256, cudaMemcpyHostToDevice); // SEE
  negate<<<1, 256>>>(data);
}
__global__ void negate(int *x) { x[INDEX] = -x[INDEX]; } // BUG uninitialized-read

CASE(every_other_element_unwritten) { // SAYS only one element in 2
  double *data = on_device<double>(128, false);
  pairs<<<1, 64>>>(data);
  fetch(data, 128);
}
__global__ void pairs(double *out) { out[2 * INDEX] = 1; } // WARNING unwritten-output

CASE(host_adds_to_unset_managed_memory) {
  volatile int *bins = managed(16, false);
  bins[3] = bins[3] + 1; // WARNING uninitialized-read
  assert(bins[3] == 1);
}

CASE(large_managed_output_rounded_down) { // SAYS elements 999936 to 999999 # launch 3907 blocks
  const int n = 1000000;
  int *out = managed(n, false), wrong = 0;
  number<<<n / 256, 256>>>(out, n); // SEE
  cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) wrong += out[i] != i; // WARNING unwritten-output
  assert(wrong == 64);
}

// Grids that were rounded down

CASE(update_rounded_down_in_a_loop) { // SAYS elements 99840 to 99999 # launch 391 blocks
  const int n = 100000;
  int *data = on_device(n);
  for (int turn = 0; turn < 12; turn++) {
    cudaMemset(data, 0, n * sizeof(int));
    raise<<<n / 256, 256>>>(data, n); // WARNING unwritten-output
  }
  fetch(data, n);
}

CASE(one_element_past_the_grid) {                         // SAYS element 1024
  raise<<<1025 / 256, 256>>>(managed<float>(1025), 1025); // WARNING unwritten-output
}

CASE(one_block_for_all) { // SAYS elements 256 to 999 # launch 4 blocks, not 1
  int *data = on_device(1000);
  raise<<<1, 256>>>(data, 1000); // WARNING unwritten-output
  fetch(data, 1000);
}

CASE(update_without_a_guard) { // SAYS elements 768 to 999
  int *data = on_device(1000);
  raise_all<<<1000 / 256, 256>>>(data); // WARNING unwritten-output
  fetch(data, 1000);
}

CASE(update_of_rows_rounded_down) { // SAYS launch 3 blocks along y
  int *data = on_device(64 * 40);
  raise_rows<<<dim3(4, 40 / 16), dim3(16, 16)>>>(data, 64, 40, 64); // WARNING unwritten-output
  fetch(data, 64 * 40);
}

CASE(sum_rounded_down) {                                          // SAYS never reads them
  add_up<<<1000 / 256, 256>>>(on_device(1000), 1000, managed(1)); // WARNING unwritten-output
}

// Sizes of copies

CASE(download_of_doubles_counted_in_elements) { // SAYS elements of 8 bytes
  double values[100], *data = on_device<double>(100);
  number<<<1, 128>>>(data, 100);
  CHECK(cudaMemcpy(values, data, 100, cudaMemcpyDeviceToHost)); // WARNING short-copy
}

CASE(download_of_doubles_as_floats) { // SAYS 400 bytes of an array of 100 elements
  double values[100], *data = on_device<double>(100);
  number<<<1, 128>>>(data, 100);
  cudaMemcpy(values, data, 100 * sizeof(float), cudaMemcpyDeviceToHost); // WARNING short-copy
}

CASE(upload_over_old_values) {
  std::vector<int> values(N, 1);
  int *data = on_device(N);
  cudaMemcpy(data, values.data(), values.size(), cudaMemcpyHostToDevice); // WARNING short-copy
  raise<<<N / 256, 256>>>(data, N);
  fetch(data, N);
}

CASE(reset_counted_in_elements) {
  int *data = on_device(N);
  raise<<<N / 256, 256>>>(data, N);
  cudaMemset(data, 0, N); // WARNING short-copy
  raise<<<N / 256, 256>>>(data, N);
}

CASE(download_sized_by_its_pointer) { // SAYS size of a pointer
  int *values = new int[N], *data = on_device(N);
  cudaMemcpy((void *)values, data, sizeof(values), cudaMemcpyDeviceToHost); // WARNING short-copy
  delete[] values;
}

CASE(constant_sized_by_a_vector) { // SAYS size of a vector
  std::vector<float> values(32);
  cudaMemcpyToSymbol(weights, values.data(), sizeof values); // WARNING short-copy
}

// Results that go nowhere

CASE(download_with_its_ends_swapped) {
  int values[32] = {}, *data = on_device(32, false);
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  raise<<<1, 32>>>(data, 32);                                 // SEE
  cudaMemcpy(data, values, sizeof values, cudaMemcpyDefault); // WARNING unread-result
}

CASE(no_download_at_all) {
  int values[32] = {}, *data = on_device(32);
  number<<<1, 32>>>(data, 32); // WARNING unread-result
  printf("%5d\n", values[3]);  // SEE
  cudaFree(data);              // SEE
}

CASE(download_of_the_input) {
  int *in = on_device(32), *out = on_device(32);
  mark_positive<<<1, 32>>>(in, out); // WARNING unread-result
  printf("%d\n", fetch(in, 32)[0]);
}

// Values of fills

CASE(ints_filled_with_one) { // SAYS each int becomes 16843009
  int *data = on_device(32);
  cudaMemset(data, 1, 32 * sizeof(int)); // WARNING memset-value
  add_up<<<1, 32>>>(data, 32, managed(1));
}

CASE(floats_filled_from_a_variable) {
  int start = 5;
  float *data = on_device<float>(32);
  cudaMemset(data, start, 32 * sizeof(float)); // WARNING memset-value
  raise<<<1, 32>>>(data, 32);
  fetch(data, 32);
}

CASE(filled_with_a_fraction) {
  cudaMemsetAsync(on_device<float>(32), .5f, 32 * sizeof(float)); // WARNING memset-value
}

CASE(filled_with_the_largest_int) {                     // SAYS each int becomes -1
  cudaMemset(on_device(32), INT_MAX, 32 * sizeof(int)); // WARNING memset-value
}

CASE(filled_with_the_largest_float) {
  cudaMemset(on_device<float>(32), FLT_MAX, 32 * sizeof(float)); // WARNING memset-value
}

CASE(warning_outlives_a_failed_assertion) {
  signal(SIGABRT, [](int) { _Exit(0); });
  int *data = managed(1000);
  raise<<<1000 / 256, 256>>>(data, 1000); // WARNING unwritten-output
  cudaDeviceSynchronize();
  assert(data[999] == 1);
}

CASE(host_reads_a_device_variable) { // SAYS cudaMemcpyFromSymbol
  printf("%d\n", counts[0]);         // WARNING device-pointer
}

// Races

CASE(wide_read_from_free_bytes) {
  char *pinned = managed<char>(256);
  cudaMemsetAsync(pinned + 100, 0, 50);
  printf("%lld\n", *(volatile long long *)(pinned + 96)); // BUG stream-race
}

CASE(wide_store_of_the_same_bytes) {
  char *pinned = managed<char>(256);
  cudaMemsetAsync(pinned + 100, 0, 50);
  *(volatile long long *)(pinned + 96) = 0; // BUG stream-race
}

CASE(race_after_millions_of_legal_accesses) {
  volatile int *data = managed(1024);
  put<<<1, 1>>>((int *)data, 500);
  for (int pass = 0; pass < 2000; pass++)
    for (int i = 0; i < 1024; i++)
      if (i != 500) data[i] = pass;
  data[500] = 1; // BUG stream-race
}

CASE(registered_array_on_the_stack) {
  int values[8] = {};
  cudaHostRegister(values, sizeof values, 0);
  cudaMemcpyAsync(on_device(8), values, sizeof values, cudaMemcpyHostToDevice); // SEE
  values[7] = 1;                                                                // BUG stream-race
  cudaHostUnregister(values);
}

CASE(last_page_of_a_registered_vector) {
  std::vector<int> values(N + 100), copied(50);
  cudaHostRegister(values.data(), BYTES + 400, 0);
  cudaMemcpyAsync(values.data(), on_device(N + 100), BYTES + 400, cudaMemcpyDeviceToHost);
  memcpy(copied.data(), &values[N + 50], 200); // BUG stream-race
  printf("%d\n", copied[rand() % 50]);
}

CASE(host_enters_a_kernels_rows) {
  volatile int *data = managed(128 * 64);
  raise_rows<<<dim3(7, 4), dim3(16, 16)>>>((int *)data, 100, 60, 128);
  for (int i = 0; i < 128 * 64; i++)
    if (i % 128 >= 100 || i / 128 >= 60) data[i] = 1;
  data[59 * 128 + 99] = 1; // BUG stream-race
}

CASE(host_enters_a_strided_loop) {
  volatile int *data = managed(N + 2);
  raise_in_strides<<<3, 128>>>((int *)data + 1, N - 1);
  data[0] = data[N] = 1;
  data[N - 1] = 1; // BUG stream-race
}

CASE(host_meets_a_conditional_store) {
  int *in = managed(N);
  volatile int *out = managed(N);
  in[7] = in[N - 7] = 1;
  mark_positive<<<N / 256, 256>>>(in, (int *)out);
  out[8] = out[N / 2] = 2;
  out[N - 7] = 2; // BUG stream-race
}

CASE(waited_for_all_but_one_of_thousands) {
  int *data = on_device(5000), *total = on_device(1);
  cudaStream_t first = new_stream(0), second = new_stream(0);
  for (int i = 0; i < 5000; i++) {
    put<<<1, 1, 0, first>>>(data, i); // SEE
    if (i == 1000) make_wait(second, first);
  }
  add_up<<<4, 256, 0, second>>>(data, 1001, total);
  add_up<<<4, 256, 0, second>>>(data, 1002, total); // BUG stream-race
}

CASE(race_with_the_first_of_many_scattered_launches) {
  int *data = on_device(20011), *total = on_device(1);
  cudaStream_t first = new_stream(0);
  for (int i = 0; i < 20000; i++) put<<<1, 1, 0, first>>>(data, i * 7919 % 20011); // SEE
  add_up<<<1, 1, 0, new_stream(0)>>>(data, 1, total); // BUG stream-race
}

__global__ void make_piece() { *(piece = (int *)malloc(4)) = 0; }
__global__ void read_piece(int *out) { *out = *piece; }
__global__ void free_piece() { free(piece); }

CASE(piece_freed_under_another_stream) {
  int *out = on_device(1);
  make_piece<<<1, 1>>>();
  read_piece<<<1, 1, 0, new_stream(0)>>>(out); // SEE
  free_piece<<<1, 1, 0, new_stream(0)>>>();    // BUG stream-race
}
