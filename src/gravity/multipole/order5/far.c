#include "gravity/multipole/order5/far.kernels.h"

#include "gravity/multipole/far_launches.h"
