// The program's segmentation faults come in. One on a protected page is checked for a race, and the
// access is let through; one on device memory is explained; the rest go where they would have gone.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "gpu/observe/check/host/host_access.h"
#include "gpu/observe/check/host/processor.h"

enum { MAX_STEP_PAGES = 4, WIDEST_STORE = 64 };

// The pages that are open for one instruction of this thread. A fault names only the first byte of
// an access, so the rest of a store is found by what it changed.
static _Thread_local struct {
  uint64_t pages[MAX_STEP_PAGES];
  unsigned page_count;
  const uint8_t *stored;
  size_t watched_bytes;
  uint8_t before[WIDEST_STORE];
  uint64_t work_edges;
} fault_step;

// A process has one set of handlers, and they serve the checks that installed them.
static struct {
  HostChecks *checks;
  struct sigaction earlier_fault, earlier_trap;
  bool intercepts_io;
  _Atomic uint64_t work_edges; // starts and ends of work, so odd while some runs
} fault_handlers;

HostChecks *host_checks_of_process(void) { return fault_handlers.checks; }

static void begin_step(ucontext_t *context, const HostAccess *access, uint64_t page) {
  fault_step.pages[fault_step.page_count++] = page;
  set_stepping(context, true);
  if (!access->is_write) return;
  uint64_t rest = page + host_page_bytes() - access->address;
  fault_step.stored = (const uint8_t *)(uintptr_t)access->address;
  fault_step.watched_bytes = rest < WIDEST_STORE ? rest : WIDEST_STORE;
  fault_step.work_edges = fault_handlers.work_edges;
  memcpy(fault_step.before, fault_step.stored, fault_step.watched_bytes);
}

// Another thread may have protected the page again meanwhile, or run work that wrote to it.
static void check_rest_of_store(HostChecks *checks, const char *next) {
  uint8_t after[WIDEST_STORE];
  if (!protection_set(&checks->protection, (uintptr_t)fault_step.stored & -host_page_bytes(), OPEN))
    return;
  memcpy(after, fault_step.stored, fault_step.watched_bytes);
  if (fault_step.work_edges % 2 || fault_step.work_edges != fault_handlers.work_edges) return;
  size_t end = fault_step.watched_bytes;
  while (end && after[end - 1] == fault_step.before[end - 1]) end--;
  size_t begin = end;
  while (begin && after[begin - 1] != fault_step.before[begin - 1]) begin--;
  if (end > 1)
    host_race_check(
        checks, &(HostAccess){(uintptr_t)fault_step.stored + begin, end - begin, true, next, next});
}

static void end_step(HostChecks *checks, ucontext_t *context) {
  set_stepping(context, false);
  pending_lock(&checks->pending);
  if (fault_step.watched_bytes) check_rest_of_store(checks, next_instruction(context));
  while (fault_step.page_count) {
    uint64_t page = fault_step.pages[--fault_step.page_count];
    protection_set(&checks->protection, page, protection_needed(&checks->protection, page));
  }
  fault_step.watched_bytes = 0;
  pending_unlock(&checks->pending);
}

static bool let_through(HostChecks *checks, ucontext_t *context, const HostAccess *access) {
  uint64_t page = access->address & -host_page_bytes();
  if (!protection_owns(&checks->protection, page) ||
      (uintptr_t)access->interrupted_at == access->address)
    return false;
  pending_lock(&checks->pending);
  host_race_check(checks, access);
  int needed = protection_needed(&checks->protection, page);
  bool is_enough = needed == OPEN || (needed == PROT_READ && !access->is_write);
  if (!is_enough) watch_contest(&checks->protection.watch, access->address);
  bool is_open = protection_set(&checks->protection, page, is_enough ? needed : OPEN);
  if (is_open && !is_enough && CAN_STEP && fault_step.page_count < MAX_STEP_PAGES &&
      protection_may_step(&checks->protection))
    begin_step(context, access, page);
  pending_unlock(&checks->pending);
  return is_open;
}

// Not a mistake with the GPU, so only a warning, but a crash with no line helps nobody.
static void report_crash(const HostAccess *access) {
  Arena arena = {0};
  bool is_null = access->address < host_page_bytes();
  Finding finding = {.kind = FINDING_HOST_CRASH,
                     .message = arena_format(&arena, "the host %s through %s pointer, and crashes",
                                             access->is_write ? "writes" : "reads",
                                             is_null ? "a null" : "an invalid"),
                     .locations = {user_location(access->interrupted_at, access->host_return)},
                     .location_count = 1};
  finding.locations[0].label = "this runs on the host";
  if (finding.locations[0].host_return) channel_finding(&finding);
  arena_free(&arena);
}

static void explain(HostChecks *checks, const HostAccess *access) {
  bool is_fatal = fault_handlers.earlier_fault.sa_handler == SIG_DFL;
  if (is_fatal) api_errors_flush(checks);
  bool is_explained =
      device_pointer_check(checks, access) || host_buffer_check_fault(checks, access);
  if (!is_fatal) return;
  if (!is_explained && !channel_has_errors()) report_crash(access);
  // What the program printed before its mistake helps to understand it.
  if (ftrylockfile(stdout) == 0) fflush(stdout);
}

static void pass_on(const struct sigaction *earlier, int number, siginfo_t *info, void *context) {
  if (earlier->sa_flags & SA_SIGINFO) {
    earlier->sa_sigaction(number, info, context);
  } else if (earlier->sa_handler != SIG_DFL && earlier->sa_handler != SIG_IGN) {
    earlier->sa_handler(number);
  } else {
    signal(number, SIG_DFL);
    // A fault comes again by itself, at the instruction that a debugger should show.
    if (number != SIGSEGV || info->si_code <= 0) raise(number);
  }
}

static void on_fault(int number, siginfo_t *info, void *context) {
  int saved_errno = errno;
  HostChecks *checks = fault_handlers.checks;
  const char *at = next_instruction(context);
  HostAccess access = {(uintptr_t)info->si_addr, 1, was_write(context, info->si_addr), at, at + 1};
  if (info->si_code != SEGV_ACCERR || !let_through(checks, context, &access)) {
    if (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR) explain(checks, &access);
    pass_on(&fault_handlers.earlier_fault, number, info, context);
  }
  errno = saved_errno;
}

static void on_trap(int number, siginfo_t *info, void *context) {
  int saved_errno = errno;
  if (fault_step.page_count)
    end_step(fault_handlers.checks, context);
  else
    pass_on(&fault_handlers.earlier_trap, number, info, context);
  errno = saved_errno;
}

// Registered memory has no second view. Its pages stay open until the next piece of work.
static void open_pages(HostChecks *checks, uint64_t address, uint64_t bytes) {
  uint64_t page_bytes = host_page_bytes();
  pending_lock(&checks->pending);
  for (uint64_t page = address & -page_bytes; page < address + bytes; page += page_bytes)
    if (protection_owns(&checks->protection, page)) protection_set(&checks->protection, page, OPEN);
  pending_unlock(&checks->pending);
}

void *host_io_buffer(const void *buffer, size_t bytes, bool is_write) {
  HostChecks *checks = fault_handlers.checks;
  HostAccess access = {.address = (uintptr_t)buffer, .bytes = bytes, .is_write = is_write};
  if (bytes && memory_is_device_address(access.address)) device_pointer_check(checks, &access);
  const Region *region = bytes ? memory_find(checks->memory, access.address) : NULL;
  if (!region || !region_is_host_visible(region)) return (void *)buffer;
  uint64_t offset = access.address - region->address;
  if (access.bytes > region->size - offset) access.bytes = region->size - offset;
  host_race_check(checks, &access);
  hook_range(access.address, access.bytes, is_write, NULL);
  uint8_t *view = region->bytes + offset;
  if (view != buffer && access.bytes == bytes) return view;
  open_pages(checks, access.address, access.bytes);
  return (void *)buffer;
}

static void install(int number, void (*handler)(int, siginfo_t *, void *), struct sigaction *old) {
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, replaced;
  if (sigaction(number, &action, &replaced) == 0 && replaced.sa_sigaction != handler)
    *old = replaced;
}

static void install_handlers(void) {
  install(SIGSEGV, on_fault, &fault_handlers.earlier_fault);
  install(SIGTRAP, on_trap, &fault_handlers.earlier_trap);
}

static void begin_call(void *self, Call call) {
  (void)call;
  if (fault_handlers.checks) return;
  fault_handlers.checks = self;
  install_handlers();
}

static void allocated(void *self, Region *region, Call call) {
  (void)self, (void)region, (void)call;
  if (!fault_handlers.intercepts_io) host_io_install();
  fault_handlers.intercepts_io = true;
}

static void freeing(void *self, Region *region, Call call) {
  HostChecks *checks = self;
  (void)call;
  if (!region_is_host_visible(region)) return;
  pending_lock(&checks->pending);
  protection_lift(&checks->protection, region);
  pending_unlock(&checks->pending);
}

// The program may have set handlers of its own, which must not see the faults that are warplab's.
static void begin_work(void *self, const Work *work) {
  (void)work;
  const HostChecks *checks = self;
  fault_handlers.work_edges++;
  if (checks->has_host_visible_memory) install_handlers();
}

static void end_work(void *self, const Work *work) {
  (void)self, (void)work;
  fault_handlers.work_edges++;
}

const WorkObserver host_fault_check = {.begin_call = begin_call,
                                       .allocated = allocated,
                                       .freeing = freeing,
                                       .begin_work = begin_work,
                                       .end_work = end_work};
