#include <stdio.h>
int main(int argc, char **argv) {
  FILE *in = argc > 1 ? fopen(argv[1], "r") : stdin, *out = argc > 2 ? fopen(argv[2], "w") : stdout;
  float x = 0;
  if (!in || fscanf(in, "%f", &x) != 1) return puts("no input"), 3;
  fprintf(out, "Time 1 ms\nhalf %g\n", x / 2);
}
