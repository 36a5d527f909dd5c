// What cudaGetDeviceProperties fills in.
#pragma once
#include <stddef.h>

// Marks what CUDA 13 no longer has. It works here, with a warning that names today's form.
#define WARPLAB_REMOVED(today) __attribute__((deprecated("CUDA 13 removed this; use " today)))

#ifndef CU_UUID_HAS_BEEN_DEFINED // cuda.h has it too
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
#endif
typedef struct CUuuid_st cudaUUID_t;

// Copying the whole struct is no use of its removed members.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
typedef struct cudaDeviceProp {
  // Identity
  char name[256];
  cudaUUID_t uuid;
  char luid[8];
  unsigned luidDeviceNodeMask;
  int major, minor;
  int pciBusID, pciDeviceID, pciDomainID;
  unsigned gpuPciDeviceID, gpuPciSubsystemID;
  int integrated, isMultiGpuBoard, multiGpuBoardGroupID, tccDriver, mpsEnabled;
  int deviceNumaConfig, deviceNumaId, hostNumaId;

  // Limits of a launch, a block and a multiprocessor
  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], regsPerBlock;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
  int multiProcessorCount, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int regsPerMultiprocessor;
  size_t sharedMemPerMultiprocessor;

  // Memory
  size_t totalGlobalMem, totalConstMem, memPitch;
  int memoryBusWidth, ECCEnabled, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
  int globalL1CacheSupported, localL1CacheSupported;
  int unifiedAddressing, canMapHostMemory, managedMemory, concurrentManagedAccess;
  int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost;
  int hostNativeAtomicSupported, canUseHostPointerForRegisteredMem;
  int hostRegisterSupported, hostRegisterReadOnlySupported, memoryPoolsSupported;
  unsigned memoryPoolSupportedHandleTypes;

  // Other abilities
  int concurrentKernels, asyncEngineCount, streamPrioritiesSupported, computePreemptionSupported;
  int cooperativeLaunch, clusterLaunch, unifiedFunctionPointers;
  int ipcEventSupported, hostNumaMultinodeIpcSupported, timelineSemaphoreInteropSupported;
  int gpuDirectRDMASupported, gpuDirectRDMAWritesOrdering;
  unsigned gpuDirectRDMAFlushWritesOptions;
  int sparseCudaArraySupported, deferredMappingCudaArraySupported;

  // Textures and surfaces
  size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
  int maxTexture1D, maxTexture1DMipmap, maxTexture1DLayered[2];
  int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2];
  int maxTexture2DLayered[3], maxTexture3D[3], maxTexture3DAlt[3];
  int maxTextureCubemap, maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface1DLayered[2], maxSurface2D[2], maxSurface2DLayered[3];
  int maxSurface3D[3], maxSurfaceCubemap, maxSurfaceCubemapLayered[2];

#define WARPLAB_NOW_ATTRIBUTE(name) WARPLAB_REMOVED("cudaDeviceGetAttribute with " #name)
  int clockRate WARPLAB_NOW_ATTRIBUTE(cudaDevAttrClockRate);
  int memoryClockRate WARPLAB_NOW_ATTRIBUTE(cudaDevAttrMemoryClockRate);
  int computeMode WARPLAB_NOW_ATTRIBUTE(cudaDevAttrComputeMode);
  int kernelExecTimeoutEnabled WARPLAB_NOW_ATTRIBUTE(cudaDevAttrKernelExecTimeout);
  int maxTexture1DLinear WARPLAB_NOW_ATTRIBUTE(cudaDevAttrMaxTexture1DLinearWidth);
  int singleToDoublePrecisionPerfRatio
      WARPLAB_NOW_ATTRIBUTE(cudaDevAttrSingleToDoublePrecisionPerfRatio);
#undef WARPLAB_NOW_ATTRIBUTE
  int deviceOverlap WARPLAB_REMOVED("asyncEngineCount");
  int cooperativeMultiDeviceLaunch WARPLAB_REMOVED("cooperativeLaunch");
} cudaDeviceProp;
#pragma GCC diagnostic pop
