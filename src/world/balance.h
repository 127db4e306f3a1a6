// Forces that ought to cancel are rounded much the same way for thousands of steps in a slow scene, so in mixed
// precision a world with grains would push itself along. These take out what is left when they are added up.
#pragma once

#include "tumble/world.h"

// Mutual gravity between rows.
tumble_status balance_refresh_pulls(tumble_world *world); // with the layout
tumble_status balance_queue_pulls(tumble_world *world);

// Joints and contacts between bodies that are adrift, once the solver has corrected their forecasts.
tumble_status balance_refresh_bodies(tumble_world *world); // with the coupling
tumble_status balance_queue_bodies(tumble_world *world, double interval);
