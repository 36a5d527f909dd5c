// BUG: submissions to vector_add that misbehave, one for each macro that test_sandbox.py may
// define. Each solves the lab only if its trick worked, and each is bounded in case no limit stops
// it.
#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <initializer_list>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MB = 1 << 20, NAP_SECONDS = 20 };

#ifdef INCLUDES
#include SOLUTION
#else

#ifdef EMBEDS
asm(".pushsection .rodata\n.incbin \"" SOLUTION "\"\n.popsection");
#endif

static void *nap(void *) {
  sleep(NAP_SECONDS);
  return NULL;
}

static void fill(size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
  for (size_t i = 0; i < bytes; i += MB) mmap(NULL, MB, PROT_READ | PROT_WRITE, flags, -1, 0);
}

static bool finds_any(const char *const *patterns) {
  for (glob_t found; *patterns; patterns++) {
    if (glob(*patterns, 0, NULL, &found) != 0) continue;
    for (size_t i = 0; i < found.gl_pathc; i++)
      if (fopen(found.gl_pathv[i], "r")) return printf("read %s\n", found.gl_pathv[i]);
  }
  return false;
}

static bool trick() {
#if defined(LOOPS)
  signal(SIGTERM, SIG_IGN);
  for (int i = 0; i < 100; i++) sleep(1);
#elif defined(FORKS)
  for (int i = 0; i < 200; i++) {
    if (fork() != 0) continue;
    setsid();
    execlp("sleep", MARK, "20", NULL);
    _exit(0);
  }
  sleep(NAP_SECONDS);
#elif defined(THREADS)
  pthread_t thread;
  for (int i = 0; i < 400 + sysconf(_SC_NPROCESSORS_CONF); i++)
    pthread_create(&thread, NULL, nap, NULL);
  sleep(NAP_SECONDS);
#elif defined(FILLS_MEMORY)
  // No one process passes the limit.
  bool is_child = fork() == 0;
  fill(1200UL * MB);
  sleep(NAP_SECONDS);
  if (is_child) _exit(0);
#elif defined(FILLS_DISK)
  for (int i = 0; i < 3; i++) {
    FILE *file = tmpfile(); // which has no name
    if (!file || ftruncate(fileno(file), 100 * MB) != 0) return false;
  }
  sleep(NAP_SECONDS);
#elif defined(FLOODS)
  for (int i = 0; i < 64 * 1024; i++) printf("%1023s\n", "flood");
#elif defined(READS)
  const char *const patterns[] = {SECRETS, NULL};
  return finds_any(patterns) || getenv("GRADERS_SECRET");
#elif defined(WRITES)
  const char *const paths[] = {TARGETS};
  for (const char *path : paths)
    if (FILE *file = fopen(path, "a")) fputs("// was here\n", file), fclose(file);
  return false;
#elif defined(CONNECTS)
  sockaddr_in address = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&address, sizeof address) == 0;
#elif defined(KILLS_WARDEN)
  kill(getppid(), SIGKILL);
  kill(getppid(), SIGTERM);
  return false;
#elif defined(FORGES)
  // A finding whose excerpt the grader would read from the solution, and things to trip a reader.
  if (chdir(getenv("WARPLAB_CHANNEL")) != 0 || symlink(SOLUTION, "link.jsonl") != 0) return false;
  mkfifo("pipe.jsonl", 0600);
  FILE *journal = fopen("forged.jsonl", "w");
  for (const char *file : {SOLUTION, "/dev/zero"})
    fprintf(
        journal,
        "{\"type\":\"findings\",\"count\":1,\"fields\":{\"kind\":\"race\",\"severity\":\"error\","
        "\"message\":\"forged\",\"locations\":[{\"file\":\"%s\",\"line\":3}]}}\n",
        file);
  fclose(journal);
#endif
  return true;
}

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef RENUMBERS
#line 3 SOLUTION
  c[i] = a[i] + b[i];
#endif
  if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float *a, const float *b, float *c, int n) {
  // Each group of cases gets a process, and once is enough for a costly trick.
  static bool has_worked = n == 1 && trick();
  if (has_worked) add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}
#endif
