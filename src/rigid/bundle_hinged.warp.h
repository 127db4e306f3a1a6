// Bundles with no joints but hinges, as most robots are. Far less of a joint then takes registers.
#pragma once

#include "rigid/bundle_solve.h"

BUNDLE_KERNEL(rigid_solve_hinged_bundles_gpu, true)
