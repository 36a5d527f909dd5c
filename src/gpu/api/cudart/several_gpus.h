// Tells a program that ends for want of cards how to get more.
#pragma once
#include "gpu/observe/work.h"

extern const WorkObserver several_gpus_observer;
