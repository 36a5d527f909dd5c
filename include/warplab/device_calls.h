// What a kernel can ask of the device's runtime. Both device_runtime.h and libwarplab read this.
#pragma once

// A call has one of these and up to four arguments. Its result holds an error code and a value.
enum __warplab_device_request {
  __WARPLAB_CONFIGURE,    // address of a __warplab_configuration
  __WARPLAB_LAUNCH,       // kernel, address of its parameters, each aligned as its type
  __WARPLAB_TRANSFER,     // address of a __warplab_transfer, stream
  __WARPLAB_NEW_STREAM,   // flags
  __WARPLAB_NEW_EVENT,    // flags
  __WARPLAB_RECORD,       // event, stream
  __WARPLAB_AWAIT,        // event, stream
  __WARPLAB_ISSUED,       // gives a count for the next
  __WARPLAB_HAS_FINISHED, // that count
  __WARPLAB_LAST_ERROR,   // whether to clear it
  __WARPLAB_FAIL,         // error
  __WARPLAB_GET_DEVICE,
  __WARPLAB_GET_DEVICE_COUNT,
  __WARPLAB_GET_ATTRIBUTE, // attribute, device
  __WARPLAB_GET_LIMIT,     // limit
  __WARPLAB_GET_OF_KERNEL, // kernel, the offset of four bytes of its cudaFuncAttributes
  __WARPLAB_GET_OCCUPANCY, // kernel, threads, bytes of dynamic shared memory
  __WARPLAB_SET_CONDITION, // handle, value
};

enum { __WARPLAB_VALUE_BITS = 48 };

struct __warplab_configuration {
  unsigned __grid[3], __block[3];
  unsigned long long __shared_bytes, __stream;
};

// A copy of so many rows of bytes; or a fill with `__value`, if `__kind` is negative.
struct __warplab_transfer {
  unsigned long long __to, __to_pitch, __from, __from_pitch, __width, __rows;
  int __kind, __value;
};
