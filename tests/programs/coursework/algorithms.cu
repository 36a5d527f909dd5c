// Kernels as a course has them, on grids large enough that most warps run in gangs. Each is right
// unless SLIP is set, and then has one bug, most of which only late blocks meet. Without an
// argument the right ones run, and those that differ from the host are printed.
#include <math.h>
#include <stdio.h>

#include <algorithm>
#include <numeric>
#include <vector>

using std::vector;

enum { BLOCK = 256, COUNT = 30011, BLOCKS = (COUNT + BLOCK - 1) / BLOCK };
#define ALL 0xffffffffU

template <typename T> struct Buffer {
  T *at;
  size_t count;
  explicit Buffer(size_t count) : count(count) { cudaMalloc(&at, count * sizeof(T)); }
  explicit Buffer(const vector<T> &host) : Buffer(host.size()) {
    cudaMemcpy(at, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~Buffer() { cudaFree(at); }
  vector<T> get() const {
    vector<T> host(count);
    cudaMemcpy(host.data(), at, count * sizeof(T), cudaMemcpyDeviceToHost);
    return host;
  }
};

template <typename T> static vector<T> noise(size_t count, int range, double scale = 1) {
  static unsigned state = 1;
  vector<T> values(count);
  for (T &value : values)
    value = (T)(((state = state * 1664525 + 1013904223) >> 8) % range * scale);
  return values;
}

template <typename T> static bool agrees(const Buffer<T> &actual, const vector<T> &expected) {
  vector<T> values = actual.get();
  double tolerance = (T)0.5 ? 1e-4 : 0;
  for (size_t i = 0; i < expected.size(); i++)
    if (!(fabs((double)values[i] - expected[i]) <= tolerance * (1 + fabs(expected[i]))))
      return false;
  return true;
}

enum { WIDTH = 203, HEIGHT = 157, TILE = 16, RADIUS = 2 };
static const dim3 SQUARE(TILE, TILE), TILES((WIDTH + TILE - 1) / TILE, (HEIGHT + TILE - 1) / TILE);

// The tile's corners are never written.
template <bool SLIP> __global__ void heat(const float *in, float *out) {
  __shared__ float tile[TILE + 2][TILE + 2];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  int i = threadIdx.x + 1, j = threadIdx.y + 1;
  bool inside = x < WIDTH && y < HEIGHT;
  if (inside) {
    tile[j][i] = in[y * WIDTH + x];
    if (i == 1 && x > 0) tile[j][0] = in[y * WIDTH + x - 1];
    if (j == 1 && y > 0) tile[0][i] = in[(y - 1) * WIDTH + x];
    if (i == TILE && x + 1 < WIDTH) tile[j][i + 1] = in[y * WIDTH + x + 1];
    if (j == TILE && y + 1 < HEIGHT) tile[j + 1][i] = in[(y + 1) * WIDTH + x];
  }
  __syncthreads();
  if (!inside) return;
  float sum = tile[j][i - 1] + tile[j][i + 1] + tile[j - 1][i];
  sum += tile[j + 1][i]; // BUG: uninitialized-read
  bool is_edge = x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1 + SLIP;
  out[y * WIDTH + x] = is_edge ? tile[j][i] : 0.25f * sum;
}

template <bool SLIP> static bool try_heat() {
  vector<float> start = noise<float>(WIDTH * HEIGHT, 100), expected = start;
  for (int y = 1; y < HEIGHT - 1; y++)
    for (int i = y * WIDTH + 1; i < y * WIDTH + WIDTH - 1; i++)
      expected[i] = (start[i - 1] + start[i + 1] + start[i - WIDTH] + start[i + WIDTH]) / 4;
  Buffer<float> in(start), out(start.size());
  heat<SLIP><<<TILES, SQUARE>>>(in.at, out.at);
  return agrees(out, expected);
}

__constant__ int weights[2 * RADIUS + 1][2 * RADIUS + 1];

template <bool SLIP>
__global__ void blur(const unsigned char *in, unsigned char *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0, total = 0;
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    for (int dx = -RADIUS; dx <= RADIUS; dx++) {
      int row = min(max(y + dy, 0), height - !SLIP), column = (x + dx + width) % width;
      sum += weights[dy + RADIUS][dx + RADIUS] * in[row * width + column]; // BUG: out-of-bounds
      total += weights[dy + RADIUS][dx + RADIUS];
    }
  out[y * width + x] = sum / total;
}

template <bool SLIP> static bool try_blur() {
  vector<unsigned char> image = noise<unsigned char>(WIDTH * HEIGHT, 256), expected(image.size());
  vector<int> mask = noise<int>(25, 9);
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    int sum = 0;
    for (int k = 0; k < 25; k++)
      sum += mask[k] * image[std::min(std::max(i / WIDTH + k / 5 - 2, 0), HEIGHT - 1) * WIDTH +
                             (i % WIDTH + k % 5 - 2 + WIDTH) % WIDTH];
    expected[i] = sum / std::accumulate(mask.begin(), mask.end(), 0);
  }
  cudaMemcpyToSymbol(weights, mask.data(), sizeof weights);
  Buffer<unsigned char> in(image), out(image.size());
  blur<SLIP><<<TILES, SQUARE>>>(in.at, out.at, WIDTH, HEIGHT);
  return agrees(out, expected);
}

template <bool SLIP> __global__ void scan(const int *in, int *out, int count) {
  extern __shared__ int tree[];
  int t = threadIdx.x, size = 2 * blockDim.x, first = blockIdx.x * size;
  for (int k = t; k < size; k += blockDim.x) tree[k] = first + k < count ? in[first + k] : 0;
  for (int stride = 1; stride < size; stride *= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * stride - 1;
    if (i < size) tree[i] += tree[i - stride];
  }
  for (int stride = size / 4; stride > 0; stride /= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * stride - 1;
    if (i + stride < size) tree[i + stride] += tree[i];
  }
  if (!SLIP || first + size <= count) __syncthreads();
  for (int k = t; k < size && first + k < count; k += blockDim.x)
    out[first + k] = tree[k]; // BUG: race
}

template <bool SLIP> static bool try_scan() {
  vector<int> values = noise<int>(COUNT, 1000), expected = values;
  for (int i = 0; i < COUNT; i++) expected[i] += i % (2 * BLOCK) ? expected[i - 1] : 0;
  Buffer<int> in(values), out(COUNT);
  scan<SLIP><<<(BLOCKS + 1) / 2, BLOCK, 2 * BLOCK * sizeof(int)>>>(in.at, out.at, COUNT);
  return agrees(out, expected);
}

template <bool SLIP> __global__ void bitonic(unsigned *keys, unsigned count) {
  __shared__ unsigned part[BLOCK];
  unsigned t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  if (i < count || !SLIP) part[t] = i < count ? keys[i] : ~0U;
  __syncthreads();
  for (unsigned k = 2; k <= BLOCK; k <<= 1)
    for (unsigned j = k >> 1; j > 0; j >>= 1) {
      if ((t ^ j) > t) {
        unsigned a = part[t], b = part[t ^ j]; // BUG: uninitialized-read
        if ((a > b) == !(t & k)) part[t] = b, part[t ^ j] = a;
      }
      __syncthreads();
    }
  if (i < count) keys[i] = part[t];
}

template <bool SLIP> static bool try_bitonic() {
  vector<unsigned> values = noise<unsigned>(COUNT, 1 << 20);
  Buffer<unsigned> keys(values);
  bitonic<SLIP><<<BLOCKS, BLOCK>>>(keys.at, COUNT);
  for (int i = 0; i < COUNT; i += BLOCK)
    std::sort(values.begin() + i, values.begin() + std::min(i + BLOCK, (int)COUNT));
  return agrees(keys, values);
}

__host__ __device__ float pull(float4 body, float4 other) {
  float dx = other.x - body.x, dy = other.y - body.y, dz = other.z - body.z;
  float distance = sqrtf(dx * dx + dy * dy + dz * dz + 0.5f);
  return dx * other.w / (distance * distance * distance);
}

template <bool SLIP>
__global__ void gravity(const float4 *bodies, float *force, int count, int heavy) {
  __shared__ float4 tile[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 own = i < count ? bodies[i] : make_float4(0, 0, 0, 0);
  float sum = 0;
  for (int first = 0; first < heavy; first += 64) {
    if (threadIdx.x < 64) tile[threadIdx.x] = bodies[first + threadIdx.x]; // BUG: race
    __syncthreads();
    for (int k = 0; k < 64; k++) sum += pull(own, tile[k]);
    if (!SLIP) __syncthreads();
  }
  if (i < count) force[i] = sum;
}

template <bool SLIP> static bool try_gravity() {
  vector<float> numbers = noise<float>(4 * COUNT, 1000, 0.01), expected(COUNT);
  const float4 *bodies = (const float4 *)numbers.data();
  for (int i = 0; i < COUNT; i++)
    for (int k = 0; k < 128; k++) expected[i] += pull(bodies[i], bodies[k]);
  Buffer<float> in(numbers), out(COUNT);
  gravity<SLIP><<<BLOCKS, BLOCK>>>((const float4 *)in.at, out.at, COUNT, 128);
  return agrees(out, expected);
}

struct Graph {
  vector<int> starts = noise<int>(COUNT + 1, 12), targets;
  Graph() {
    starts[0] = 0;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    targets = noise<int>(starts.back(), COUNT);
  }
};

// Four lanes share a row, and those beyond the last row leave.
template <bool SLIP>
__global__ void spmv(const int *starts, const int *columns, const double *x, double *y, int rows) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / 4;
  unsigned mask = __ballot_sync(ALL, thread < 4 * rows - SLIP);
  if (thread >= 4 * rows - SLIP) return;
  double sum = 0;
  for (int k = starts[row] + thread % 4; k < starts[row + 1]; k += 4) sum += x[columns[k]];
  for (int step = 2; step; step /= 2) sum += __shfl_down_sync(mask, sum, step, 4); // BUG: warp-mask
  if (thread % 4 == 0) y[row] = sum;
}

template <bool SLIP> static bool try_spmv() {
  Graph matrix;
  vector<double> values = noise<double>(COUNT, 1000, 0.1), expected(COUNT);
  for (int row = 0; row < COUNT; row++)
    for (int k = matrix.starts[row]; k < matrix.starts[row + 1]; k++)
      expected[row] += values[matrix.targets[k]];
  Buffer<int> starts(matrix.starts), columns(matrix.targets);
  Buffer<double> x(values), y(COUNT);
  spmv<SLIP><<<4 * BLOCKS, BLOCK>>>(starts.at, columns.at, x.at, y.at, COUNT);
  return agrees(y, expected);
}

template <bool SLIP>
__global__ void search(const int *starts, const int *targets, int *levels, const int *frontier,
                       int size, int *next, int *next_size, int level) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  for (int k = starts[frontier[i]]; k < starts[frontier[i] + 1]; k++)
    if (atomicCAS(&levels[targets[k]], -1, level) == -1) {
      next[atomicAdd(next_size, 1)] = targets[k];
    } else if (SLIP && blockIdx.x > 40 && levels[targets[k]] > level) { // BUG: race
      levels[targets[k]] = level;
    }
}

template <bool SLIP> static bool try_search() {
  Graph graph;
  vector<int> expected(COUNT, -1), queue = {7, 8, 9};
  for (int root : queue) expected[root] = 0;
  Buffer<int> starts(graph.starts), targets(graph.targets), levels(expected), queues(2 * COUNT),
      size(1);
  cudaMemcpy(queues.at + COUNT, queue.data(), 3 * sizeof(int), cudaMemcpyHostToDevice);
  for (int level = 1, count = 3; count; level++, count = size.get()[0]) {
    cudaMemset(size.at, 0, sizeof(int));
    search<SLIP><<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(
        starts.at, targets.at, levels.at, queues.at + level % 2 * COUNT, count,
        queues.at + (level + 1) % 2 * COUNT, size.at, level);
  }
  for (size_t i = 0; i < queue.size(); i++)
    for (int k = graph.starts[queue[i]]; k < graph.starts[queue[i] + 1]; k++)
      if (expected[graph.targets[k]] < 0) {
        expected[graph.targets[k]] = expected[queue[i]] + 1;
        queue.push_back(graph.targets[k]);
      }
  return agrees(levels, expected);
}

template <typename Combine>
__device__ float reduce_block(float value, float neutral, Combine combine) {
  __shared__ float of_warps[32];
  for (int step = 16; step; step /= 2) value = combine(value, __shfl_xor_sync(ALL, value, step));
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  value = threadIdx.x % 32 < blockDim.x / 32 ? of_warps[threadIdx.x % 32] : neutral;
  for (int step = 16; step; step /= 2) value = combine(value, __shfl_xor_sync(ALL, value, step));
  return value;
}

template <bool SLIP> __global__ void softmax(float *rows, int width) {
  float *row = rows + (size_t)blockIdx.x * width, top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) top = fmaxf(top, row[i]);
  top = reduce_block(top, -INFINITY, [](float a, float b) { return fmaxf(a, b); });
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += row[i] = expf(row[i] - top);
  sum = reduce_block(sum, 0, [](float a, float b) { return a + b; });
  int end = width + (SLIP && blockIdx.x == gridDim.x - 2);
  for (int i = threadIdx.x; i < end; i += blockDim.x) row[i] *= width / sum; // BUG: race
}

template <bool SLIP> static bool try_softmax() {
  vector<float> values = noise<float>(WIDTH * HEIGHT, 1000, 0.01);
  Buffer<float> rows(values);
  softmax<SLIP><<<HEIGHT, 96>>>(rows.at, WIDTH);
  for (float *row = values.data(); row < values.data() + values.size(); row += WIDTH) {
    double sum = 0;
    for (int i = 0; i < WIDTH; i++) sum += exp(row[i]);
    for (int i = 0; i < WIDTH; i++) row[i] = exp(row[i]) * WIDTH / sum;
  }
  return agrees(rows, values);
}

enum { CLUSTERS = 10 };

__host__ __device__ int nearest(const int2 *centres, int2 point) {
  int best = 0, least = 1 << 30;
  for (int k = 0; k < CLUSTERS; k++) {
    int dx = point.x - centres[k].x, dy = point.y - centres[k].y;
    if (dx * dx + dy * dy < least) least = dx * dx + dy * dy, best = k;
  }
  return best;
}

template <bool SLIP> __global__ void cluster(const int2 *points, int count, int *sums) {
  __shared__ int own[CLUSTERS][3];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 3 * CLUSTERS) own[threadIdx.x / 3][threadIdx.x % 3] = 0;
  __syncthreads();
  if (i < count) {
    int *sum = own[nearest(points, points[i])];
    atomicAdd(&sum[0], points[i].x);
    atomicAdd(&sum[1], points[i].y);
    atomicAdd(&sum[2], 1);
    if (SLIP) __syncthreads(); // BUG: barrier-divergence
  }
  if (!SLIP || i >= count) __syncthreads();
  if (threadIdx.x < 3 * CLUSTERS)
    atomicAdd(&sums[threadIdx.x], own[threadIdx.x / 3][threadIdx.x % 3]);
}

template <bool SLIP> static bool try_cluster() {
  vector<int> numbers = noise<int>(2 * COUNT, 1000), expected(3 * CLUSTERS);
  Buffer<int> in(numbers), sums(expected);
  cluster<SLIP><<<BLOCKS, BLOCK>>>((const int2 *)in.at, COUNT, sums.at);
  const int2 *points = (const int2 *)numbers.data();
  for (int i = 0; i < COUNT; i++) {
    int *sum = &expected[3 * nearest(points, points[i])];
    sum[0] += points[i].x, sum[1] += points[i].y, sum[2]++;
  }
  return agrees(sums, expected);
}

template <bool SLIP>
__global__ void multiply(const float *a, const float *b, float *c, int rows, int columns,
                         int depth) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int first = 0; first < depth; first += TILE) {
    bool has_left = (SLIP || row < rows) && first + x < depth;
    left[y][x] = has_left ? a[row * depth + first + x] : 0; // BUG: out-of-bounds
    right[y][x] = first + y < depth && column < columns ? b[(first + y) * columns + column] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

template <bool SLIP> static bool try_multiply() {
  const int depth = 37;
  vector<float> left = noise<float>(HEIGHT * depth, 9), right = noise<float>(depth * WIDTH, 9),
                expected(WIDTH * HEIGHT);
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    for (int k = 0; k < depth; k++)
      expected[i] += left[i / WIDTH * depth + k] * right[k * WIDTH + i % WIDTH];
  Buffer<float> a(left), b(right), c(expected.size());
  multiply<SLIP><<<TILES, SQUARE>>>(a.at, b.at, c.at, HEIGHT, WIDTH, depth);
  return agrees(c, expected);
}

// The block that finishes last adds up the others' sums.
template <bool SLIP> __global__ void total(const int *in, int count, int *sums, unsigned *tickets) {
  __shared__ int part[BLOCK];
  __shared__ bool is_last;
  int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  part[t] = i < count ? in[i] : 0;
  for (int step = BLOCK / 2; step; step /= 2) {
    if (step >= 32)
      __syncthreads();
    else
      __syncwarp();
    if (t < step) part[t] += part[t + step];
  }
  if (t == 0) {
    sums[blockIdx.x] = part[0]; // BUG: race
    if (!SLIP) __threadfence();
    is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last && t < gridDim.x) atomicAdd(&sums[gridDim.x], sums[t]);
}

template <bool SLIP> static bool try_total() {
  vector<int> values = noise<int>(COUNT, 1000);
  Buffer<int> in(values), sums(vector<int>(BLOCKS + 1));
  Buffer<unsigned> tickets(vector<unsigned>(1));
  total<SLIP><<<BLOCKS, BLOCK>>>(in.at, COUNT, sums.at, tickets.at);
  return sums.get().back() == std::accumulate(values.begin(), values.end(), 0);
}

int main(int argc, char **) {
#define TRY(name)                                                                                  \
  if (argc > 1)                                                                                    \
    try_##name<true>();                                                                            \
  else if (!try_##name<false>())                                                                   \
  puts(#name)
  TRY(heat);
  TRY(blur);
  TRY(scan);
  TRY(bitonic);
  TRY(gravity);
  TRY(spmv);
  TRY(search);
  TRY(softmax);
  TRY(cluster);
  TRY(multiply);
  TRY(total);
  return cudaDeviceSynchronize();
}
