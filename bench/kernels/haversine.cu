// Distances between all pairs of places, in doubles: sin, cos, pow and atan2.
#include "../driver/bench.h"

BOTH double angle_between(GLOBAL const double *latitude, GLOBAL const double *longitude, int i,
                          int j) {
  double a = pow(sin((latitude[j] - latitude[i]) / 2), 2.0) +
             cos(latitude[i]) * cos(latitude[j]) * pow(sin((longitude[j] - longitude[i]) / 2), 2.0);
  return 2 * atan2(sqrt(a), sqrt(1 - a));
}

#if DEVICE
KERNEL haversine(GLOBAL const double *latitude, GLOBAL const double *longitude, GLOBAL double *km,
                 int n) {
  int i = GID_Y, j = GID;
  if (i < n && j < n) km[i * n + j] = 6371 * angle_between(latitude, longitude, i, j);
}
#endif

#if HOST
int main() {
  int n = 900;
  Array<double> latitude(n, uniform), longitude(n, uniform), km(n * n);
  timed([&] {
    LAUNCH(haversine, dim3(blocks_for(n, 32), blocks_for(n, 32)), dim3(32, 32), latitude, longitude,
           km, n);
  });
  expect(
      km, [&](int i) { return 6371 * angle_between(&latitude[0], &longitude[0], i / n, i % n); },
      1e-10);
}
#endif
