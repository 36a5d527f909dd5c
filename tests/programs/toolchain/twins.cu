// Identical failing calls that an optimizer would merge, or make into jumps.
__global__ void nothing() {}

__attribute__((noinline)) void release(bool first, void *pointer) {
  if (first)
    cudaFree(pointer); // HERE
  else
    cudaFree(pointer); // HERE
}

__attribute__((noinline)) void launch(bool first) {
  if (first)
    nothing<<<1, 2048>>>(); // HERE
  else
    nothing<<<1, 2048>>>(); // HERE
}

int main(int count, char **) {
  static int host;
  release(count == 1, &host);
  release(count != 1, &host);
  launch(count == 1);
  launch(count != 1);
}
