// Right programs that look like those of quiet_bugs.cu. None may get a finding, not even a warning.
#include <array>
#include <sstream>
#include <thread>

#include "arrays.h"

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

// The host writes zeros

static void expect_zeros(int *data, int n) {
  raise<<<(n + 255) / 256, 256>>>(data, n);
  cudaDeviceSynchronize();
  assert(data[0] == 1 && data[n - 1] == 1);
}

CASE(zeros_in_every_way) {
  enum { WAYS = 9 };
  for (int n : {3, 1000, 100000})
    for (int way = 0; way < WAYS; way++) {
      int *data = managed(n, false);
      std::vector<int> zeros(n);
      std::istringstream text("0 0 0");
      FILE *file = fopen("/dev/zero", "rb");
      data[0] = 0;
      for (int i = n; way == 0 && i--;) ((volatile int *)data)[i] = 0;
      if (way == 1) memset(data, 0, n * sizeof(int));
      if (way == 2) std::copy(zeros.begin(), zeros.end(), data);
      if (way == 3) assert(fread(data, sizeof(int), n, file) == size_t(n));
      if (way == 4) std::thread([=] { std::fill(data, data + n, 0); }).join();
      for (int i = 0; way == 5 && i < n; i++) sscanf("0", "%d", &data[i]);
      for (int i = 0; way == 6 && i < n; i++) text.seekg(0) >> data[i];
      if (way == 7) cudaMemcpy(data, zeros.data(), n * sizeof(int), cudaMemcpyDefault);
      for (int i = 0; way == 8 && i < n; i++) __atomic_store_n(&data[i], 0, __ATOMIC_RELAXED);
      expect_zeros(data, n);
      fclose(file);
      cudaFree(data);
    }
}

CASE(host_fills_what_a_kernel_left) {
  int *data = managed(1 << 18, false);
  number<<<4, 256>>>(data, 1024);
  cudaDeviceSynchronize();
  for (int i = 0; i < 1 << 18; i++) data[i] = i < 1024 ? data[i] - i : 0;
  expect_zeros(data, 1 << 18);
}

struct Record {
  char tag;
  unsigned low : 3, high : 5;
  double value;
};
__global__ void copy_records(Record *to, const Record *from) {
  to[INDEX] = from[INDEX];
  to[INDEX].value += from[INDEX].high;
}
__global__ void show(const char *text) { printf("%s", text); }

CASE(padding_bit_fields_and_strings) {
  Record *from = managed<Record>(40, false), *to = managed<Record>(40, false), copies[32];
  for (int i = 0; i < 32; i++)
    from[i].tag = 0, from[i].low = 0, from[i].high = 1, from[i].value = 0;
  copies[0] = from[3];
  copy_records<<<1, 32>>>(to, from);
  cudaDeviceSynchronize();
  std::copy(to, to + 32, copies);
  assert(copies[rand() % 32].value == 1);
  char *text = managed<char>(100, false);
  sprintf(text, "%d\n", 0);
  show<<<1, 1>>>(text);
}

CASE(test_of_bandwidth) {
  char *from, *to, *data = on_device<char>(1 << 22, false);
  cudaMallocHost(&from, 1 << 22), cudaMallocHost(&to, 1 << 22);
  for (int size = 1 << 22; size >= 1 << 20; size /= 2) {
    cudaMemcpy(data, from, size, cudaMemcpyHostToDevice);
    cudaMemcpy(to, data, size, cudaMemcpyDeviceToHost);
    cudaMemcpy(to, from, size, cudaMemcpyHostToHost);
  }
}

// Buffers that fit

CASE(buffers_that_just_fit) {
  int *data = on_device(N);
  for (int n = 1; n < 300; n++) {
    char *block = (char *)malloc(n), varying[n];
    cudaMemcpy(block, data, n, cudaMemcpyDeviceToHost);
    cudaMemcpy(varying, data, n, cudaMemcpyDeviceToHost);
    free(block);
    if (n % 2) {
      int one;
      cudaMemcpy(&one, data, sizeof one, cudaMemcpyDeviceToHost);
    } else {
      std::array<int, 20> rows[2];
      cudaMemcpy(rows[0].data(), data, sizeof rows, cudaMemcpyDeviceToHost);
    }
  }
  std::vector<int> growing(1);
  growing.resize(N);
  cudaMemcpy(growing.data(), data, BYTES, cudaMemcpyDeviceToHost);
}

CASE(line_grown_by_the_c_library) {
  size_t room = 8;
  char *line = (char *)malloc(room), text[200];
  memset(text, 'a', sizeof text);
  ssize_t length = getline(&line, &room, fmemopen(text, sizeof text, "r"));
  cudaMemcpy(on_device(N), line, length, cudaMemcpyHostToDevice);
}

// Parts of arrays

CASE(first_quarter_is_checked) {
  int values[N], *data = on_device(N), *small = on_device(4), two[2];
  number<<<N / 256, 256>>>(data, N);
  number<<<1, 4>>>(small, 4);
  cudaMemcpy(values, data, N / 4 * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(two, data, sizeof two, cudaMemcpyDeviceToHost);
  cudaMemcpy(values, small, 4, cudaMemcpyDeviceToHost);
}

CASE(four_chunks_in_turn) {
  int values[N] = {}, *data = on_device(N, false), chunk = BYTES / 4;
  for (int first = 0; first < N; first += N / 4) {
    cudaMemcpy(data + first, values + first, chunk, cudaMemcpyHostToDevice);
    raise<<<N / 1024, 256>>>(data + first, N / 4);
    cudaMemcpy(values + first, data + first, chunk, cudaMemcpyDeviceToHost);
  }
}

CASE(array_larger_than_its_use) {
  int span = N * sizeof(int), *whole = on_device(4 * N), *part = on_device(4 * N, false);
  cudaMemset(whole, 0, span);
  cudaMemset(part, 0, 16384);
  raise<<<N / 256, 256>>>(whole, N), raise<<<N / 256, 256>>>(part, N);
}

CASE(pointer_is_copied) {
  int *data = on_device(N), **table = on_device<int *>(4);
  cudaMemcpy(table, &data, sizeof(data), cudaMemcpyHostToDevice);
}

__global__ void raise_from(int *x, int first, int n) {
  if (first + INDEX < n) x[first + INDEX] += 1;
}
__global__ void smooth(const int *in, int *out, int n) {
  __shared__ int tile[258];
  int i = INDEX - 1 - 2 * int(blockIdx.x);
  tile[threadIdx.x] = i >= 0 && i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x < 256 && i + 1 < n) out[i + 1] = tile[threadIdx.x] + tile[threadIdx.x + 2];
}

CASE(rest_of_the_grid_is_seen_to) {
  int *data[6];
  for (int *&each : data) each = on_device(1000);
  raise<<<3, 256>>>(data[0], 1000), raise<<<1, 256>>>(data[0] + 768, 232);
  raise_from<<<1, 256>>>(data[1], 768, 1000), raise<<<3, 256>>>(data[1], 1000);
  for (int first = 0; first < 1000; first += 256) raise_from<<<1, 256>>>(data[2], first, 1000);
  raise_in_strides<<<1000 / 256, 256>>>(data[3], 1000);
  for (int first = 0; first < 1000; first += 16) raise_from<<<1, 16>>>(data[4], first, 1000);
  for (int first = 992; first >= 0; first -= 16) raise_from<<<1, 16>>>(data[5], first, 1000);
  for (int *each : data) fetch(each, 1000);
}

CASE(small_warm_up_then_the_whole) {
  int *data = on_device(N), *spare = on_device(N), values[N];
  raise<<<1, 32>>>(spare, N);
  raise<<<1, 32>>>(data, N);
  raise<<<N / 256, 256>>>(data, N);
  cudaMemcpy(values, data, N / 2 * sizeof(int), cudaMemcpyDeviceToHost);
}

CASE(halos_and_canaries) {
  int *padded = on_device(1026), *guarded = on_device(1024 + 16);
  raise_all<<<4, 256>>>(padded);
  cudaMemset(guarded + 1024, 0xab, 16 * sizeof(int));
  raise_all<<<4, 256>>>(guarded);
  smooth<<<4, 258>>>(on_device(1024), on_device(1024), 1024);
  fetch(padded, 1026), fetch(guarded, 1024 + 16);
}

// Results that nobody needs

CASE(warm_up_and_scratch) {
  int values[32] = {}, *data = on_device(32), *total = on_device(1);
  raise<<<1, 32>>>(data, 32);
  for (int turn = 0; turn < 3; turn++) {
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
    raise<<<1, 32>>>(data, 32);
    add_up<<<1, 32>>>(data, 32, total);
  }
  printf("%d\n", fetch(total, 1)[0]);
}

CASE(reset_after_each_turn) {
  int values[32] = {}, *data = on_device(32);
  printf("%d turns\n", 3);
  for (volatile int turn = 0; turn < 3; turn = turn + 1) {
    raise<<<1, 32>>>(data, 32);
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  }
  printf("%s, 100%%\n", "done");
}

CASE(kernel_only_takes_time) {
  cudaEvent_t done;
  cudaEventCreate(&done);
  raise<<<1, 32>>>(on_device(32), 32);
  cudaEventRecord(done);
  int polls = 0;
  while (cudaEventQuery(done) == cudaErrorNotReady) polls++;
  printf("%d polls\n", polls);
}

// Fills

CASE(patterns_flags_and_bytes) {
  for (int pattern : {0, -1, 0xff, 0x3f, 0x3f3f3f3f, 0x7f, -10000, int(0xffffffff)}) {
    int *data = on_device(32);
    cudaMemset(data, pattern, 32 * sizeof(int));
    raise<<<1, 32>>>(data, 32);
  }
  int *flags = on_device(32), *poisoned = on_device(32);
  char *bytes = on_device<char>(32);
  cudaMemset(flags, 1, 32 * sizeof(int));
  mark_positive<<<1, 32>>>(flags, on_device(32));
  cudaMemset(poisoned, 42, 32 * sizeof(int));
  number<<<1, 32>>>(poisoned, 32);
  raise<<<1, 32>>>(poisoned, 32);
  cudaMemset(bytes, 7, 32);
  raise<<<1, 32>>>(bytes, 32);
  cudaMemset(on_device<float>(32), 0.0f, 32 * sizeof(float));
  fetch(bytes, 32);
}

// No races

CASE(neighbours_of_small_registered_buffers) {
  struct {
    int before, values[8], after;
  } all = {};
  cudaHostRegister(all.values, sizeof all.values, 0);
  cudaMemcpyAsync(all.values, on_device(8), sizeof all.values, cudaMemcpyDeviceToHost);
  *(volatile int *)&all.before = *(volatile int *)&all.after = 1;
  cudaHostUnregister(all.values);
}

CASE(thousands_of_streams_waited_for_one_by_one) {
  std::vector<int> values(3000 * 8);
  std::vector<cudaStream_t> streams(3000);
  int *data = on_device(8);
  cudaHostRegister(values.data(), values.size() * sizeof(int), 0);
  for (size_t i = 0; i < streams.size(); i++)
    cudaMemcpyAsync(&values[8 * i], data, 32, cudaMemcpyDeviceToHost, streams[i] = new_stream(0));
  for (size_t i = 0; i < streams.size(); i++) {
    cudaStreamSynchronize(streams[i]);
    values[8 * i + 7]++;
  }
  cudaHostUnregister(values.data());
}

__global__ void use_own_pieces(int *out) {
  for (int turn = 0; turn < 8; turn++) {
    volatile int *own = (int *)malloc(20 + turn);
    own[4] = turn;
    out[INDEX] = own[4];
    free((int *)own);
  }
}

CASE(streams_reuse_each_others_pieces) {
  for (int i = 0; i < 3; i++) use_own_pieces<<<2, 128, 0, new_stream(0)>>>(on_device(256));
}
