// The dot product of dot_product, ready-made. device_dot.cu has the kernel.
#pragma once

// Device pointers: a and b have n floats, and result has one. It does not wait for the kernel.
void device_dot(const float *a, const float *b, int n, float *result);
