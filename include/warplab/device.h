// Everything that device code can use without an include: the built-in variables, the intrinsics,
// and the parts of the C and C++ libraries that nvcc makes visible.
#pragma once

// The user's warning flags are not meant for these files. Clang also requires it of a file that
// overloads the standard library's constexpr functions.
#pragma clang system_header

#include "atomics.h"
#include "barriers.h"
#include "builtin_variables.h"
#include "complex_arithmetic.h"
#include "conversions.h"
#include "device_libc.h"
#include "device_math.h"
#include "float_intrinsics.h"
#include "integer_intrinsics.h"
#include "memory_intrinsics.h"
#include "packed_intrinsics.h"
#include "repairs.h"
#include "std_math.h"
#include "warp.h"
#ifndef __WARPLAB_WAVEFRONTS
#include "old_warp.h"
#endif

// The standard headers must follow the device's overloads of their functions.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Clang's wrapper of <new> defines the device's new and delete, over malloc and free.
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#include "math_overloads.h"
#ifdef __WARPLAB_WAVEFRONTS
#include "wavefront_builtins.h"
#endif
