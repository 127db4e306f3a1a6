// Where a fill's grains may be: within the shape, under a lid, and clear of walls and obstacles.
#pragma once

#include "geometry/shape.h"
#include "scene/fill/ball_grid.h"
#include "tumble/fill.h"

typedef enum mesh_side { SIDE_EITHER, SIDE_WITHIN, SIDE_WITHOUT } mesh_side;

typedef struct barrier {
    shape shape;
    mesh_side free_side; // of a mesh
} barrier;

typedef struct region {
    barrier vessel;      // the shape, as a container, drawn out along seamless axes
    bool is_seamless[3]; // by the shape's own axes: it runs straight through a whole period
    bounds whole, box;   // in the shape's axes: all of it, and the part under the lid
    periods space;       // centred on the shape; points are wrapped into this
    periods domain;
    vec3 up;    // zero where the shape has no bottom
    double lid; // a height along `up` from the shape's position; infinite when there is none
    barrier *walls;
    size_t wall_count;
    ball_grid obstacles;
} region;

// `reach` is the radius that bounds the largest grain. Free the region even when this fails. (region.c)
tumble_status region_create(const tumble_fill_def *def, double reach, region *made);
void region_free(region *space);

bounds region_outer_bounds(const region *space);

// Whether a grain in a region with those bounds could touch a ball, whose centre is wrapped.
bool region_is_near(bounds outer, double reach, ball other);

vec3 region_from_local(const region *space, vec3 local);
double region_height(const region *space, vec3 point);

// A lid above the whole shape is taken off.
void region_set_lid(region *space, double height);

// What presses on a sphere. (touch.c)
typedef struct touch {
    double radius, reach; // given: the sphere's, and how far to look, which is no less
    vec3 push;            // the sum of overlaps, as vectors
    u32 count;            // of overlaps
    double clearance;     // from the centre to the nearest surface, up to `reach`; negative within one
} touch;

static inline touch touch_start(double radius, double reach) {
    return (touch){.radius = radius, .reach = reach, .clearance = reach};
}

// `is_free` says that the point is known to be on the free side of every mesh, which saves finding out.
void touch_barrier(touch *found, const barrier *wall, vec3 point, bool is_free);
void touch_vessel(touch *found, const region *space, vec3 point, bool is_free); // and the lid
void touch_walls(touch *found, const region *space, vec3 point, bool is_free);
void touch_balls(touch *found, const ball_grid *grid, vec3 point);
