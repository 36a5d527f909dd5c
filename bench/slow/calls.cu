// Each thread updates its own struct through three calls, which -DAPART keeps from being inlined.
#ifdef APART
#define CALLED __noinline__
#else
#define CALLED
#endif
constexpr int kCount = 200000;
struct Body {
  float x, y, z, u, v, w;
};

CALLED __device__ void scale(Body *b) {
  float length = b->u + b->v + b->w + 1;
  b->u /= length, b->v /= length, b->w /= length;
}
CALLED __device__ void mix(Body *b) {
  float u = b->u, v = b->v, w = b->w;
  b->u = v + 1, b->v = w + 1, b->w = u + 1;
}
CALLED __device__ void move(Body *b) { b->x += b->u, b->y += b->v, b->z += b->w; }

__global__ void step(Body *bodies) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kCount) scale(bodies + i), move(bodies + i), mix(bodies + i);
}

int main() {
  Body *bodies;
  cudaMalloc(&bodies, kCount * sizeof(Body));
  cudaMemset(bodies, 0, kCount * sizeof(Body));
  for (int i = 0; i < 50; i++) step<<<(kCount + 255) / 256, 256>>>(bodies);
  cudaDeviceSynchronize();
  cudaFree(bodies);
}
