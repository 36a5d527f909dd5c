// What observers learn of a call of a library, such as cuBLAS: the arrays that it uses, and what it
// would cost a card.
#pragma once
#include "gpu/observe/work.h"

// What a line of an array is, which decides how findings speak of it.
typedef enum { ARRAY_VECTOR, ARRAY_BY_COLUMNS, ARRAY_BY_ROWS } ArrayShape;

// Of a triangular or banded matrix, line j holds only the elements from `first + step * j` to
// before `end + step * j`. With a step of 0, all of each line counts.
typedef struct {
  int64_t first, end, step;
} ArrayBand;

typedef enum {
  ARRAY_SOUND,
  ARRAY_NULL,
  ARRAY_ON_HOST, // in its ordinary memory
  ARRAY_FREED,
  ARRAY_STRAY, // it starts outside any allocation
  ARRAY_TOO_LONG,
  ARRAY_MISALIGNED,
  ARRAY_ON_OTHER_CARD,
  ARRAY_BAD_INDEX, // an element breaks its IndexRule
} ArrayFault;

// What the elements of an array of indices must be.
typedef struct {
  int64_t lowest, highest;
  bool ascends;
} IndexRule;

// `count` arrays that start `stride` apart, each of `lines` lines that start `line_stride` apart,
// each of `length` neighbouring elements. Distances are in elements. A vector with gaps has lines
// of one element.
typedef struct {
  const char *name; // of the parameter, as "A"; a literal
  const void *pointer;
  uint32_t element_bytes;
  uint64_t length, lines, line_stride, count, stride;
  ArrayShape shape;
  ArrayBand band;
  bool is_read, is_written;
  bool may_be_pageable; // it is a result for the host
  bool steers;          // it holds pointers or indices, which lead to other memory
  const char *help;     // if it is too long, on the host, or has a bad index; a literal, or NULL

  // The context fills these in.
  ArrayFault fault;
  Region *region; // that it lies in; with a fault, the nearest or NULL
  IndexRule rule; // these three are of ARRAY_BAD_INDEX
  uint64_t bad_element;
  int64_t bad_index;
} LibraryArray;

// The units of a card that do a call's arithmetic. Where a card has no tensor cores for a type, its
// ordinary ones stand in.
typedef enum {
  ARITHMETIC_FLOAT,
  ARITHMETIC_DOUBLE,
  ARITHMETIC_TENSOR_DOUBLE,
  ARITHMETIC_TENSOR_TF32,
  ARITHMETIC_TENSOR_HALF, // and bfloat16
  ARITHMETIC_TENSOR_BYTE,
} LibraryArithmetic;

// A zeroed one is a single kernel that streams through the call's arrays once.
typedef struct {
  double flops; // a multiply-add counts as two
  LibraryArithmetic arithmetic;
  double efficiency;   // the share of the peak that the vendor's code reaches; 0 stands for 1
  double extra_passes; // over its arrays
  double extra_kernels;
} LibraryCost;

typedef struct LibraryWork {
  VEC(LibraryArray) arrays;
  LibraryCost cost;
} LibraryWork;

// From its first byte to its last, or UINT64_MAX if that overflows. It is not empty.
uint64_t array_span_bytes(const LibraryArray *array);
WorkRange array_range(const LibraryArray *array);

// Calls `visit` with each run of bytes that a sound array uses, as offsets in its region, until
// that returns false.
typedef bool ArrayVisitor(const LibraryArray *array, ByteRange bytes, void *context);
void array_visit(const LibraryArray *array, ArrayVisitor *visit, void *context);
// The first run of its bytes that has no value; empty if there is none, or it cannot be located.
ByteRange array_first_unwritten(const LibraryArray *array);
