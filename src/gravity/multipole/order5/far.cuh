// Expansions of order 5, for CUDA.
#pragma once

#define ORDER 5
#include "gravity/multipole/far_warp.h"
