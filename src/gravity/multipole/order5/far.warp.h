// Expansions of order 5, for warps.
#pragma once

#define ORDER 5
#include "gravity/multipole/far_warp.h"
