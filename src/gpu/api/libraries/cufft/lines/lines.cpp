#include "gpu/api/libraries/cufft/lines/lines.h"

#include <cstdint>
#include <map>
#include <unsupported/Eigen/FFT>

namespace {

using Complex = std::complex<double>;
using Line = std::vector<Complex>;
using Kiss = Eigen::FFT<double>;

// KissFFT spends about p operations on each element for each prime factor p above 5.
bool is_awkward(int n) {
  const int most_operations = 100;
  int operations = 0;
  for (int p = 2; p <= most_operations; p++)
    for (; n % p == 0; n /= p) operations += p > 5 ? p : 0;
  return n > 1 || operations > most_operations;
}

// Bluestein's way makes a transform of any length a convolution, whose length is a power of two.
struct Chirp {
  Line wave, spectrum;

  Chirp(Kiss &kiss, size_t n) : wave(n) {
    size_t length = 1;
    while (length < 2 * n) length *= 2;
    Line filter(length);
    for (size_t i = 0; i < n; i++) {
      wave[i] = std::polar(1.0, -M_PI * double(i * i % (2 * n)) / double(n));
      filter[i] = filter[(length - i) % length] = std::conj(wave[i]) / double(length);
    }
    kiss.fwd(spectrum, filter);
  }

  void forward(Kiss &kiss, Line &line) const {
    Line other;
    for (size_t i = 0; i < wave.size(); i++) line[i] *= wave[i];
    line.resize(spectrum.size());
    kiss.fwd(other, line);
    for (size_t i = 0; i < other.size(); i++) other[i] *= spectrum[i];
    kiss.inv(line, other);
    for (size_t i = 0; i < wave.size(); i++) line[i] *= wave[i];
  }
};

// A thread's tables, for the lengths that it has met lately.
class Tables {
  Kiss kiss{Kiss::impl_type(), Kiss::Flag(Kiss::Unscaled | Kiss::HalfSpectrum)};
  std::map<int, bool> awkward;
  std::map<int, Chirp> chirps;
  int64_t total_length = 0;

  // An inverse is the conjugate of the forward transform of the conjugate.
  void by_chirp(FftKind kind, double *to, const double *from, size_t n) {
    const auto *input = reinterpret_cast<const Complex *>(from);
    Line line(n);
    for (size_t i = 0; i < n; i++) {
      if (kind == FFT_FROM_REAL)
        line[i] = from[i];
      else if (kind == FFT_TO_REAL && i > n / 2)
        line[i] = input[n - i];
      else
        line[i] = kind == FFT_FORWARD ? input[i] : std::conj(input[i]);
    }
    if (n > 1) chirps.try_emplace(int(n), kiss, n).first->second.forward(kiss, line);
    for (size_t i = 0; i < (kind == FFT_FROM_REAL ? n / 2 + 1 : n); i++) {
      if (kind == FFT_TO_REAL)
        to[i] = line[i].real();
      else
        reinterpret_cast<Complex *>(to)[i] = kind == FFT_INVERSE ? std::conj(line[i]) : line[i];
    }
  }

public:
  void transform(FftKind kind, double *to, const double *from, int n) {
    const int64_t most_kept = 1 << 22;
    if (!awkward.count(n)) {
      if (total_length > most_kept) *this = Tables();
      total_length += n;
      awkward[n] = n == 1 || is_awkward(n); // KissFFT cannot do a single element
    }
    auto *output = reinterpret_cast<Complex *>(to);
    const auto *input = reinterpret_cast<const Complex *>(from);
    if (awkward[n])
      by_chirp(kind, to, from, size_t(n));
    else if (kind == FFT_FORWARD)
      kiss.fwd(output, input, n);
    else if (kind == FFT_INVERSE)
      kiss.inv(output, input, n);
    else if (kind == FFT_FROM_REAL)
      kiss.fwd(output, from, n);
    else
      kiss.inv(to, input, n);
  }
};

} // namespace

extern "C" __attribute__((visibility("default"))) bool
warplab_fft_line(FftKind kind, double *to, const double *from, int n) try {
  thread_local Tables tables;
  tables.transform(kind, to, from, n);
  return true;
} catch (const std::bad_alloc &) {
  return false;
}
