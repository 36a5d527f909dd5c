// Programs that include this file get all of cuda_bf16.h.
#include "cuda_bf16.h"
