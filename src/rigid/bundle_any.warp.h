// Bundles with joints of any type.
#pragma once

#include "rigid/bundle_solve.h"

BUNDLE_KERNEL(rigid_solve_bundles_gpu, false)
