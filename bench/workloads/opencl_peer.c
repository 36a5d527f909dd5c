/* The six CUDA workloads of this directory, run through OpenCL: the same algorithms,
 * work-group sizes, data, timing, checks and output line.
 *
 * Build: cc -O2 opencl_peer.c -o opencl_peer -lOpenCL
 * Usage: opencl_peer saxpy|reduce|histogram|matmul|life|mandelbrot [size]
 *
 * It uses the first device of the first platform. With PEER_CPU_TIME set in the
 * environment, it also prints the CPU time of the fastest repeat to stderr. */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { THREADS = 256, BINS = 256, CHUNK = 64 * THREADS, TILE = 16 };
enum { STEPS = 10, MAX_ITER = 256, REPEATS = 3 };

#define SOURCE(...) #__VA_ARGS__

static const char saxpy_source[] =
    SOURCE(__kernel void saxpy(int n, __global const float *x, __global float *y, float a) {
      int i = get_global_id(0);
      if (i < n) y[i] = a * x[i] + y[i];
    });

static const char reduce_source[] =
    SOURCE(__kernel void reduce(int n, __global const int *in, __global int *partial) {
      __local int sums[THREADS];
      int t = get_local_id(0), i = get_global_id(0);
      sums[t] = i < n ? in[i] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (t < stride) sums[t] += sums[t + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      if (t == 0) partial[get_group_id(0)] = sums[0];
    });

static const char histogram_source[] =
    SOURCE(__kernel void histogram(int n, __global const uchar *data, __global uint *bins) {
      __local uint counts[BINS];
      int t = get_local_id(0);
      counts[t] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      int begin = get_group_id(0) * CHUNK;
      int end = begin + CHUNK < n ? begin + CHUNK : n;
      for (int i = begin + t; i < end; i += get_local_size(0)) atomic_add(&counts[data[i]], 1u);
      barrier(CLK_LOCAL_MEM_FENCE);
      atomic_add(&bins[t], counts[t]);
    });

static const char matmul_source[] = SOURCE(__kernel void matmul(
    int n, __global const float *a, __global const float *b, __global float *c) {
  __local float tile_a[TILE][TILE];
  __local float tile_b[TILE][TILE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int col = get_global_id(0), row = get_global_id(1);
  float sum = 0.0f;
  for (int base = 0; base < n; base += TILE) {
    tile_a[ty][tx] = (row < n && base + tx < n) ? a[row * n + base + tx] : 0.0f;
    tile_b[ty][tx] = (base + ty < n && col < n) ? b[(base + ty) * n + col] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += tile_a[ty][k] * tile_b[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < n && col < n) c[row * n + col] = sum;
});

static const char life_source[] =
    SOURCE(__kernel void life(int n, __global const uchar *in, __global uchar *out) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x >= n || y >= n) return;
      int left = (x + n - 1) % n, right = (x + 1) % n;
      int up = (y + n - 1) % n, down = (y + 1) % n;
      int neighbors = in[up * n + left] + in[up * n + x] + in[up * n + right] + in[y * n + left] +
                      in[y * n + right] + in[down * n + left] + in[down * n + x] +
                      in[down * n + right];
      out[y * n + x] = neighbors == 3 || (neighbors == 2 && in[y * n + x]);
    });

static const char mandelbrot_source[] =
    SOURCE(__kernel void mandelbrot(int n, __global int *counts) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x >= n || y >= n) return;
      float step = 3.0f / n;
      float cr = -2.0f + x * step, ci = -1.5f + y * step;
      float zr = 0.0f, zi = 0.0f;
      int iter = 0;
      while (iter < MAX_ITER && zr * zr + zi * zi <= 4.0f) {
        float next_zr = zr * zr - zi * zi + cr;
        zi = 2.0f * zr * zi + ci;
        zr = next_zr;
        iter++;
      }
      counts[y * n + x] = iter;
    });

/* ---- OpenCL plumbing and timing. Memory is released when the process ends. ---- */

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static double wall_start, cpu_start, best_wall = 1e30, best_cpu;

static void check(cl_int error, const char *what) {
  if (error != CL_SUCCESS) {
    fprintf(stderr, "opencl_peer: %s: OpenCL error %d\n", what, error);
    exit(1);
  }
}
#define CHECK(call) check(call, #call)

static void build(const char *name, const char *source) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int error;
  char options[128], log[4096] = "";
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check(error, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &error);
  check(error, "clCreateCommandQueue");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
  check(error, "clCreateProgramWithSource");
  snprintf(options, sizeof options, "-DTHREADS=%d -DBINS=%d -DCHUNK=%d -DTILE=%d -DMAX_ITER=%d",
           THREADS, BINS, CHUNK, TILE, MAX_ITER);
  error = clBuildProgram(program, 1, &device, options, NULL, NULL);
  if (error != CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fputs(log, stderr);
  }
  check(error, "clBuildProgram");
  kernel = clCreateKernel(program, name, &error);
  check(error, "clCreateKernel");
}

static void *zeroed(size_t bytes) {
  void *p = calloc(bytes, 1);
  if (!p) {
    perror("opencl_peer");
    exit(1);
  }
  return p;
}

static void upload(cl_mem to, const void *from, size_t bytes) {
  CHECK(clEnqueueWriteBuffer(queue, to, CL_TRUE, 0, bytes, from, 0, NULL, NULL));
}

static void download(void *to, cl_mem from, size_t bytes) {
  CHECK(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, bytes, to, 0, NULL, NULL));
}

static void set_buffer(int index, cl_mem buffer) {
  CHECK(clSetKernelArg(kernel, index, sizeof buffer, &buffer));
}

/* Makes a buffer, fills it if data is given, and passes it as an argument of the kernel. */
static cl_mem buffer_argument(int index, const void *data, size_t bytes) {
  cl_int error;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
  check(error, "clCreateBuffer");
  if (data) upload(buffer, data, bytes);
  set_buffer(index, buffer);
  return buffer;
}

static void launch_1d(size_t blocks) {
  size_t local = THREADS, global = blocks * THREADS;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
}

static void launch_2d(int n) {
  size_t side = (n + TILE - 1) / TILE * TILE, local[] = {TILE, TILE}, global[] = {side, side};
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
}

static double now_ms(clockid_t clock) {
  struct timespec t;
  clock_gettime(clock, &t);
  return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

static void start_run(void) {
  CHECK(clFinish(queue));
  cpu_start = now_ms(CLOCK_PROCESS_CPUTIME_ID);
  wall_start = now_ms(CLOCK_MONOTONIC);
}

static void finish_run(int run) /* run 0 is the warm-up */
{
  CHECK(clFinish(queue));
  double ms = now_ms(CLOCK_MONOTONIC) - wall_start;
  if (run > 0 && ms < best_wall) {
    best_wall = ms;
    best_cpu = now_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start;
  }
}

static unsigned next_random(void) {
  static unsigned state = 12345;
  state = state * 1664525u + 1013904223u;
  return state >> 24;
}

/* ---- The workloads. Each returns whether its result is right. ---- */

static int saxpy(int n) {
  size_t bytes = n * sizeof(float);
  float a = 2.0f, *x = zeroed(bytes), *y = zeroed(bytes);
  for (int i = 0; i < n; i++) {
    x[i] = i % 1000;
    y[i] = i % 7;
  }
  buffer_argument(1, x, bytes);
  cl_mem d_y = buffer_argument(2, y, bytes);
  CHECK(clSetKernelArg(kernel, 3, sizeof a, &a));
  for (int run = 0; run <= REPEATS; run++) {
    start_run();
    launch_1d((n + THREADS - 1) / THREADS);
    finish_run(run);
  }
  download(y, d_y, bytes);
  for (int i = 0; i < n; i++)
    if (y[i] != (REPEATS + 1) * a * x[i] + i % 7) return 0;
  return 1;
}

static int reduce(int n) {
  size_t blocks = (n + THREADS - 1) / THREADS, bytes = blocks * sizeof(int);
  int *in = zeroed(n * sizeof(int)), *partial = zeroed(bytes), *expected = zeroed(bytes);
  for (int i = 0; i < n; i++) {
    in[i] = next_random();
    expected[i / THREADS] += in[i];
  }
  buffer_argument(1, in, n * sizeof(int));
  cl_mem d_partial = buffer_argument(2, NULL, bytes);
  for (int run = 0; run <= REPEATS; run++) {
    start_run();
    launch_1d(blocks);
    finish_run(run);
  }
  download(partial, d_partial, bytes);
  return memcmp(partial, expected, bytes) == 0;
}

static int histogram(int n) {
  unsigned char *data = zeroed(n);
  unsigned bins[BINS] = {0}, expected[BINS] = {0};
  for (int i = 0; i < n; i++) {
    data[i] = next_random();
    expected[data[i]]++;
  }
  buffer_argument(1, data, n);
  cl_mem d_bins = buffer_argument(2, NULL, sizeof bins);
  for (int run = 0; run <= REPEATS; run++) {
    upload(d_bins, bins, sizeof bins);
    start_run();
    launch_1d((n + CHUNK - 1) / CHUNK);
    finish_run(run);
  }
  download(bins, d_bins, sizeof bins);
  return memcmp(bins, expected, sizeof bins) == 0;
}

static int matmul(int n) {
  size_t bytes = n * n * sizeof(float);
  float *a = zeroed(bytes), *b = zeroed(bytes), *c = zeroed(bytes);
  for (int i = 0; i < n * n; i++) {
    a[i] = next_random() % 8;
    b[i] = next_random() % 8;
  }
  buffer_argument(1, a, bytes);
  buffer_argument(2, b, bytes);
  cl_mem d_c = buffer_argument(3, NULL, bytes);
  for (int run = 0; run <= REPEATS; run++) {
    start_run();
    launch_2d(n);
    finish_run(run);
  }
  download(c, d_c, bytes);
  double *bv = zeroed(n * sizeof(double)); /* C * v == A * (B * v) for v = (1, 2, ..., n) */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) bv[i] += b[i * n + j] * (j + 1.0);
  for (int i = 0; i < n; i++) {
    double cv = 0, abv = 0;
    for (int j = 0; j < n; j++) {
      cv += c[i * n + j] * (j + 1.0);
      abv += a[i * n + j] * bv[j];
    }
    if (cv != abv) return 0;
  }
  return 1;
}

static void life_on_host(int n, const unsigned char *in, unsigned char *out) {
  for (int y = 0; y < n; y++) {
    const unsigned char *up = in + (y > 0 ? y - 1 : n - 1) * n, *row = in + y * n;
    const unsigned char *down = in + (y < n - 1 ? y + 1 : 0) * n;
    for (int x = 0; x < n; x++) {
      int l = x > 0 ? x - 1 : n - 1, r = x < n - 1 ? x + 1 : 0;
      int neighbors = up[l] + up[x] + up[r] + row[l] + row[r] + down[l] + down[x] + down[r];
      out[y * n + x] = (neighbors | row[x]) == 3;
    }
  }
}

static int life(int n) {
  int cells = n * n;
  unsigned char *board[] = {zeroed(cells), zeroed(cells)}, *result = zeroed(cells);
  for (int i = 0; i < cells; i++) board[0][i] = next_random() < 85;
  cl_mem d_board[] = {buffer_argument(1, NULL, cells), buffer_argument(2, NULL, cells)};
  for (int run = 0; run <= REPEATS; run++) {
    upload(d_board[0], board[0], cells);
    start_run();
    for (int step = 0; step < STEPS; step++) {
      set_buffer(1, d_board[step % 2]);
      set_buffer(2, d_board[1 - step % 2]);
      launch_2d(n);
    }
    finish_run(run);
  }
  download(result, d_board[STEPS % 2], cells);
  for (int step = 0; step < STEPS; step++) life_on_host(n, board[step % 2], board[1 - step % 2]);
  return memcmp(result, board[STEPS % 2], cells) == 0;
}

static int escape_count(int n, int x, int y) {
  float step = 3.0f / n, cr = -2.0f + x * step, ci = -1.5f + y * step, zr = 0.0f, zi = 0.0f;
  int iter = 0;
  for (; iter < MAX_ITER && zr * zr + zi * zi <= 4.0f; iter++) {
    float next_zr = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = next_zr;
  }
  return iter;
}

static int mandelbrot(int n) {
  size_t bytes = n * n * sizeof(int);
  int *counts = zeroed(bytes), checked = 0, different = 0;
  cl_mem d_counts = buffer_argument(1, NULL, bytes);
  for (int run = 0; run <= REPEATS; run++) {
    start_run();
    launch_2d(n);
    finish_run(run);
  }
  download(counts, d_counts, bytes);
  for (int i = 0; i < n * n; i += 13, checked++) /* every 13th pixel; 1% may differ */
    different += counts[i] != escape_count(n, i % n, i / n);
  return different * 100 <= checked;
}

static const struct workload {
  const char *name, *source;
  int (*run)(int n);
  long default_size, max_size;
} workloads[] = {
    {"saxpy", saxpy_source, saxpy, 1 << 24, 1 << 30},
    {"reduce", reduce_source, reduce, 1 << 24, 1 << 30},
    {"histogram", histogram_source, histogram, 1 << 24, 1 << 30},
    {"matmul", matmul_source, matmul, 512, 16384},
    {"life", life_source, life, 1024, 16384},
    {"mandelbrot", mandelbrot_source, mandelbrot, 1024, 16384},
};

int main(int argc, char **argv) {
  for (size_t i = 0; argc > 1 && i < sizeof workloads / sizeof *workloads; i++) {
    const struct workload *w = &workloads[i];
    long size = argc > 2 ? atol(argv[2]) : w->default_size;
    if (strcmp(argv[1], w->name) != 0 || size < 1 || size > w->max_size) continue;
    int n = size;
    build(w->name, w->source);
    CHECK(clSetKernelArg(kernel, 0, sizeof n, &n));
    int ok = w->run(n);
    printf("%s n=%d ms=%.3f %s\n", w->name, n, best_wall, ok ? "PASSED" : "FAILED");
    if (getenv("PEER_CPU_TIME")) fprintf(stderr, "cpu_ms=%.3f\n", best_cpu);
    return !ok;
  }
  fprintf(stderr, "usage: opencl_peer saxpy|reduce|histogram|matmul|life|mandelbrot [size]\n");
  return 2;
}
