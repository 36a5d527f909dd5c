// Part of liberties.cu: a header is repaired as well.
#pragma once

// clang-format off
#define LAUNCH(kernel, ...) kernel << <1, 32 >> > (__VA_ARGS__)
#define READ_LANE(lane) asm("mov.u32 %0, %laneid;" : "=r"(lane))
// clang-format on

struct Point {
  float x = 1, y = 2;
  __host__ __device__ float sum() const;
  __device__ float twice() const;
};
