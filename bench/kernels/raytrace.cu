// Rays against spheres: structs, and a call that is not inlined and writes through a pointer.
#include "../driver/bench.h"

typedef struct {
  float x, y, z, radius, shade;
} Sphere;

typedef struct {
  float depth, light;
} Hit;

NOT_INLINED BOTH void intersect(GLOBAL const Sphere *sphere, float x, float y, Hit *hit) {
  float dx = x - sphere->x, dy = y - sphere->y;
  float inside = sphere->radius * sphere->radius - dx * dx - dy * dy;
  if (inside <= 0) return;
  float dz = sqrtf(inside);
  if (sphere->z + dz > hit->depth)
    hit->depth = sphere->z + dz, hit->light = sphere->shade * dz / sphere->radius;
}

BOTH float trace(GLOBAL const Sphere *spheres, int count, int x, int y) {
  Hit hit = {-1e30f, 0};
  for (int s = 0; s < count; s++) intersect(&spheres[s], x, y, &hit);
  return hit.light;
}

#if DEVICE
KERNEL raytrace(GLOBAL const Sphere *spheres, int count, GLOBAL float *image) {
  image[GID_Y * GRID_SIZE + GID] = trace(spheres, count, GID, GID_Y);
}
#endif

#if HOST
int main() {
  int side = 1024, count = 20;
  Array<Sphere> spheres(count, [&](int i) {
    return Sphere{side * uniform(i), side * uniform(i), side * uniform(i), 20 + 150 * uniform(i),
                  uniform(i)};
  });
  Array<float> image(side * side);
  timed([&] { LAUNCH(raytrace, dim3(side / 8, side / 8), dim3(8, 8), spheres, count, image); });
  expect(
      image, [&](int i) { return trace(&spheres[0], count, i % side, i / side); }, 1e-3);
}
#endif
