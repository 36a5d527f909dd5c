// Prices of options, in doubles: exp, log, sqrt and erfc.
#include "../driver/bench.h"

BOTH double call_price(double spot, double strike, double years) {
  double rate = 0.02, volatility = 0.3, spread = volatility * sqrt(years);
  double d = (log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
  return spot * erfc(-d / sqrt(2.0)) / 2 -
         strike * exp(-rate * years) * erfc((spread - d) / sqrt(2.0)) / 2;
}

#if DEVICE
KERNEL black_scholes(GLOBAL const double *spot, GLOBAL const double *strike,
                     GLOBAL const double *years, GLOBAL double *price, int n) {
  int i = GID;
  if (i < n) price[i] = call_price(spot[i], strike[i], years[i]);
}
#endif

#if HOST
int main() {
  int n = 2000000;
  auto positive = [](int i) { return 1 + 9.0 * uniform(i); };
  Array<double> spot(n, positive), strike(n, positive), years(n, positive), price(n);
  timed([&] { LAUNCH(black_scholes, blocks_for(n, 128), 128, spot, strike, years, price, n); });
  expect(
      price, [&](int i) { return call_price(spot[i], strike[i], years[i]); }, 1e-12);
}
#endif
