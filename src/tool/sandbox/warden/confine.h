// What a process gives up, for itself and its descendants, before it becomes the command.
#pragma once
#include "tool/sandbox/warden/orders.h"

// Sets errno on failure.
bool confine(const Orders *orders);
