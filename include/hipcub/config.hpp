// hipCUB is CUB under HIP's name, with the iterators that CUB has left to Thrust.
#pragma once
#include <hip/hip_runtime.h>

#include <cub/config.cuh>
#include <cuda/functional>
#include <cuda/std/functional>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace cub {}
namespace hipcub {
using namespace cub;

using Sum = cuda::std::plus<>;
using Min = cuda::minimum<>;
using Max = cuda::maximum<>;
using Equality = cuda::std::equal_to<>;

template <class Value, class = ptrdiff_t>
using ConstantInputIterator = thrust::constant_iterator<Value>;
template <class Value, class = ptrdiff_t>
using CountingInputIterator = thrust::counting_iterator<Value>;
template <class = ptrdiff_t> using DiscardOutputIterator = thrust::discard_iterator<>;
template <class Value, class Function, class Input, class = ptrdiff_t>
using TransformInputIterator = thrust::transform_iterator<Function, Input, Value, Value>;
} // namespace hipcub
