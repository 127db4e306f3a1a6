// Expansions of order 6, for warps.
#pragma once

#define ORDER 6
#include "gravity/multipole/far_warp.h"
