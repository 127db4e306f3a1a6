// Expansions of order 6.
#pragma once

#define ORDER 6
#include "gravity/multipole/far_kernels.h"
