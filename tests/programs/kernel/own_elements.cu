// The race detector ignores an array in which each thread keeps to its own element. These kernels
// come close to that, and each marked line races all the same.
#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void alone(int2 *pairs) {
  pairs[I].x = I;
  pairs[I].y += pairs[I].x;
}

__global__ void in_rows_of_a_block(int *a) { a[I] += 1; } // BUG: race

__global__ void in_rows_of_the_grid(int *a) { a[I] += 1; } // BUG: race

__global__ void in_layers_of_a_block(int *a) { a[I] += 1; } // BUG: race

__global__ void through_two_pointers(int *a, const int *b) { a[I] = b[I] + 1; } // BUG: race

__global__ void with_the_neighbour(int *a) { a[I] = (a + 1)[I] + 1; } // BUG: race

__global__ void with_the_first(int *a) { a[I] = a[0] + 1; } // BUG: race

__global__ void as_two_types(int *a) { a[I] = ((short *)a)[I] + 1; } // BUG: race

__global__ void through_a_loaded_pointer(int *a, int **b) { a[I] = (*b)[I] + 1; } // BUG: race

__global__ void without_the_block(int *a) {
  a[blockIdx.y * blockDim.x + threadIdx.x]++; // BUG: race
}

__global__ void by_the_grids_size(int *a) {
  a[blockIdx.x * gridDim.x + threadIdx.x]++; // BUG: race
}

int main() {
  int *a, **pointer;
  cudaMalloc(&a, 1024 * sizeof *a);
  cudaMalloc(&pointer, sizeof *pointer);
  cudaMemset(a, 0, 1024 * sizeof *a);
  int *second = a + 1;
  cudaMemcpy(pointer, &second, sizeof second, cudaMemcpyHostToDevice);
  alone<<<2, 64>>>((int2 *)a);
  in_rows_of_a_block<<<2, dim3(32, 2)>>>(a);
  in_rows_of_the_grid<<<dim3(2, 2), 64>>>(a);
  in_layers_of_a_block<<<2, dim3(32, 1, 2)>>>(a);
  through_two_pointers<<<2, 64>>>(a, second);
  with_the_neighbour<<<2, 64>>>(a);
  with_the_first<<<2, 64>>>(a);
  as_two_types<<<2, 64>>>(a);
  through_a_loaded_pointer<<<2, 64>>>(a, pointer);
  without_the_block<<<2, 64>>>(a);
  by_the_grids_size<<<2, 64>>>(a);
  cudaDeviceSynchronize();
  cudaFree(a);
  cudaFree(pointer);
}
