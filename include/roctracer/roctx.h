// One of the places in which ROCm has had this header.
#pragma once
#include "../roctx.h"
