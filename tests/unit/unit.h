// cmocka, with the headers that it needs before it. A test runs in the repository's root, and
// TESTS_FOLDER is the absolute path of tests/.
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Opens a test function that uses no fixture.
#define TEST(name) static void name(void **state __attribute__((unused)))
