// The driver's calls on the first OpenCL platform, which builds the program's own source file.
#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define BOTH inline
#define GLOBAL
#define NOT_INLINED
#define LAUNCH(kernel, grid, block, ...)                                                           \
  do {                                                                                             \
    static cl_kernel made = make_kernel(#kernel);                                                  \
    launch(made, grid, block, __VA_ARGS__);                                                        \
  } while (0)

typedef cl_mem Buffer;

struct dim3 {
  size_t x, y, z;
  dim3(size_t x, size_t y = 1, size_t z = 1) : x(x), y(y), z(z) {}
};

struct OwnTimer {};

inline void check(cl_int error) {
  if (error) fprintf(stderr, "OpenCL error %d\n", error), exit(1);
}

inline struct Runtime {
  cl_context context;
  cl_command_queue queue;
  cl_program program;

  Runtime() {
    cl_platform_id platform;
    cl_device_id device;
    cl_int error;
    const char *source = "#include \"" __BASE_FILE__ "\"\n";
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error), check(error);
    queue = clCreateCommandQueue(context, device, 0, &error), check(error);
    program = clCreateProgramWithSource(context, 1, &source, nullptr, &error), check(error);
    if (clBuildProgram(program, 1, &device, "", nullptr, nullptr)) {
      static char log[1 << 16];
      clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr);
      fprintf(stderr, "the kernels do not build:\n%s\n", log), exit(1);
    }
  }
} runtime;

inline Buffer allocate(size_t bytes) {
  cl_int error;
  Buffer buffer = clCreateBuffer(runtime.context, CL_MEM_READ_WRITE, bytes, nullptr, &error);
  check(error);
  return buffer;
}

inline void release(Buffer buffer) { check(clReleaseMemObject(buffer)); }

inline void upload(Buffer to, const void *from, size_t bytes) {
  check(clEnqueueWriteBuffer(runtime.queue, to, CL_TRUE, 0, bytes, from, 0, nullptr, nullptr));
}

inline void download(void *to, Buffer from, size_t bytes) {
  check(clEnqueueReadBuffer(runtime.queue, from, CL_TRUE, 0, bytes, to, 0, nullptr, nullptr));
}

inline void finish() { check(clFinish(runtime.queue)); }

inline cl_kernel make_kernel(const char *name) {
  cl_int error;
  cl_kernel kernel = clCreateKernel(runtime.program, name, &error);
  check(error);
  return kernel;
}

template <class T> struct Array;

template <class T> void set_argument(cl_kernel kernel, int index, const T &value) {
  check(clSetKernelArg(kernel, index, sizeof value, &value));
}

template <class T> void set_argument(cl_kernel kernel, int index, const Array<T> &array) {
  set_argument(kernel, index, array.buffer);
}

template <class... T> void launch(cl_kernel kernel, dim3 grid, dim3 block, const T &...arguments) {
  int index = 0, dimensions = grid.z * block.z > 1 ? 3 : grid.y * block.y > 1 ? 2 : 1;
  (set_argument(kernel, index++, arguments), ...);
  size_t local[] = {block.x, block.y, block.z};
  size_t global[] = {grid.x * block.x, grid.y * block.y, grid.z * block.z};
  check(clEnqueueNDRangeKernel(runtime.queue, kernel, dimensions, nullptr, global, local, 0,
                               nullptr, nullptr));
}
