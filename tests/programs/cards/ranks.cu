// Two ranks, each with a card, pass device memory to MPI. The argument chooses a mistake.
#include <mpi.h>

#include <cassert>
#include <cstdio>
#include <cstring>
#include <initializer_list>

constexpr int N = 8;

__global__ void fill(int *x, int first) { x[threadIdx.x] = first + threadIdx.x; }
__global__ void sum(const int *x, int *total) { atomicAdd(total, x[threadIdx.x]); }

static int sum_of(const int *x, int count) {
  int *total, result;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  sum<<<1, count>>>(x, total);
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(total);
  return result;
}

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  auto is = [&](const char *name) { return !strcmp(arguments[1], name); };
  int rank, *own, *theirs, *all;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  assert(cudaSetDevice(rank) == cudaSuccess);
  int other = 1 - rank, own_sum = 28 + 800 * rank, their_sum = 28 + 800 * other;
  cudaMalloc(&own, N * sizeof(int));
  cudaMalloc(&theirs, N * sizeof(int));
  cudaMalloc(&all, 2 * N * sizeof(int));
  fill<<<1, N>>>(own, 100 * rank);
  if (!is("early")) cudaDeviceSynchronize();

  MPI_Request requests[2];
  if (is("persistent")) MPI_Send_init(own, N, MPI_INT, other, 0, MPI_COMM_WORLD, requests);
  MPI_Irecv(theirs, N, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(own, N, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[1]); // sends
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  assert(sum_of(theirs, N) == their_sum);

  MPI_Gather(own, N, MPI_INT, rank ? own : all, N, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(all, 2 * N, MPI_INT, 0, MPI_COMM_WORLD);
  assert(sum_of(all, 2 * N) == own_sum + their_sum);

  MPI_Datatype evens;
  MPI_Type_vector(N / 2, 1, 2, MPI_INT, &evens);
  MPI_Type_commit(&evens);
  MPI_Sendrecv(theirs, 1, evens, other, 0, theirs + 1, 1, evens, other, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  assert(sum_of(theirs, N) == 24 + 400);

  MPI_Allreduce(MPI_IN_PLACE, own, N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("%d\n", sum_of(own, N));
  for (int *each : {own, theirs, all}) cudaFree(each);
  MPI_Finalize();
}
