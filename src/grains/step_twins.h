// The tuned twins of the step.
#pragma once

#include "grains/spheres.h"
