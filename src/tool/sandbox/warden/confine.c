#include "tool/sandbox/warden/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/alloc.h"

enum { MOST_OPEN_FILES = 1024, STACK_BYTES = 8 << 20, SPARE_THREADS = 16 };

// A hard limit that is lower already stays.
static void limit(int resource, rlim_t most) {
  setrlimit((__rlimit_resource_t)resource, &(struct rlimit){most, most});
}

// Before Linux 5.14, a user's processes outside the sandbox would count against it too.
static bool counts_processes_by_namespace(void) {
  struct utsname system;
  if (uname(&system) != 0) return false;
  return strverscmp(system.release, "5.14") >= 0;
}

static void set_limits(const Orders *orders) {
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_FSIZE, orders->file_bytes);
  limit(RLIMIT_NOFILE, MOST_OPEN_FILES);
  limit(RLIMIT_STACK, STACK_BYTES);
  // A little above the warden's own limit, so that the warden sees it passed and can say so.
  if (orders->user || counts_processes_by_namespace())
    limit(RLIMIT_NPROC, orders->threads + SPARE_THREADS);
}

// If the machine runs out of memory between two of the warden's looks, the command goes first.
static void volunteer_for_oom_killer(void) {
  int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (file < 0) return;
  ssize_t written = write(file, "1000", 4);
  (void)written;
  close(file);
}

static bool keep_only_file_access(void) {
  const uint32_t kept = 1U << CAP_DAC_OVERRIDE;
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct sets[2] = {{kept, kept, kept}};
  return syscall(SYS_capset, &header, sets) == 0 &&
         prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0) == 0;
}

// Or the command could not open /dev/stdout and /dev/stderr by name.
static void hand_over_pipes(const Orders *orders) {
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
    struct stat status;
    if (fstat(stream, &status) != 0 || !S_ISFIFO(status.st_mode)) continue;
    if (fchown(stream, orders->user, orders->group) != 0) return;
  }
}

static bool change_user(const Orders *orders) {
  hand_over_pipes(orders);
  if (orders->reads_all && prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) != 0) return false;
  return setgroups(0, NULL) == 0 && setgid(orders->group) == 0 && setuid(orders->user) == 0 &&
         (!orders->reads_all || keep_only_file_access());
}

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error "the sandbox's filter of system calls knows only x86-64 and AArch64"
#endif

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define SKIP(test, value, if_so, if_not) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, if_so, if_not)
#define FAIL(error) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define DENY(call, error) SKIP(BPF_JEQ, SYS_##call, 0, 1), FAIL(error)

// Closes the ways to a network, and to memory that belongs to no process and so is not counted.
static bool filter_system_calls(void) {
  enum { X32_CALLS = 0x40000000 };
  struct sock_filter rules[] = {
      LOAD(arch), SKIP(BPF_JEQ, ARCHITECTURE, 1, 0), FAIL(ENOSYS), LOAD(nr),
      SKIP(BPF_JGE, X32_CALLS, 0, 1), FAIL(ENOSYS), DENY(shmget, EPERM), DENY(msgget, EPERM),
      DENY(semget, EPERM), DENY(add_key, EPERM), DENY(request_key, EPERM), DENY(keyctl, EPERM),
      DENY(io_uring_setup, EPERM), DENY(bpf, EPERM), DENY(unshare, EPERM),
      // Its flags are out of a filter's reach, and the C library falls back to clone.
      DENY(clone3, ENOSYS), SKIP(BPF_JEQ, SYS_clone, 0, 4), LOAD(args),
      SKIP(BPF_JSET, CLONE_NEWUSER, 0, 1), FAIL(EPERM), ALLOW,
      // A card's driver uses local sockets.
      SKIP(BPF_JEQ, SYS_socket, 0, 3), LOAD(args), SKIP(BPF_JEQ, AF_UNIX, 1, 0), FAIL(EACCES),
      ALLOW};
  struct sock_fprog program = {COUNT_OF(rules), rules};
  // EINVAL is a kernel without such filters, where the other limits still hold.
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0 || errno == EINVAL;
}

bool confine(const Orders *orders) {
  set_limits(orders);
  volunteer_for_oom_killer();
  return (!orders->user || change_user(orders)) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         filter_system_calls();
}
