#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "channel/dialect/dialect.h"

static void expect_hip(const char *cuda, const char *hip) {
  Text out = {0};
  dialect_to_hip(&out, cuda);
  assert_string_equal(text_string(&out), hip);
  text_free(&out);
}

static void names_are_replaced(void **state) {
  (void)state;
  expect_hip("#include <cuda_runtime.h>", "#include <hip/hip_runtime.h>");
  expect_hip("cudaMemcpy(a, b, n, cudaMemcpyHostToDevice);",
             "hipMemcpy(a, b, n, hipMemcpyHostToDevice);");
  expect_hip("cudaDeviceProp cudaMallocHost cudaFreeHost cudaErrorMemoryAllocation",
             "hipDeviceProp_t hipHostMalloc hipHostFree hipErrorOutOfMemory");
}

static void other_words_are_kept(void **state) {
  (void)state;
  expect_hip("my_cudaMalloc cudaMallocs cuda caf\xc3\xa9",
             "my_cudaMalloc cudaMallocs cuda caf\xc3\xa9");
  expect_hip("", "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(names_are_replaced),
      cmocka_unit_test(other_words_are_kept),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
