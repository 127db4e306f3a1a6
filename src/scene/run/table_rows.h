// One table's rows for every world, at the present step.
#pragma once

#include "scene/run/run.h"

typedef struct table_rows {
    double *marks;  // of every world; see rows.h
    scene_run *run; // if its world is a part, whose probes need the others
    size_t marks_a_world;
    char *text; // to be freed, even after a failure

    // What the log has found.
    double energy, overlap_ratio;
    uint32_t first_blown_up; // the count of worlds, if none has
} table_rows;

size_t rows_marks_a_world(const tumble_scene *scene);

static inline int32_t levels_logged(const tumble_scene *scene) {
    return scene->blocks.levels > 1 ? scene->blocks.levels : 0;
}

// Among slices this is collective: rank 0 brings the marks, and gets the rest.
tumble_status rows_write(const tumble_scene *scene, tumble_world *world, size_t table, table_rows *rows);
