// Expansions of order 6, for CUDA.
#pragma once

#define ORDER 6
#include "gravity/multipole/far_warp.h"
