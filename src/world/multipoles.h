// When the multipole method is tuned: before the first forces after a change by hand, at fixed steps, and when a check
// between those finds that its errors have grown.
#pragma once

#include "core/portable.h"
#include "tumble/world.h"

tumble_status multipoles_check_def(const tumble_world_def *def);

// Once the layout and settings are fresh.
tumble_status multipoles_tune(tumble_world *world);
bool multipoles_are_tuned(const tumble_world *world);

u64 multipoles_steps_left(const tumble_world *world);
tumble_status multipoles_after_steps(tumble_world *world);
