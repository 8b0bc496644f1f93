// Preloaded into a program, this makes one of SQLite's writes or syncs go wrong:
// the one numbered FAIL_DISK_CALL. A write is torn in half. The call then fails,
// or with FAIL_DISK_KILL set the program dies there.
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int calls;

static bool due(void) { return ++calls == atoi(getenv("FAIL_DISK_CALL")); }

static int fail(int reason) {
  static const char note[] = "a disk call failed\n";
  syscall(SYS_write, STDERR_FILENO, note, sizeof note - 1);
  if (getenv("FAIL_DISK_KILL")) kill(getpid(), SIGKILL);
  errno = reason;
  return -1;
}

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t at) {
  if (!due()) return syscall(SYS_pwrite64, fd, data, size, at);
  syscall(SYS_pwrite64, fd, data, size / 2, at);
  return fail(ENOSPC);
}

ssize_t pwrite(int fd, const void *data, size_t size, off_t at) { return pwrite64(fd, data, size, at); }

// A real sync would only slow the test, which never cuts the power.
int fsync(int fd) { return due() ? fail(EIO) : 0; }

int fdatasync(int fd) { return fsync(fd); }

int ftruncate64(int fd, off64_t size) { return due() ? fail(EIO) : syscall(SYS_ftruncate, fd, size); }

int ftruncate(int fd, off_t size) { return ftruncate64(fd, size); }
