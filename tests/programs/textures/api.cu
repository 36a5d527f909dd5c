// The statuses of calls on arrays, textures and surfaces, right and wrong.
#include <cstdio>

#define SHOW(call) (printf("%s: ", #call), puts(cudaGetErrorName(call)), cudaGetLastError())

cudaChannelFormatDesc fmt(int x, int y, int z, int w, int k) {
  return cudaCreateChannelDesc(x, y, z, w, (cudaChannelFormatKind)k);
}

cudaChannelFormatDesc F = cudaCreateChannelDesc<float>(),
                      B = cudaCreateChannelDesc<unsigned char>(), I = cudaCreateChannelDesc<int>();
cudaArray_t made;
cudaMipmappedArray_t mip;
cudaError_t array(cudaChannelFormatDesc f, size_t w, size_t h, size_t d, unsigned flags = 0) {
  return cudaMalloc3DArray(&made, &f, make_cudaExtent(w, h, d), flags);
}

void info(cudaArray_t a) {
  cudaChannelFormatDesc f;
  cudaExtent e;
  unsigned fl;
  int s = cudaArrayGetInfo(&f, &e, &fl, a);
  printf("info %d: %d %d %d %d kind %d, %zu %zu %zu, flags %u\n", s, f.x, f.y, f.z, f.w, f.f,
         e.width, e.height, e.depth, fl);
}

cudaResourceDesc linear(void *p, cudaChannelFormatDesc f, size_t n) {
  cudaResourceDesc r = {};
  r.resType = cudaResourceTypeLinear;
  r.res.linear.devPtr = p;
  r.res.linear.desc = f;
  r.res.linear.sizeInBytes = n;
  return r;
}

cudaResourceDesc pitched(void *p, cudaChannelFormatDesc f, size_t w, size_t h, size_t pitch) {
  cudaResourceDesc r = {};
  r.resType = cudaResourceTypePitch2D;
  r.res.pitch2D.devPtr = p;
  r.res.pitch2D.desc = f;
  r.res.pitch2D.width = w;
  r.res.pitch2D.height = h;
  r.res.pitch2D.pitchInBytes = pitch;
  return r;
}

cudaResourceDesc over(cudaArray_t a) {
  cudaResourceDesc r = {};
  r.res.array.array = a;
  return r;
}

cudaTextureObject_t tex;
cudaSurfaceObject_t surf;
cudaError_t texture_of(cudaResourceDesc r, int filter = 0, int read = 0, int address = 0,
                       int norm = 0) {
  cudaTextureDesc t = {};
  t.filterMode = (cudaTextureFilterMode)filter;
  t.readMode = (cudaTextureReadMode)read;
  t.addressMode[0] = (cudaTextureAddressMode)address;
  t.normalizedCoords = norm;
  return cudaCreateTextureObject(&tex, &r, &t, 0);
}

cudaError_t surface_of(cudaResourceDesc r) { return cudaCreateSurfaceObject(&surf, &r); }

float host[4096];
cudaError_t box(cudaArray_t to, cudaPos at, cudaExtent e, size_t pitch, cudaArray_t from = 0,
                bool both = false) {
  cudaMemcpy3DParms p = {};
  p.dstArray = to;
  p.dstPos = at;
  p.extent = e;
  p.srcArray = from;
  if (!from || both) p.srcPtr = make_cudaPitchedPtr(host, pitch, e.width, e.height);
  p.kind = cudaMemcpyDefault;
  return cudaMemcpy3D(&p);
}

void dump(cudaArray_t a) {
  float o[32];
  cudaMemcpy2DFromArray(o, 32, a, 0, 0, 32, 4, cudaMemcpyDeviceToHost);
  for (float x : o) printf("%g ", x);
  puts("");
}

float *dev;
cudaArray_t a, vol, row, small, ints;
const auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost,
           D2D = cudaMemcpyDeviceToDevice;

void allocate() {
  SHOW(array(F, 0, 0, 0));
  SHOW(array(F, 0, 4, 0));
  SHOW(array(F, 4, 0, 4));
  SHOW(array(F, 4, 0, 4, 1));
  info(made);
  SHOW(array(F, 4, 4, 0, 1));
  SHOW(array(F, 4, 4, 6, 4));
  info(made);
  SHOW(array(F, 4, 5, 6, 4));
  SHOW(array(F, 4, 4, 12, 4));
  SHOW(array(F, 4, 4, 12, 5));
  SHOW(array(F, 4, 4, 7, 5));
  SHOW(array(F, 4, 4, 4, 8));
  SHOW(array(F, 4, 0, 0, 8));
  SHOW(array(F, 4, 4, 0, 0x1000));
  SHOW(array(B, 131072, 0, 0));
  SHOW(array(B, 131073, 0, 0));
  SHOW(array(B, 131072, 2, 0));
  SHOW(array(B, 2, 65537, 0));
  SHOW(array(B, 16385, 2, 2));
  SHOW(array(B, 2, 2, 16385));
  SHOW(array(B, 2, 2, 32769));
  SHOW(array(B, 2, 2, 2049, 1));
  SHOW(array(B, 32769, 2, 2, 1));
  SHOW(array(B, 32769, 2, 0, 8));
  SHOW(array(B, 32769, 0, 0, 2));
  SHOW(array(fmt(32, 32, 32, 0, 2), 4, 4, 0));
  SHOW(array(fmt(8, 16, 0, 0, 1), 4, 4, 0));
  SHOW(array(fmt(8, 0, 0, 0, 2), 4, 4, 0));
  SHOW(array(fmt(64, 0, 0, 0, 2), 4, 4, 0));
  SHOW(array(fmt(0, 0, 0, 0, 3), 4, 4, 0));
  SHOW(array(fmt(16, 16, 0, 0, 2), 4, 4, 0));
  info(made);
  SHOW(array(fmt(8, 0, 8, 0, 1), 4, 4, 0));
  SHOW(cudaMallocArray(0, &F, 4, 4));
  SHOW(cudaMallocArray(&made, 0, 4, 4));
  SHOW(cudaMallocArray(&made, &F, 4));
  info(made);
  SHOW(cudaMallocArray(&made, &F, 4, 1));
  info(made);
  SHOW(cudaMallocArray(&made, &F, 4, 4, 1));
  SHOW(cudaMallocArray(&made, &F, 0, 0));
  SHOW(cudaFreeArray(0));
  SHOW(cudaGetChannelDesc(&I, 0));
  SHOW(cudaGetChannelDesc(0, a));
  SHOW(cudaArrayGetInfo(0, 0, 0, a));
  SHOW(cudaFreeMipmappedArray(0));
  {
    cudaChannelFormatDesc d[] = {cudaCreateChannelDesc<char>(),   cudaCreateChannelDesc<float3>(),
                                 cudaCreateChannelDesc<double>(), cudaCreateChannelDesc<long>(),
                                 cudaCreateChannelDesc<short2>(), cudaCreateChannelDescHalf4(),
                                 cudaCreateChannelDesc<bool>()};
    for (auto f : d) printf("%d %d %d %d %d\n", f.x, f.y, f.z, f.w, f.f);
  }
  SHOW(cudaMallocMipmappedArray(&mip, &F, {10, 4, 0}, 0));
  SHOW(cudaGetMipmappedArrayLevel(&made, mip, 0));
  SHOW(cudaGetMipmappedArrayLevel(&made, mip, 1));
  SHOW(cudaMallocMipmappedArray(&mip, &F, {10, 4, 0}, 9));
  SHOW(cudaGetMipmappedArrayLevel(&made, mip, 3));
  info(made);
  SHOW(cudaGetMipmappedArrayLevel(&made, mip, 4));
  SHOW(cudaGetMipmappedArrayLevel(&made, 0, 0));
}

void copy() {
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 36, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 64, 36, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 1, host, 32, 32, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 16, 32, 1, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 32, 4, D2H));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 32, 4, D2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 32, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DToArray(0, 0, 0, host, 32, 32, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, 0, 32, 32, 4, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 0, 0, H2D));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 32, 6, 1, H2D));
  SHOW(cudaMemcpy2DToArray(a, 2, 0, host, 32, 8, 1, H2D));
  SHOW(cudaMemcpy2DToArray(vol, 0, 0, host, 32, 32, 4, H2D));
  SHOW(cudaMemcpy2DToArray(row, 0, 0, host, 32, 32, 1, H2D));
  SHOW(cudaMemcpy2DFromArray(host + 2048, 32, a, 0, 0, 32, 4, H2D));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 128, H2D));
  SHOW(cudaMemcpyToArray(a, 0, 0, host, 132, H2D));
  SHOW(cudaMemcpyToArray(a, 8, 1, host + 100, 64, H2D));
  dump(a);
  SHOW(cudaMemcpyToArray(vol, 0, 0, host, 384, H2D));
  SHOW(cudaMemcpyFromArray(host + 2048, a, 8, 1, 88, D2H));
  SHOW(cudaMemcpyFromArray(host + 2048, a, 8, 1, 92, D2H));
  SHOW(cudaMemcpyArrayToArray(a, 0, 3, row, 0, 0, 32));
  SHOW(cudaMemcpy2DArrayToArray(a, 4, 0, row, 8, 0, 12, 1));
  SHOW(cudaMemcpy2DArrayToArray(a, 4, 0, row, 8, 0, 12, 1, H2D));
  dump(a);
  SHOW(box(vol, {}, {32, 4, 3}, 128));
  SHOW(box(vol, {}, {8, 4, 3}, 8));
  SHOW(box(vol, {1, 0, 0}, {8, 4, 3}, 32));
  SHOW(box(vol, {}, {8, 4, 4}, 32));
  SHOW(box(a, {}, {8, 4, 0}, 32));
  SHOW(box(a, {1, 1, 0}, {2, 2, 1}, 32, vol));
  dump(a);
  SHOW(box(a, {}, {2, 2, 1}, 32, vol, true));
  array(B, 8, 4, 0);
  small = made;
  SHOW(box(small, {}, {2, 2, 1}, 32, a));
  array(I, 8, 4, 0);
  ints = made;
  SHOW(box(ints, {}, {2, 2, 1}, 32, a));
}

void create() {
  char *bytes = (char *)dev;
  SHOW(texture_of(linear(dev, F, 400)));
  SHOW(texture_of(linear(0, F, 400)));
  SHOW(texture_of(linear(host, F, 400)));
  SHOW(texture_of(linear(bytes + 4, F, 400)));
  SHOW(texture_of(linear(bytes + 32, F, 400)));
  SHOW(texture_of(linear(bytes + 256, F, 400)));
  SHOW(texture_of(linear(bytes + 512, F, 400)));
  SHOW(texture_of(linear(dev, F, 0)));
  SHOW(texture_of(linear(dev, F, 6)));
  SHOW(texture_of(linear(dev, F, (1 << 20) + 4)));
  SHOW(texture_of(linear(dev, F, 1 << 28)));
  SHOW(texture_of(linear(dev, F, 1ull << 33)));
  SHOW(texture_of(linear(dev, fmt(32, 32, 32, 0, 2), 480)));
  SHOW(texture_of(linear(dev, fmt(0, 0, 0, 0, 0), 480)));
  SHOW(texture_of(linear(dev, I, 400), 1));
  SHOW(texture_of(linear(dev, F, 400), 0, 1));
  SHOW(texture_of(pitched(dev, F, 8, 4, 32)));
  SHOW(texture_of(pitched(dev, F, 8, 4, 48)));
  SHOW(texture_of(pitched(dev, F, 9, 4, 32)));
  SHOW(texture_of(pitched(bytes + 32, F, 8, 4, 32)));
  SHOW(texture_of(pitched(dev, F, 0, 4, 32)));
  SHOW(texture_of(pitched(dev, F, 8, 0, 32)));
  SHOW(texture_of(pitched(dev, F, 8, 40000, 32)));
  SHOW(texture_of(pitched(dev, F, 8, 70000, 32)));
  SHOW(texture_of(over(0)));
  SHOW(texture_of(over(small), 1));
  SHOW(texture_of(over(small), 1, 1));
  SHOW(texture_of(over(ints), 0, 1));
  SHOW(texture_of(over(ints), 1, 1));
  SHOW(texture_of(over(a), 0, 1));
  SHOW(texture_of(over(a), 1, 1));
  SHOW(texture_of(over(a), 2));
  SHOW(texture_of(over(a), 0, 2));
  SHOW(texture_of(over(a), 0, 0, 7));
  SHOW(texture_of(over(a), 1, 0, 2, 1));
  {
    cudaResourceDesc r = over(a);
    cudaTextureDesc t = {};
    SHOW(cudaGetTextureObjectTextureDesc(&t, tex));
    printf("%d %d %d %d %d\n", t.addressMode[0], t.addressMode[1], t.filterMode, t.readMode,
           t.normalizedCoords);
    SHOW(cudaGetTextureObjectResourceDesc(&r, tex));
    printf("%d\n", r.res.array.array == a);
    SHOW(cudaCreateTextureObject(0, &r, &t, 0));
    SHOW(cudaCreateTextureObject(&tex, 0, &t, 0));
    SHOW(cudaCreateTextureObject(&tex, &r, 0, 0));
    r.resType = (cudaResourceType)9;
    SHOW(cudaCreateTextureObject(&tex, &r, &t, 0));
  }
  texture_of(over(a));
  SHOW(cudaDestroyTextureObject(tex));
  SHOW(cudaDestroyTextureObject(tex));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(surface_of(over(ints)));
  SHOW(surface_of(linear(dev, F, 400)));
  SHOW(surface_of(pitched(dev, F, 8, 4, 32)));
  SHOW(surface_of(over(0)));
  SHOW(surface_of(over(a)));
  SHOW(cudaDestroySurfaceObject(surf));
  SHOW(cudaDestroySurfaceObject(surf));
  SHOW(cudaDestroySurfaceObject(0));
  size_t most;
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&most, &F, 0));
  printf("%zu\n", most);
}

int main() {
  cudaMalloc(&dev, 1 << 20);
  for (int i = 0; i < 4096; i++) host[i] = i + 1.1f;
  array(F, 8, 4, 0, cudaArraySurfaceLoadStore);
  a = made;
  cudaMemcpy2DToArray(a, 0, 0, host, 32, 32, 4, H2D);
  array(F, 8, 4, 3);
  vol = made;
  box(vol, {}, {8, 4, 3}, 32);
  array(F, 8, 0, 0);
  row = made;
  box(row, {}, {8, 1, 1}, 32);
  allocate();
  copy();
  create();
  cudaDeviceReset();
}
