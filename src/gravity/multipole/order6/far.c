#include "gravity/multipole/order6/far.kernels.h"

#include "gravity/multipole/far_launches.h"
