// Expansions of order 6, for AVX2 and AVX-512.
#pragma once

#define ORDER 6
#include "gravity/multipole/far_lanes.h"
