// Everything that a running program tells the command. docs/reports.md says what the command makes
// of it. Times are estimates, in milliseconds.
#pragma once
#include "channel/counters.h"
#include "channel/finding.h"
#include "device/device.h"
#include "device/occupancy.h"
#include "device/parts.h"

// Of each process; a report lists no more launches of all its processes together.
enum { LISTED_LAUNCHES = 1000, LISTED_WORK = 2000 };

typedef struct {
  uint32_t blocks_per_sm, warps_per_sm;
  double fraction;
  bool limited_by[LIMIT_COUNT];
  // Of a launch only: the estimated registers, and its blocks over those that the card holds.
  uint32_t registers;
  double waves;
} OccupancyRecord;

OccupancyRecord occupancy_record(const Occupancy *occupancy);

typedef struct {
  const char *kernel; // demangled, without parameters
  uint32_t grid[3], block[3];
  uint64_t shared_bytes;
  uint64_t stream; // a small number; 0 for the default stream
  uint32_t card;
  double estimated_ms; // 0 if no estimate was made
  bool is_replayed;    // from an equal launch, without running
  bool is_profiled;    // or else the rest is zero
  Counters counters;
  Bound bound;
  OccupancyRecord occupancy;
} LaunchRecord;

typedef enum { REQUEST_GLOBAL, REQUEST_SHARED } RequestSpace;
typedef enum { REQUEST_LOAD, REQUEST_STORE, REQUEST_ATOMIC, REQUEST_ACCESS_COUNT } RequestAccess;
extern const char *const request_access_names[REQUEST_ACCESS_COUNT];

enum { REQUEST_MOST_LANES = 64 };

// One warp's access, kept as an example of those at its column.
typedef struct {
  RequestSpace space;
  RequestAccess access;
  uint32_t column;
  const char *name; // of the variable, or of the call that allocated the memory
  uint32_t bytes;   // per lane
  uint32_t block[3], warp;
  uint32_t lane_count;
  uint64_t active_lanes; // bit i stands for lane i
  uint64_t offsets[REQUEST_MOST_LANES];
  uint32_t cost, ideal; // sectors, or passes through the banks
  bool is_tile;         // the tensor cores choose which lane takes which bytes
} SampledRequest;

typedef struct {
  SourceLoc where; // with no column
  Counters counters;
  Parts causes_ms;
  LIST(SampledRequest) requests;
} LineProfile;

// A kernel over all its launches.
typedef struct {
  SourceLoc where;
  uint64_t launches;
  Counters counters;
  Parts bounds_ms, causes_ms;
  // Of the slowest launch:
  double slowest_ms;
  uint32_t grid[3], block[3];
  OccupancyRecord occupancy;
} KernelProfile;

typedef struct {
  const char *name;
  KernelProfile totals;
  LIST(LineProfile) lines;
} KernelRecord;

typedef enum {
  TRANSFER_HOST_TO_HOST,
  TRANSFER_HOST_TO_DEVICE,
  TRANSFER_DEVICE_TO_HOST,
  TRANSFER_DEVICE_TO_DEVICE,
  TRANSFER_FILL,
  TRANSFER_KIND_COUNT
} TransferKind;
extern const char *const transfer_names[TRANSFER_KIND_COUNT]; // as "host to device"

// Copies or fills of one kind.
typedef struct {
  TransferKind kind;
  bool is_pageable; // the host's memory is
  uint64_t bytes, count;
  double estimated_ms;
} Transfers;

typedef LIST(Transfers) TransferList;
// Adds `more` to the element of its kind, or as a new one.
void transfers_add(Arena *arena, TransferList *list, Transfers more);

// A piece of work on the timeline.
typedef struct {
  const char *kernel; // or NULL for a transfer
  Transfers transfer;
  uint64_t stream;
  uint32_t card;
  uint32_t process; // the command fills it in
  double start_ms, end_ms;
} WorkRecord;

typedef struct {
  const Device *device;
  uint64_t work_count;
  TransferList transfers;
} ProcessProfile;

// A stand-in for a compiler refused a build.
typedef struct {
  const char *message;
  bool is_shown; // it was printed where the user sees it
} BuildRefusal;

// The harness of a lab numbers these in the same way.
typedef enum { TRACED_CALL, TRACED_COPY, TRACED_LAUNCH } TracedKind;

typedef struct {
  uint64_t address, pitch;
} TracedEnd;

// A call of the API, for a lab that requires a means. What does not apply to it is zero.
typedef struct {
  const char *mark; // the label under which it was made
  TracedKind kind;
  const char *name; // CUDA's, or the kernel's
  uint64_t stream, bytes;
  uint32_t event; // from 1, the one that is recorded or waited for
  // Of a copy:
  TransferKind direction;
  bool is_pinned;
  TracedEnd from, to;
  // Of a launch:
  uint32_t grid[3], block[3];
  Counters counters;
} TracedCall;

// Why a lab's work was not spread over threads. Both are NULL if it was, or is too little to tell.
typedef struct {
  const char *reason, *help;
  bool has_stores; // some kernel has changed global memory
} SpreadFault;

typedef enum {
  // These four have a count, which their process keeps up to date in the journal.
  RECORD_FINDING,
  RECORD_OMITTED, // findings of one severity that a flood lost
  RECORD_LIBRARY_CALLS,
  RECORD_KERNEL_LAUNCHES,
  // Of these three, a process sends ever newer versions, and the last one holds.
  RECORD_KERNEL_PROFILE,
  RECORD_PROCESS_PROFILE,
  RECORD_SPREAD,
  RECORD_LAUNCH,
  RECORD_WORK,
  RECORD_ESTIMATES_SHOWN, // the program read a modelled time
  RECORD_DEVICE,          // the program runs on the device that it was built for
  RECORD_BUILD_REFUSAL,
  RECORD_TRACED_CALL,
} RecordType;

typedef struct {
  RecordType type;
  uint64_t count, picoseconds; // as read from a journal
  union {
    Finding finding;
    Severity omitted;
    const char *launched_kernel; // or the library's function
    KernelRecord kernel;
    ProcessProfile process;
    LaunchRecord launch;
    WorkRecord work;
    const Device *device;
    BuildRefusal refusal;
    TracedCall call;
    SpreadFault spread;
  };
} Record;
