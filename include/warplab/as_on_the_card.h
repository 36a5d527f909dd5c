// Undoes as_on_ampere.h.
#pragma GCC system_header

#pragma pop_macro("_NV_TARGET_BOOL___NV_PROVIDES_SM_80")
#pragma pop_macro("__CUDA_ARCH__")
