// hipRAND and textures under HIP's names. The first uniform number of seed 1234 is from an H100.
#include <hip/hip_runtime.h>
#include <hiprand/hiprand.h>
#include <hiprand/hiprand_kernel.h>
#include <stdio.h>

__global__ void compare(hipTextureObject_t numbers) {
  hiprandState state;
  hiprand_init(1234, 0, 0, &state);
  printf("%.6f %.6f\n", hiprand_uniform(&state), tex1D<float>(numbers, 0));
}

int main() {
  float *numbers;
  hipMalloc(&numbers, 4 * sizeof(float));
  hiprandGenerator_t generator;
  hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_DEFAULT);
  hiprandSetPseudoRandomGeneratorSeed(generator, 1234);
  if (hiprandGenerateUniform(generator, numbers, 4) != HIPRAND_STATUS_SUCCESS) return 1;

  hipChannelFormatDesc texel = hipCreateChannelDesc<float>();
  hipResourceDesc resource = {hipResourceTypeArray};
  hipMallocArray(&resource.res.array.array, &texel, 4);
  hipMemcpyToArray(resource.res.array.array, 0, 0, numbers, 16, hipMemcpyDeviceToDevice);
  hipTextureDesc how = {};
  how.addressMode[0] = hipAddressModeClamp;
  hipTextureObject_t texture;
  hipCreateTextureObject(&texture, &resource, &how, NULL);
  compare<<<1, 1>>>(texture);

  hipDeviceSynchronize();
  hipDestroyTextureObject(texture);
  hipFreeArray(resource.res.array.array);
  hiprandDestroyGenerator(generator);
  return hipFree(numbers);
}
