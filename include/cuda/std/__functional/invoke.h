// CCCL has a type here with the name of one of HIP's votes, which is a macro.
#pragma GCC system_header

#pragma push_macro("__any")
#undef __any
#include_next <cuda/std/__functional/invoke.h>
#pragma pop_macro("__any")
