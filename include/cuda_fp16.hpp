// Programs that include this file get all of cuda_fp16.h.
#include "cuda_fp16.h"
