// One device as a program uses it: its code, its default stream, its
// limits, and whether a kernel has failed on it.
#pragma once
#include "gpu/context/platform.h"

typedef struct {
  uint64_t heap_bytes, stack_bytes, printf_bytes;
} DeviceLimits;

typedef struct {
  Platform *platform;
  const Device *device;
  unsigned card;
  unsigned number; // among the platform's
  DeviceLimits limits;
  // How a kernel failed, which stops all later work; and whether the host has waited since.
  LaunchStatus fault;
  bool host_knows_fault;

  Image *image; // code.c; NULL until it is needed
  VEC(struct CodeFile *) files;
  VEC(uint8_t) parameters;  // launch.c
  struct Stream *legacy;    // stream.c; NULL until it is needed
  VEC(StreamId) stream_ids; // of all that it has had, the legacy stream first
  uint64_t legacy_steps;
  VEC(struct Stream *) ahead_of_legacy; // the blocking streams that took a step since it last did
} Context;

Context *context_create(Platform *platform, unsigned card);
DeviceLimits context_default_limits(const Context *context);
