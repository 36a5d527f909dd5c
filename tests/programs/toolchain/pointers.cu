// Device pointers that are initialized to places inside other device variables.
#include <cstdio>

struct Record {
  int tag, values[2];
};

__device__ int table[4] = {10, 20, 30, 40};
__constant__ float weights[2] = {1.5F, 2.5F};
__device__ Record record = {5, {6, 7}};

__device__ int *head = table, *tail = &table[2];
__device__ char *bytes = (char *)table + sizeof(int);
__constant__ const float *weight = weights + 1;
__device__ int *member = &record.values[1];
__device__ int **indirect = &tail;

__global__ void show() {
  static int *last = &table[3];
  printf("%d %d %d %g %d %d %d @tail\n", *head, *tail, *bytes, *weight, *member, **indirect,
         *last--);
}

int main() {
  show<<<1, 1>>>();
  cudaDeviceSynchronize();
}
