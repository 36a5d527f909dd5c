// Real faults, of each kind of access that compilers and the C library make.
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "gpu/observe/check/host/processor.h"
#include "unit.h"

enum { BYTES = 1 << 16 };

typedef float Vector __attribute__((vector_size(16)));

static sigjmp_buf recovery;
static volatile bool wrote;

static void on_fault(int number, siginfo_t *info, void *context) {
  wrote = was_write(context, info->si_addr);
  siglongjmp(recovery, number);
}

#define ASSERT_FAULTS(is_write, access)                                                            \
  do {                                                                                             \
    if (!sigsetjmp(recovery, true)) {                                                              \
      access;                                                                                      \
      fail_msg("no fault: " #access);                                                              \
    }                                                                                              \
    if (wrote != (is_write)) fail_msg("mistaken: " #access);                                       \
  } while (0)

#define ASSERT_BOTH_WAYS(Type)                                                                     \
  ASSERT_FAULTS(false, volatile Type copy = *(volatile Type *)closed; (void)copy);                 \
  ASSERT_FAULTS(true, *(volatile Type *)closed = (Type){0})

static void *closed;

static int close_pages(void **state) {
  (void)state;
  closed = mmap(NULL, BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return closed == MAP_FAILED;
}

// cmocka sets a handler of its own before each test.
static void catch_faults(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
}

TEST(plain_accesses) {
  catch_faults();
  ASSERT_BOTH_WAYS(int8_t);
  ASSERT_BOTH_WAYS(uint64_t);
  ASSERT_BOTH_WAYS(__int128);
  ASSERT_BOTH_WAYS(float);
  ASSERT_BOTH_WAYS(Vector);
}

TEST(atomics_and_the_library) {
  static char open[BYTES];
  void *(*volatile copy)(void *, const void *, size_t) = memcpy;
  void *(*volatile fill)(void *, int, size_t) = memset;
  catch_faults();
  ASSERT_FAULTS(false, __atomic_load_n((volatile int *)closed, __ATOMIC_ACQUIRE));
  ASSERT_FAULTS(true, __atomic_store_n((int *)closed, 1, __ATOMIC_RELEASE));
  ASSERT_FAULTS(false, copy(open, closed, BYTES));
  ASSERT_FAULTS(true, copy(closed, open, BYTES));
  ASSERT_FAULTS(false, ((void (*)(void))closed)());
  mprotect(closed, BYTES, PROT_READ); // an atomic may be a load and then a store
  ASSERT_FAULTS(true, __atomic_fetch_add((int *)closed, 1, __ATOMIC_SEQ_CST));
  ASSERT_FAULTS(true, (void)__sync_val_compare_and_swap((int *)closed, 0, 1));
  mprotect(closed, BYTES / 2, PROT_READ | PROT_WRITE);
  ASSERT_FAULTS(true, fill(closed, 0, BYTES));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(plain_accesses),
                                     cmocka_unit_test(atomics_and_the_library)};
  return cmocka_run_group_tests(tests, close_pages, NULL);
}
