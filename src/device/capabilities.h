// The compute capabilities that nvcc 13 builds for.
#pragma once

// The lowest one above `capability`, as 80 after 75; 0 if there is none.
int device_next_capability(int capability);
