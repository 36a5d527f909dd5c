#include "../config.hpp"
#include <cub/device/device_segmented_reduce.cuh>
