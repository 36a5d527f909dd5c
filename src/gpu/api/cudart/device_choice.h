// The device that was asked for and the one that the program was built for come in, and the one
// that it runs on goes out.
#pragma once
#include "device/device.h"

// `name` is NULL if none was asked for.
const Device *device_choice_make(const char *name);
