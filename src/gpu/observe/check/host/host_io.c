// Each function here checks its buffer as an access by the host, then has the C library work on the
// virtual GPU's own view of it, which is never protected.
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/pattern.h"
#include "gpu/observe/check/host/host_access.h"
#include "gpu/observe/imports.h"

static size_t checked_fread(void *buffer, size_t size, size_t count, FILE *file) {
  return fread(host_io_buffer(buffer, size * count, true), size, count, file);
}

static size_t checked_fwrite(const void *buffer, size_t size, size_t count, FILE *file) {
  return fwrite(host_io_buffer(buffer, size * count, false), size, count, file);
}

static ssize_t checked_read(int file, void *buffer, size_t bytes) {
  return read(file, host_io_buffer(buffer, bytes, true), bytes);
}

static ssize_t checked_write(int file, const void *buffer, size_t bytes) {
  return write(file, host_io_buffer(buffer, bytes, false), bytes);
}

static ssize_t checked_pread(int file, void *buffer, size_t bytes, off_t offset) {
  return pread(file, host_io_buffer(buffer, bytes, true), bytes, offset);
}

static ssize_t checked_pwrite(int file, const void *buffer, size_t bytes, off_t offset) {
  return pwrite(file, host_io_buffer(buffer, bytes, false), bytes, offset);
}

static ssize_t checked_recv(int socket, void *buffer, size_t bytes, int flags) {
  return recv(socket, host_io_buffer(buffer, bytes, true), bytes, flags);
}

static ssize_t checked_send(int socket, const void *buffer, size_t bytes, int flags) {
  return send(socket, host_io_buffer(buffer, bytes, false), bytes, flags);
}

// What _FORTIFY_SOURCE makes of a call whose buffer is known to hold `room` bytes. The C library's
// own function still ends a program that asks for more.
// NOLINTBEGIN(bugprone-reserved-identifier)
size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *file);
ssize_t __read_chk(int file, void *buffer, size_t bytes, size_t room);
ssize_t __pread_chk(int file, void *buffer, size_t bytes, off_t offset, size_t room);
ssize_t __recv_chk(int socket, void *buffer, size_t bytes, size_t room, int flags);
// NOLINTEND(bugprone-reserved-identifier)

static size_t fortified_fread(void *buffer, size_t room, size_t size, size_t count, FILE *file) {
  return __fread_chk(host_io_buffer(buffer, size * count, true), room, size, count, file);
}

static ssize_t fortified_read(int file, void *buffer, size_t bytes, size_t room) {
  return __read_chk(file, host_io_buffer(buffer, bytes, true), bytes, room);
}

static ssize_t fortified_pread(int file, void *buffer, size_t bytes, off_t offset, size_t room) {
  return __pread_chk(file, host_io_buffer(buffer, bytes, true), bytes, offset, room);
}

static ssize_t fortified_recv(int socket, void *buffer, size_t bytes, size_t room, int flags) {
  return __recv_chk(socket, host_io_buffer(buffer, bytes, true), bytes, room, flags);
}

static ssize_t move_parts(int file, const struct iovec *parts, int count, bool into_memory) {
  struct iovec viewed[UIO_MAXIOV];
  for (int i = 0; i < count && count <= UIO_MAXIOV; i++)
    viewed[i] = (struct iovec){host_io_buffer(parts[i].iov_base, parts[i].iov_len, into_memory),
                               parts[i].iov_len};
  if (count > 0 && count <= UIO_MAXIOV) parts = viewed;
  return into_memory ? readv(file, parts, count) : writev(file, parts, count);
}

static ssize_t checked_readv(int file, const struct iovec *parts, int count) {
  return move_parts(file, parts, count, true);
}

static ssize_t checked_writev(int file, const struct iovec *parts, int count) {
  return move_parts(file, parts, count, false);
}

static AnyFunction checked_version(const char *name, void *unused) {
  (void)unused;
  static const struct {
    const char *names;
    AnyFunction function;
  } versions[] = {
      {"fread fread_unlocked", (AnyFunction)checked_fread},
      {"fwrite fwrite_unlocked", (AnyFunction)checked_fwrite},
      {"pread pread64", (AnyFunction)checked_pread},
      {"pwrite pwrite64", (AnyFunction)checked_pwrite},
      {"read", (AnyFunction)checked_read},
      {"write", (AnyFunction)checked_write},
      {"readv", (AnyFunction)checked_readv},
      {"writev", (AnyFunction)checked_writev},
      {"recv", (AnyFunction)checked_recv},
      {"send", (AnyFunction)checked_send},
      {"__fread_chk __fread_unlocked_chk", (AnyFunction)fortified_fread},
      {"__read_chk", (AnyFunction)fortified_read},
      {"__pread_chk __pread64_chk", (AnyFunction)fortified_pread},
      {"__recv_chk", (AnyFunction)fortified_recv},
  };
  // This runs for each of some thousands of imports, at the start of every program.
  if (!strstr(name, "read") && !strstr(name, "write") && !strstr(name, "recv") &&
      !strstr(name, "send"))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    if (pattern_matches(versions[i].names, name)) return versions[i].function;
  return NULL;
}

// The system's libraries count too: C++'s file streams are in one.
void host_io_install(void) { imports_visit(checked_version, NULL, true); }
