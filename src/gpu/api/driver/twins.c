// The driver's functions that two tables define: the twins of the runtime's, and those refused.
#include "gpu/api/driver/entry.h"

static cudaMemLocation location_of(CUmemLocation location) {
  return (cudaMemLocation){(cudaMemLocationType)location.type, location.id};
}

static cudaMemLocation location_of_device(CUdevice device) {
  return (cudaMemLocation){
      device == CU_DEVICE_CPU ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

// A pointer says which card its memory is on, so the context may be left out.
static int device_of(CUcontext context) {
  return handle_find(&runtime.cards.contexts, context) ? (int)context->context->card : 0;
}

#define WARPLAB_TWIN(name, needs, parameters, call)                                                \
  CUresult name parameters {                                                                       \
    DRIVER_CALL(needs);                                                                            \
    return driver_result(call);                                                                    \
  }
#include "warplab/driver/twins.def"

#define IPC "memory shared between processes"
#define PART "this part of the driver API"
#define REFERENCES "texture and surface references in modules"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WARPLAB_REFUSED(name, feature, parameters)                                                 \
  CUresult name parameters {                                                                       \
    DRIVER_CALL(NOTHING);                                                                          \
    return driver_result(fail_unsupported(                                                         \
        "the virtual GPU does not support " feature " (" #name ")", NULL, NULL, (SourceLoc){0}));  \
  }
#include "warplab/driver/refused.def" // NOLINT(readability-non-const-parameter)

ALSO_V2(cuDevicePrimaryCtxSetFlags);
ALSO_V2(cuMemGetInfo);
ALSO_V2(cuMemFree);
ALSO_V2(cuMemAllocHost);
ALSO_V2(cuMemHostRegister);
ALSO_V2(cuMemHostGetDevicePointer);
ALSO_V2(cuMemcpyHtoD);
ALSO_V2(cuMemcpyDtoH);
ALSO_V2(cuMemcpyDtoD);
ALSO_V2(cuMemcpyHtoDAsync);
ALSO_V2(cuMemcpyDtoHAsync);
ALSO_V2(cuMemcpyDtoDAsync);
ALSO_V2(cuStreamDestroy);
ALSO_V2(cuEventDestroy);
ALSO_V2(cuEventElapsedTime);
ALSO_V2(cuStreamBeginCapture);
ALSO_V2(cuIpcOpenMemHandle);
ALSO_V2(cuMemcpyHtoA);
ALSO_V2(cuMemcpyDtoA);
ALSO_V2(cuMemcpyAtoH);
ALSO_V2(cuMemcpyAtoD);
ALSO_V2(cuMemcpyAtoA);
ALSO_V2(cuMemcpyHtoAAsync);
ALSO_V2(cuMemcpyAtoHAsync);
ALSO_V2(cuTexRefSetAddress);
ALSO_V2(cuTexRefGetAddress);
ALSO_V2(cuTexRefSetAddress2D);
ALSO_AS(cuTexRefSetAddress2D, _v3);
ALSO_V2(cuGraphicsResourceGetMappedPointer);
