// Expansions of order 5, for AVX2 and AVX-512.
#pragma once

#define ORDER 5
#include "gravity/multipole/far_lanes.h"
