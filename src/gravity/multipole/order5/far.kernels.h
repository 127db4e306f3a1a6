// Expansions of order 5.
#pragma once

#define ORDER 5
#include "gravity/multipole/far_kernels.h"
