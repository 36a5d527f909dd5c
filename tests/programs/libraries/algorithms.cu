// Thrust and CUB against the C++ library. A failed EXPECT prints its line.
#include <algorithm>
#include <cstdio>
#include <cub/cub.cuh>
#include <cuda/mdspan>
#include <cuda/stream_ref>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>
#include <vector>

#define EXPECT(condition) ((condition) || printf("line %d is wrong\n", __LINE__))

using Numbers = std::vector<int>;

static Numbers on_host(const thrust::device_vector<int> &numbers) {
  thrust::host_vector<int> copy = numbers;
  return {copy.begin(), copy.end()};
}

// CUB's calls first say how much scratch memory they need.
template <class Call> void with_scratch(Call call) {
  size_t bytes = 0;
  void *scratch = nullptr;
  call(scratch, bytes);
  cudaMalloc(&scratch, bytes);
  EXPECT(call(scratch, bytes) == cudaSuccess);
  cudaFree(scratch);
}

static void check_cub(const Numbers &numbers) {
  int count = (int)numbers.size();
  thrust::device_vector<int> input = numbers, output(count);
  int *in = input.data().get(), *out = output.data().get();
  with_scratch([&](void *p, size_t &n) { return cub::DeviceReduce::Sum(p, n, in, out, count); });
  EXPECT(output[0] == std::accumulate(numbers.begin(), numbers.end(), 0));
  Numbers expected(count);
  with_scratch(
      [&](void *p, size_t &n) { return cub::DeviceScan::ExclusiveSum(p, n, in, out, count); });
  std::exclusive_scan(numbers.begin(), numbers.end(), expected.begin(), 0);
  EXPECT(on_host(output) == expected);
  with_scratch(
      [&](void *p, size_t &n) { return cub::DeviceRadixSort::SortKeys(p, n, in, out, count); });
  std::partial_sort_copy(numbers.begin(), numbers.end(), expected.begin(), expected.end());
  EXPECT(on_host(output) == expected);
  cub::DeviceTransform::Transform(cuda::std::make_tuple(in, in), out, count, cuda::std::plus<>());
  std::transform(numbers.begin(), numbers.end(), expected.begin(), [](int x) { return 2 * x; });
  EXPECT(on_host(output) == expected);
}

static void check_thrust(const Numbers &numbers) {
  thrust::device_vector<int> keys = numbers;
  int limit = 100;
  auto is_large = [=] __host__ __device__(int x) { return (int)(x > limit); };
  EXPECT(thrust::transform_reduce(keys.begin(), keys.end(), is_large, 0, thrust::plus<int>()) ==
         std::count_if(numbers.begin(), numbers.end(), is_large));
  thrust::device_vector<int> listed{3, 1, 4, 1, 5, 9};
  cuda::std::mdspan rows(listed.data().get(), 2, 3);
  cub::DeviceFor::Bulk(3, [=] __device__(int x) { rows(0, x) += rows(1, x); });
  cuda::stream_ref(cudaStreamLegacy).sync();
  EXPECT(on_host(listed) == Numbers({4, 6, 13, 1, 5, 9}));
}

// Too wide to share a word with its tile's status, and combined with a branch.
struct Peak {
  long long height, ties;
};

struct Higher {
  __device__ Peak operator()(Peak a, Peak b) const {
    if (a.height == b.height) {
      asm volatile(""); // or the branch would become a selection
      return {a.height, a.ties + b.ties};
    }
    return a.height > b.height ? a : b;
  }
};

static void check_wide_scan(const Numbers &numbers) {
  std::vector<Peak> peaks;
  for (int number : numbers) peaks.push_back({number, 1});
  size_t bytes = peaks.size() * sizeof(Peak);
  Peak *on_device;
  cudaMalloc(&on_device, bytes);
  cudaMemcpy(on_device, peaks.data(), bytes, cudaMemcpyHostToDevice);
  with_scratch([&](void *p, size_t &n) {
    return cub::DeviceScan::InclusiveScan(p, n, on_device, on_device, Higher(), (int)peaks.size());
  });
  cudaMemcpy(peaks.data(), on_device, bytes, cudaMemcpyDeviceToHost);
  int highest = *std::max_element(numbers.begin(), numbers.end());
  EXPECT(peaks.back().height == highest);
  EXPECT(peaks.back().ties == std::count(numbers.begin(), numbers.end(), highest));
  cudaFree(on_device);
}

// Sorts each block's numbers, and replaces them with their running sums.
__global__ void sort_and_scan(int *numbers) {
  using Load = cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, 64, 2>;
  using Scan = cub::BlockScan<int, 64>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Scan::TempStorage scan;
  } storage;
  int own[2];
  Load(storage.load).Load(numbers, own);
  __syncthreads();
  Sort(storage.sort).Sort(own);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(own, own);
  cub::StoreDirectBlocked((int)threadIdx.x, numbers, own);
}

static void check_block_primitives(Numbers numbers) {
  numbers.resize(128);
  thrust::device_vector<int> on_device = numbers;
  sort_and_scan<<<1, 64>>>(on_device.data().get());
  std::sort(numbers.begin(), numbers.end());
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  EXPECT(on_host(on_device) == numbers);
}

// The last thread with an item has spare ones too, which the scan adds and subtracts again.
__global__ void scan_partial_tile(int *numbers, int count) {
  __shared__ cub::BlockLoad<int, 32, 4>::TempStorage loading;
  __shared__ cub::BlockScan<int, 32>::TempStorage scanning;
  int own[4];
  cub::BlockLoad<int, 32, 4>(loading).Load(numbers, own, count);
  cub::BlockScan<int, 32>(scanning).ExclusiveSum(own, own);
  cub::StoreDirectBlocked(threadIdx.x, numbers, own, count);
}

__global__ void load_past_the_end(int *numbers) {
  using Load = cub::BlockLoad<int, 32, 2>;
  __shared__ Load::TempStorage storage;
  int own[2];
  Load(storage).Load(numbers, own); // BUG: out-of-bounds
  numbers[2 * threadIdx.x] = own[0] + own[1];
}

int main(int argc, char **) {
  if (argc > 2) {
    thrust::device_vector<int> values(1000), places(1000, 3), out(1000);
    thrust::sequence(values.begin(), values.end());
    thrust::scatter(values.begin(), values.end(), places.begin(), out.begin());
    return 0;
  }
  if (argc > 1) {
    thrust::device_vector<int> few(63);
    load_past_the_end<<<1, 32>>>(few.data().get());
    return 0;
  }
  for (int count : {777, 30011}) {
    Numbers numbers(count);
    for (int i = 0; i < count; i++) numbers[i] = i * 7919 % 2003 - 1000;
    check_cub(numbers);
    check_thrust(numbers);
    check_wide_scan(numbers);
    check_block_primitives(numbers);
  }
  thrust::device_vector<int> ones(101, 1);
  scan_partial_tile<<<1, 32>>>(ones.data().get(), 101);
  EXPECT(ones[100] == 100);
  puts("done");
}
