#include "device_dot.h"
#include "lab.h"

float dot_cpu(const float *a, const float *b, int n);
float dot_gpu(const float *a, const float *b, int n);
double crossover(double cpu, double gpu, double fixed);

template <class F>
static void judge_dot(lab::Case &c, const char *name, lab::Memory memory, F multiply) {
  int n = c["n"];
  auto a = c.input<float>("a", n, memory), b = c.input<float>("b", n, memory);
  auto result = c.output<float>(name, 1, memory);
  if (n > 300) {
    c.fill_whole(a, 7);
    c.fill_whole(b, 7);
    c.thin_out(a, 1 << 19);
  }
  c.work(2.0 * n * sizeof(float), 2.0 * n);
  c.run([&] { multiply(a.ptr, b.ptr, n, result.ptr); });
  lab::Sum<float> sum;
  for (int i = 0; i < n; i++) sum.add((double)a.before[i] * b.before[i]);
  c.expect(result, [&](size_t) { return sum; });
}

static void on_cpu(lab::Case &c) {
  c.no_kernel_needed();
  judge_dot(
      c, "dot_cpu's result", lab::HOST,
      [](const float *a, const float *b, int n, float *result) { *result = dot_cpu(a, b, n); });
  c.help("return the sum of a[i] * b[i], for i from 0 to n - 1");
  c.require(c.launches() == 0, "dot_cpu launched a kernel");
  c.help("it is the GPU's rival: a plain loop on the host");
}

static void on_gpu(lab::Case &c) {
  judge_dot(
      c, "dot_gpu's result", lab::HOST,
      [](const float *a, const float *b, int n, float *result) { *result = dot_gpu(a, b, n); });
  c.help("copy both arrays to the device, call device_dot, and return the float that it leaves "
         "there. Sizes are in bytes");
  c.require_all_freed();
}

// Only the kernel and the wait for it are timed: these buffers are not the harness's to transfer.
static void already_there(lab::Case &c) {
  int n = c["n"];
  size_t bytes = (2 * (size_t)n + 1) * sizeof(float);
  float *data = c.observe<float *>([&](float *&made) {
    (void)cudaMalloc(&made, bytes);
    (void)cudaMemset(made, 0, bytes);
  });
  c.work((double)bytes);
  c.run([&] { device_dot(data, data + n, n, data + 2 * (size_t)n); });
  c.observe<int>([&](int &) { (void)cudaFree(data); });
}

static void solves_for_n(lab::Case &c) {
  auto found = c.output<double>("crossover's result", 1, lab::HOST);
  c.no_kernel_needed();
  double cpu = c.random_real(1e-9, 2e-9), fixed = c.random_real(1e-4, 1e-3);
  for (double ratio : {0.25, 0.9, 1.5, 1.0}) {
    double gpu = cpu * ratio, right = ratio < 1 ? fixed / (cpu - gpu) : -1;
    c.run([&] { *found.ptr = crossover(cpu, gpu, fixed); });
    // Rounding to a whole number of elements is fair too.
    c.require(fabs(found.after[0] - right) <= (ratio < 1 ? 1 + 1e-5 * right : 0),
              "crossover(%.3g, %.3g, %.3g) is %.7g; expected %.7g", cpu, gpu, fixed, found.after[0],
              right);
    c.help("%s", ratio < 1 ? "solve cpu * n = fixed + gpu * n for n"
                           : "the GPU gains nothing on an element here, so it never catches up");
  }
}

static void sweep() {
  lab::chart("The dot product of 33 * 1024 * k elements", "k", lab::TOTAL_TIME);
  int last = lab::on_card() ? 1024 : 256, wins_from = 0;
  double cpu = 0, gpu = 0, resident = 0;
  for (int k = 1; k <= last; k *= 2) {
    int n = 33 * 1024 * k;
    cpu = lab::point("CPU", k, on_cpu, {{"n", n}});
    gpu = lab::point("GPU with transfers", k, on_gpu, {{"n", n}});
    resident = lab::point("GPU, data there", k, already_there, {{"n", n}});
    if (gpu >= cpu) wins_from = 0;
    if (gpu < cpu && !wins_from) wins_from = k;
  }
  if (wins_from)
    lab::conclude("The crossover: with transfers, the GPU wins from k = %d (n = %d) on.", wins_from,
                  33 * 1024 * wins_from);
  else
    lab::conclude("There is no crossover up to k = %d, where the GPU with transfers still takes "
                  "%.1f times as long as the CPU.",
                  last, gpu / cpu);
  if (!lab::on_card()) lab::conclude("The CPU's times were measured on this machine.");
  lab::conclude("With its data already there, the GPU is %.0f times as fast as the CPU at k = %d.",
                cpu / resident, last);
}

void lab::plan() {
  title("CPU against GPU");
  group("the CPU");
  for (int n : {1, 33, 1031, 100003}) check("CPU", on_cpu, {{"n", n}});
  group("the GPU", 3);
  for (int n : {1, 31, 33, 256, 257, 1031, 100003}) check("GPU", on_gpu, {{"n", n}});
  if (on_card()) check("GPU", on_gpu, {{"n", 33 << 20}});
  group("the crossover");
  check("crossover", solves_for_n);
  int n = 33 << (on_card() ? 20 : 17);
  bench("CPU", on_cpu, {{"n", n}});
  bench("GPU", on_gpu, {{"n", n}});
  sweep();
}
