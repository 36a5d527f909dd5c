// Host memory that kernels can reach. With checks on it is mapped twice, so that the program's view
// can be protected while the virtual GPU works through its own.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint8_t *address, *view; // the same if there is one mapping only
  size_t bytes;
} Mapping;

// Zeroed. False if the host cannot provide it.
bool mapping_create(Mapping *mapping, size_t bytes);
void mapping_destroy(Mapping mapping);
// A second view of whole pages of the program's data, or `address` if there can be none.
uint8_t *mapping_add_view(void *address, size_t bytes);
