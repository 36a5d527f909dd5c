// Times things as handouts do, and prints "name milliseconds" for each.
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <ctime>
#include <future>
#include <thread>

using namespace std::chrono;

// With many threads it is long for the emulator and short on a card; with one, the reverse.
__global__ void chain(float *out, int steps, float first) {
  float x = first + (float)threadIdx.x;
  for (int i = 0; i < steps; i++) x = sinf(x) + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

static float *out;
static float launches; // sets each apart, so that none is replayed
static void wide() { chain<<<1024, 256>>>(out, 64, launches++); }
static void narrow() { chain<<<1, 1>>>(out, 400000, launches++); }

template <class Clock> static double chrono_ms() {
  return duration<double, std::milli>(Clock::now().time_since_epoch()).count();
}
static double ms_of(timeval t) { return (double)t.tv_sec * 1e3 + (double)t.tv_usec / 1e3; }
static double ms_of(timespec t) { return (double)t.tv_sec * 1e3 + (double)t.tv_nsec / 1e6; }
template <clockid_t CLOCK> static double posix_ms() {
  timespec now;
  clock_gettime(CLOCK, &now);
  return ms_of(now);
}
static double day_ms() {
  timeval now;
  gettimeofday(&now, nullptr);
  return ms_of(now);
}
static double usage_ms() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return ms_of(usage.ru_utime) + ms_of(usage.ru_stime);
}
static double clock_ms() { return 1e3 * (double)clock() / CLOCKS_PER_SEC; }

template <class Work> static void show(const char *name, double (*now)(), Work work) {
  double start = now();
  work();
  printf("%s %.4f\n", name, now() - start);
}
template <class Work> static void show(const char *name, Work work) {
  show(name, chrono_ms<steady_clock>, work);
}

template <class Work> static void show_events(const char *name, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  work();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);
  printf("%s %.4f\n", name, ms);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
}

static timespec in_50_ms(clockid_t clock) {
  timespec t;
  clock_gettime(clock, &t);
  t.tv_nsec += 50000000;
  return {t.tv_sec + t.tv_nsec / 1000000000, t.tv_nsec % 1000000000};
}

// By now the modelled clock is far from the real one.
static void show_waits() {
  const milliseconds pause(50);
  show("wait_usleep", [] { usleep(50000); });
  show("wait_sleep_until", [&] { std::this_thread::sleep_until(system_clock::now() + pause); });
  show("wait_absolute", [] {
    timespec deadline = in_50_ms(CLOCK_MONOTONIC);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr);
  });
  show("wait_semaphore", [] {
    sem_t never;
    sem_init(&never, 0, 0);
    timespec deadline = in_50_ms(CLOCK_REALTIME);
    sem_timedwait(&never, &deadline);
  });
  std::mutex mutex;
  std::unique_lock<std::mutex> lock(mutex);
  std::condition_variable never;
  show("wait_condition", [&] { never.wait_for(lock, pause); });
  show("wait_condition_until", [&] { never.wait_until(lock, system_clock::now() + pause); });
  std::promise<int> promise;
  std::future<int> future = promise.get_future();
  show("wait_future", [&] { future.wait_for(pause); });
  show("wait_future_until", [&] { future.wait_until(system_clock::now() + pause); });
  std::thread other([] { show("wait_beside_a_kernel", [] { usleep(50000); }); });
  wide();
  other.join();
}

int main() {
  cudaMalloc(&out, sizeof(float) * 1024 * 256);
  show_events("events_wide", wide);
  show_events("events_narrow", narrow);
  show_events("events_sleep", [] { usleep(50000); });
  const struct {
    const char *name;
    double (*now)();
  } clocks[] = {{"steady", chrono_ms<steady_clock>},
                {"high_resolution", chrono_ms<high_resolution_clock>},
                {"gettimeofday", day_ms},
                {"monotonic", posix_ms<CLOCK_MONOTONIC>},
                {"realtime", posix_ms<CLOCK_REALTIME>},
                {"cputime", posix_ms<CLOCK_PROCESS_CPUTIME_ID>},
                {"getrusage", usage_ms},
                {"clock", clock_ms}};
  for (const auto &clock : clocks) {
    printf("both_");
    show(clock.name, clock.now, [] { wide(), narrow(), cudaDeviceSynchronize(); });
  }
  show("unsynchronized", narrow);
  float first = 0;
  show("copy_after", [&] { cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost); });
  show("overlapped", [] { narrow(), usleep(50000), cudaDeviceSynchronize(); });
  show_waits();
  cudaFree(out);
}
