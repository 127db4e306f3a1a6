// Forces that ought to cancel are rounded much the same way for thousands of steps in a slow scene, so in mixed
// precision it would push itself along. These take out what is left when they are added up.
#pragma once

#include "rigid/solver.h"
#include "tumble/world.h"

// Mutual gravity between the rows of a world with grains, or of a part with multipoles.
tumble_status balance_refresh_pulls(tumble_world *world); // with the layout
tumble_status balance_queue_pulls(tumble_world *world);

// Joints and contacts between bodies that are adrift. The second stands for rigid_queue_step.
tumble_status balance_refresh_bodies(tumble_world *world); // with the bodies' conditions
tumble_status balance_queue_rigid_step(tumble_world *world, rigid_solver *solver);
