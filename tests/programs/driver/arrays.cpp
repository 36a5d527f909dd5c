// The driver's arrays, and textures and surfaces over them.
#include <nvrtc.h>

#include <vector>

#include "show.h"

static const char SOURCE[] = R"(
extern "C" __global__ void look(cudaTextureObject_t bytes, cudaTextureObject_t words,
                                cudaSurfaceObject_t surface, int *out) {
  out[0] = tex2D<float2>(bytes, 0.9f, 0.9f).y * 255 + 0.5f;
  out[1] = tex1Dfetch<int>(words, 3);
  surf2Dwrite(make_uchar2(8, 9), surface, 2, 0);
})";

static CUfunction compile() {
  nvrtcProgram program;
  size_t bytes;
  nvrtcCreateProgram(&program, SOURCE, nullptr, 0, nullptr, nullptr);
  VALUE(nvrtcCompileProgram(program, 0, nullptr));
  nvrtcGetPTXSize(program, &bytes);
  std::vector<char> ptx(bytes);
  nvrtcGetPTX(program, ptx.data());
  CUmodule module;
  CUfunction function;
  MUST(cuModuleLoadData(&module, ptx.data()));
  MUST(cuModuleGetFunction(&function, module, "look"));
  return function;
}

int main() {
  start();
  CUarray array;
  CUDA_ARRAY3D_DESCRIPTOR box = {4, 2, 0, CU_AD_FORMAT_UNSIGNED_INT8, 3, CUDA_ARRAY3D_SURFACE_LDST};
  SHOW(cuArray3DCreate(&array, &box));
  box.NumChannels = 2;
  SHOW(cuArray3DCreate(&array, &box));
  CUDA_ARRAY_DESCRIPTOR flat;
  SHOW(cuArrayGetDescriptor(&flat, array));
  printf("%zu %zu %d %u\n", flat.Width, flat.Height, (int)flat.Format, flat.NumChannels);
  unsigned char host[2][8] = {{0, 1, 2, 3, 4, 5, 6, 7}, {10, 11, 12, 13, 14, 15, 16, 17}};
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = host, copy.srcPitch = 8;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = array;
  copy.WidthInBytes = 8, copy.Height = 2;
  SHOW(cuMemcpy2D(&copy));
  copy.dstXInBytes = 2;
  SHOW(cuMemcpy2D(&copy));

  CUtexObject bytes, words;
  CUsurfObject surface;
  CUdeviceptr linear, out;
  MUST(cuMemAlloc(&linear, 64));
  MUST(cuMemAlloc(&out, 8));
  MUST(cuMemsetD32(linear, 77, 16));
  CUDA_RESOURCE_DESC resource = {};
  CUDA_TEXTURE_DESC sampling = {};
  resource.res.array.hArray = array;
  sampling.flags = CU_TRSF_NORMALIZED_COORDINATES;
  SHOW(cuTexObjectCreate(&bytes, &resource, &sampling, nullptr));
  SHOW(cuSurfObjectCreate(&surface, &resource));
  resource.resType = CU_RESOURCE_TYPE_LINEAR;
  resource.res.linear = {linear, CU_AD_FORMAT_SIGNED_INT32, 1, 64};
  sampling.flags = 0;
  SHOW(cuTexObjectCreate(&words, &resource, &sampling, nullptr));
  void *arguments[] = {&bytes, &words, &surface, &out};
  MUST(cuLaunchKernel(compile(), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  printf("%d %d\n", int_at(out), int_at(out + 4));
  SHOW(cuMemcpyAtoH(host, array, 2, 4));
  printf("%d %d %d\n", host[0][0], host[0][1], host[0][2]);
  SHOW(cuTexObjectDestroy(bytes));
  SHOW(cuSurfObjectDestroy(surface));
  SHOW(cuArrayDestroy(array));
  MUST(cuMemFree(linear));
  MUST(cuMemFree(out));
}
