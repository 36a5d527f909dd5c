// Turns an image about its centre, with plain loads or through a texture, and prints the best real
// time for a pixel as ns=. Usage: textures plain|nearest|linear
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

constexpr int SIDE = 2048, TILE = 16;

struct Fetch {
  cudaTextureObject_t texture;
  __device__ float operator()(float u, float v) const { return tex2D<float>(texture, u, v); }
};

// What a linear filter does, by hand.
struct Blend {
  const float *image;
  __device__ float at(int i, int j) const {
    return image[min(max(j, 0), SIDE - 1) * SIDE + min(max(i, 0), SIDE - 1)];
  }
  __device__ float operator()(float u, float v) const {
    int i = __float2int_rd(u - 0.5F), j = __float2int_rd(v - 0.5F);
    float s = u - 0.5F - i, t = v - 0.5F - j;
    return (1 - t) * ((1 - s) * at(i, j) + s * at(i + 1, j)) +
           t * ((1 - s) * at(i, j + 1) + s * at(i + 1, j + 1));
  }
};

template <class Read> __global__ void turn(Read read, float *out, float cosine, float sine) {
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  float middle = SIDE / 2.0F, dx = x - middle, dy = y - middle;
  out[y * SIDE + x] = read(cosine * dx - sine * dy + middle, sine * dx + cosine * dy + middle);
}

// Each launch has another angle, so none is replayed.
template <class Read> void time_turns(Read read) {
  float *out = nullptr;
  cudaMalloc(&out, sizeof(float) * SIDE * SIDE);
  double best = 1e30;
  for (int round = 0; round < 6; round++) {
    float angle = 0.5F + 0.01F * round;
    auto start = std::chrono::steady_clock::now();
    turn<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(read, out, cosf(angle), sinf(angle));
    cudaDeviceSynchronize();
    std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count() / SIDE / SIDE);
  }
  printf("ns=%f\n", best);
}

Fetch texture_over(float *image, cudaTextureFilterMode filter) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {image, cudaCreateChannelDesc<float>(), SIDE, SIDE, SIDE * sizeof(float)};
  cudaTextureDesc sampling = {};
  sampling.filterMode = filter;
  Fetch fetch = {};
  cudaCreateTextureObject(&fetch.texture, &resource, &sampling, nullptr);
  return fetch;
}

int main(int count, char **arguments) {
  if (count != 2) return 2;
  std::string name = arguments[1];
  std::vector<float> pixels(size_t{SIDE} * SIDE);
  for (size_t i = 0; i < pixels.size(); i++) pixels[i] = i % 251 / 251.0F;
  float *image = nullptr;
  cudaMalloc(&image, pixels.size() * sizeof(float));
  cudaMemcpy(image, pixels.data(), pixels.size() * sizeof(float), cudaMemcpyHostToDevice);
  if (name == "plain") time_turns(Blend{image});
  if (name == "nearest") time_turns(texture_over(image, cudaFilterModePoint));
  if (name == "linear") time_turns(texture_over(image, cudaFilterModeLinear));
  return cudaDeviceReset();
}
