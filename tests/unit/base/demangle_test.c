#include "unit.h"

#include "base/alloc.h"
#include "base/demangle.h"

TEST(functions_lose_their_return_type_and_parameters) {
  static const char *const cases[][2] = {
      {"_Z5saxpyifPfS_", "saxpy"},
      {"_Z4scanILi4EEvPf", "scan<4>"},
      {"_Z3addIjLb1EEvPT_", "add<unsigned int, true>"},
      {"_ZN2ns5inner1kEPFviE", "ns::inner::k"},
      {"_ZN12_GLOBAL__N_14fillEPi", "fill"},
      {"_ZL4fillPi", "fill"},
      {"_Z5applyIZ4mainEUliE_EvT_", "apply<main::{lambda(int)#1}>"},
      {"_Z3getIiEPKcT_", "get<int>"},
      {"_ZNK3VecclEi", "Vec::operator()"},
      {"_Zlt3VecS_", "operator<"},
      {"f", "f"},
      {"_Znot mangled", "_Znot mangled"},
      {"", ""},
  };
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(demangle_function(&arena, cases[i][0]), cases[i][1]);
  arena_free(&arena);
}

TEST(variables_lose_the_function_that_holds_them) {
  static const char *const cases[][2] = {
      {"_ZZ6matmulPfE4tile", "tile"},      {"_ZZ4scanILi4EEvPfE4sums", "sums"},
      {"_ZZ6matmulPfE4tile_0", "tile"},    {"_ZZ6matmulPfE4tile_$_1", "tile"},
      {"_ZL7weights", "weights"},          {"_ZN2ns5tableE", "ns::table"},
      {"_ZN12_GLOBAL__N_14seenE", "seen"}, {"i", "i"},
  };
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(demangle_variable(&arena, cases[i][0]), cases[i][1]);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(functions_lose_their_return_type_and_parameters),
      cmocka_unit_test(variables_lose_the_function_that_holds_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
