// Whether a scene may take up the results of an earlier one.
#pragma once

#include "scene/run/checkpoint.h"

// Refuses, naming the key, a scene that differs from `earlier` in anything but its end. Given the earlier run's
// `state`, files are compared by content rather than by path, so that a project may move.
//
// `*continued` is the scene to go on with: outputs whose default spacing follows the end keep the spacing they had.
// The caller destroys it, even after a failure.
tumble_status run_match_scenes(const tumble_scene *earlier, const run_state *state, const tumble_scene *scene,
                               tumble_scene **continued);
