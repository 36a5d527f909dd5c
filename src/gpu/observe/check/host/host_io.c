// Each function here checks its buffer as an access by the host, then has the C library work on the
// virtual GPU's own view of it, which is never protected.
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/alloc.h"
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
    const char *name;
    AnyFunction function;
  } versions[] = {
      {"fread", (AnyFunction)checked_fread},   {"fread_unlocked", (AnyFunction)checked_fread},
      {"fwrite", (AnyFunction)checked_fwrite}, {"fwrite_unlocked", (AnyFunction)checked_fwrite},
      {"pread", (AnyFunction)checked_pread},   {"pread64", (AnyFunction)checked_pread},
      {"pwrite", (AnyFunction)checked_pwrite}, {"pwrite64", (AnyFunction)checked_pwrite},
      {"read", (AnyFunction)checked_read},     {"write", (AnyFunction)checked_write},
      {"readv", (AnyFunction)checked_readv},   {"writev", (AnyFunction)checked_writev},
      {"recv", (AnyFunction)checked_recv},     {"send", (AnyFunction)checked_send},
  };
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    if (*name == *versions[i].name && strcmp(name, versions[i].name) == 0)
      return versions[i].function;
  return NULL;
}

// The system's libraries count too: C++'s file streams are in one.
void host_io_install(void) { imports_visit(checked_version, NULL, true); }
