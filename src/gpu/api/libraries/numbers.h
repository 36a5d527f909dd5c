// The types of element that the libraries compute with, and conversions between them.
#pragma once
#include <library_types.h>
#include <stdbool.h>
#include <stdint.h>

typedef double _Complex AnyNumber;

typedef struct {
  const char *name; // as "CUDA_R_32F"
  uint32_t bytes;   // 0 for a type that the libraries lack
  char letter;      // by which the BLAS knows it, or 0
  bool is_complex;
  cudaDataType real; // of its parts
} NumberType;

NumberType number_type(cudaDataType type);
AnyNumber number_get(const void *from, cudaDataType type);
void number_put(void *to, cudaDataType type, AnyNumber value);

// One of the two types has a letter. Both are real, or else they are the same.
void numbers_convert(void *to, cudaDataType to_type, const void *from, cudaDataType from_type,
                     uint64_t count);
// Keeps only the 10 bits of each fraction that tensor cores take.
void numbers_round_to_tf32(float *to, const float *from, uint64_t count);

// X(type, C's type, what conjugates one) for the four that the BLAS has. It needs <complex.h>.
#define BLAS_TYPES(X)                                                                              \
  X(CUDA_R_32F, float, )                                                                           \
  X(CUDA_R_64F, double, )                                                                          \
  X(CUDA_C_32F, float _Complex, conjf)                                                             \
  X(CUDA_C_64F, double _Complex, conj)
