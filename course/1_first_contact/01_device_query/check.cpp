#include "facts.h"
#include "lab.h"

double peak_bandwidth(int memory_khz, int bus_bits);
void query_device(Facts *facts);

struct Device {
  cudaDeviceProp properties;
  int clock_khz, memory_khz;
};

static Device observe_device(lab::Case &c) {
  return c.observe<Device>([](Device &d) {
    (void)cudaGetDeviceProperties(&d.properties, 0);
    (void)cudaDeviceGetAttribute(&d.clock_khz, cudaDevAttrClockRate, 0);
    (void)cudaDeviceGetAttribute(&d.memory_khz, cudaDevAttrMemoryClockRate, 0);
  });
}

static double peak(int memory_khz, int bus_bits) { return 2e3 * memory_khz * bus_bits / 8 / 1e9; }
static bool is_near(double got, double wanted) { return fabs(got - wanted) <= 1e-5 * wanted; }

static const char *why_not_peak(double got, double wanted) {
  if (got == 0)
    return "multiply the ticks per second, the transfers per tick and the bytes in each";
  if (is_near(got, wanted / 2)) return "that is half: the memory makes two transfers in each tick";
  if (is_near(got, wanted * 8) || is_near(got, wanted * 4))
    return "the bus is measured in bits, and there are 8 in a byte";
  if (is_near(got, wanted * 1e9 / (1 << 30))) return "a GB is 10^9 bytes here, not 2^30";
  for (double factor : {1e-6, 1e-3, 1e3, 1e6, 1e9})
    if (is_near(got, wanted * factor)) return "a kHz is 1000 ticks a second, and a GB 10^9 bytes";
  if (fabs(got - wanted) < 1) return "dividing integers drops the fraction: work in double";
  return "if the formula is right, the product may have overflowed an int: begin it with 2.0";
}

static void formula(lab::Case &c) {
  int khz = c["memory_khz"], bits = c["bus_bits"];
  auto result = c.output<double>("the bandwidth", 1, lab::HOST);
  c.no_kernel_needed();
  c.run([&] { *result.ptr = peak_bandwidth(khz, bits); });
  double got = result.after[0], wanted = peak(khz, bits);
  c.require(is_near(got, wanted), "peak_bandwidth returns %g GB/s; expected %g", got, wanted);
  c.help("%s", why_not_peak(got, wanted));
}

static Facts query(lab::Case &c, Facts *poison) {
  auto facts = c.output<Facts>("facts", 1, lab::HOST);
  c.no_kernel_needed();
  c.run([&] { query_device(facts.ptr); });
  *poison = facts.before[0];
  return facts.after[0];
}

// The right value is left out, since it is the runtime that should be asked for it.
static void require_fact(lab::Case &c, const char *name, double got, double poison, bool is_right,
                         const char *source) {
  if (got == poison)
    c.require(false, "facts->%s was never set", name);
  else
    c.require(is_right, "facts->%s is %.10g, which is not this device's", name, got);
  c.help("%s", source);
}

static void properties(lab::Case &c) {
  Device device = observe_device(c);
  const cudaDeviceProp &p = device.properties;
  Facts poison, f = query(c, &poison);
  require_fact(c, "sm_count", f.sm_count, poison.sm_count, f.sm_count == p.multiProcessorCount,
               "cudaGetDeviceProperties fills in a struct, and this is its multiProcessorCount");
  require_fact(
      c, "clock_mhz", f.clock_mhz, poison.clock_mhz, fabs(f.clock_mhz - device.clock_khz / 1e3) < 1,
      "the attribute cudaDevAttrClockRate is the SMs' clock in kHz, and 1000 kHz are 1 MHz");
  require_fact(c, "warp_size", f.warp_size, poison.warp_size, f.warp_size == p.warpSize,
               "it is the property warpSize");
  require_fact(c, "threads_per_block", f.threads_per_block, poison.threads_per_block,
               f.threads_per_block == p.maxThreadsPerBlock,
               "it is the property maxThreadsPerBlock: the limit of a block, not of a whole SM");
  require_fact(c, "registers_per_block", f.registers_per_block, poison.registers_per_block,
               f.registers_per_block == p.regsPerBlock, "it is the property regsPerBlock");
  require_fact(c, "shared_bytes_per_block", f.shared_bytes_per_block, poison.shared_bytes_per_block,
               f.shared_bytes_per_block == (int)p.sharedMemPerBlock,
               "it is the property sharedMemPerBlock: in bytes, and for a block, not a whole SM");
  if (!c.traced()) return;
  c.require(c.calls("cudaGetDeviceProperties") + c.calls("cudaDeviceGetAttribute") > 0,
            "the numbers are right for this device, but the runtime was never asked");
  c.help("the next card's will differ: get them from cudaGetDeviceProperties");
}

static void bandwidth(lab::Case &c) {
  Device device = observe_device(c);
  Facts poison, f = query(c, &poison);
  int bits = device.properties.memoryBusWidth;
  require_fact(
      c, "peak_gb_per_s", f.peak_gb_per_s, poison.peak_gb_per_s,
      is_near(f.peak_gb_per_s, peak(device.memory_khz, bits)),
      "give peak_bandwidth the memory's own clock, cudaDevAttrMemoryClockRate, in kHz, and "
      "the property memoryBusWidth");
  if (c.failed()) return;
  c.note("%s: %d SMs at %.0f MHz, and %d threads in a warp", device.properties.name, f.sm_count,
         f.clock_mhz, f.warp_size);
  c.note("a block may have %d threads, %d registers and %d bytes of shared memory",
         f.threads_per_block, f.registers_per_block, f.shared_bytes_per_block);
  c.note("the memory delivers at most %.0f GB/s", f.peak_gb_per_s);
}

void lab::plan() {
  title("Device query");
  group("the properties", 2);
  check("the device's properties", properties);
  group("the formula");
  check(formula, {{"memory_khz", 5001000}, {"bus_bits", 256}});
  check(formula, {{"memory_khz", 9751000}, {"bus_bits", 384}});
  check(formula, {{"memory_khz", 877000}, {"bus_bits", 4096}});
  check(formula,
        {{"memory_khz", 1000 * random_size(800, 9000)}, {"bus_bits", 64 * random_size(1, 80)}});
  group("the bandwidth");
  check("the device's bandwidth", bandwidth);
}
