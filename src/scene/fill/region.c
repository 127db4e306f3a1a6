// Setting up a region from a fill's definition.
#include "scene/fill/region.h"

#include "core/memory.h"
#include "core/sized.h"
#include "scene/fill/survey.h"

// Lengths that should be equal may differ by this share, through rounding.
static const double slack = 1e-9;

vec3 region_from_local(const region *space, vec3 local) {
    return vec3_add(space->vessel.shape.position, quaternion_turn(space->vessel.shape.orientation, local));
}

double region_height(const region *space, vec3 point) {
    return vec3_dot(space->up, vec3_sub(point, space->vessel.shape.position));
}

bounds region_outer_bounds(const region *space) {
    bounds outer = bounds_empty(), box = space->whole;
    for (int corner = 0; corner < 8; corner++) {
        vec3 local = {corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                      corner & 4 ? box.high.z : box.low.z};
        outer = bounds_with(outer, region_from_local(space, local));
    }
    return outer;
}

bool region_is_near(bounds outer, double reach, ball other) {
    return other.radius > 0 && box_gap_squared(outer.low, outer.high, other.centre) <= pow(other.radius + reach, 2);
}

void region_set_lid(region *space, double height) {
    double up[3], low[3], high[3], bottom = 0, depth = 0;
    vec3_store(up, quaternion_turn_back(space->vessel.shape.orientation, space->up));
    vec3_store(low, space->whole.low);
    vec3_store(high, space->whole.high);
    for (int axis = 0; axis < 3; axis++) {
        bottom += up[axis] * (up[axis] > 0 ? low[axis] : high[axis]);
        depth += fabs(up[axis]) * (high[axis] - low[axis]);
    }
    space->lid = depth > 0 && height < bottom + depth ? height : INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        if (up[axis] > 0)
            high[axis] = fmin(high[axis], low[axis] + (space->lid - bottom) / up[axis]);
        else if (up[axis] < 0)
            low[axis] = fmax(low[axis], high[axis] + (space->lid - bottom) / up[axis]);
    }
    space->box = (bounds){vec3_load(low), vec3_load(high)};
}

static tumble_status set_vessel(const tumble_shape_def *def, region *made) {
    shape *form = &made->vessel.shape;
    REQUIRE(def, "a fill needs a shape");
    TRY(shape_from_def(def, form));
    REQUIRE(form->solid.kind != SOLID_PLANE, "a plane cannot be filled, since it has no end");
    if (form->mesh)
        TRY(mesh_require_closed(form->mesh));
    REQUIRE(vec3_reach(form->high) < 1e60 && vec3_reach(form->position) < 1e60,
            "the shape to fill is too large, or too far out");
    form->solid.is_inside = true;
    form->solid.is_open = false;
    made->vessel.free_side = SIDE_WITHIN;
    made->whole = (bounds){form->low, form->high};
    return TUMBLE_OK;
}

static tumble_status set_periods(const tumble_domain_def *def, double reach, region *made) {
    tumble_domain_def domain = tumble_default_domain();
    if (def)
        TRY(sized_read(&domain, def, "tumble_domain_def"));
    vec3 middle = region_from_local(made, bounds_middle(made->whole));
    for (int axis = 0; axis < 3; axis++) {
        double length = domain.periodic[axis] ? domain.max[axis] - domain.min[axis] : INFINITY;
        REQUIRE(!domain.periodic[axis] || (isfinite(length) && length >= 4 * reach),
                "the domain is periodic in %c, so its width must be finite and at least two diameters, %g, not %g",
                'x' + axis, 4 * reach, length);
        made->space.length[axis] = made->domain.length[axis] = length;
        made->space.low[axis] = vec3_component(middle, axis) - length / 2;
        made->domain.low[axis] = domain.min[axis];
    }
    return TUMBLE_OK;
}

// Faces that meet across a period are moved out of the way, and the shape is cut to one period.
static void open_seams(region *made) {
    shape *form = &made->vessel.shape;
    double size[3], high[3];
    vec3_store(size, form->solid.size);
    vec3_store(high, form->high);
    for (int own = 0; own < 3; own++) {
        bool is_straight = form->solid.kind == SOLID_BOX || (form->solid.kind == SOLID_CYLINDER && own == 2);
        vec3 direction = quaternion_turn(form->orientation, vec3_of(own == 0, own == 1, own == 2));
        double period = made->space.length[vec3_longest_axis(direction)];
        if (!is_straight || vec3_reach(direction) < 1 - slack || 2 * high[own] < period * (1 - slack))
            continue;
        made->is_seamless[own] = true;
        size[own] = 2 * period;
        high[own] = period / 2;
        form->solid.size = vec3_load(size);
        made->whole = (bounds){vec3_scale(vec3_load(high), -1), vec3_load(high)};
    }
}

// There is no bottom along a period that the shape spans, so a bed under tilted gravity still lies flat.
static tumble_status set_up(const double *down, region *made) {
    REQUIRE(vec3_is_finite(vec3_load(down)), "a fill's `down` must be finite");
    double up[3] = {0, 0, 1};
    if (vec3_reach(vec3_load(down)) > 0)
        vec3_store(up, vec3_scale(vec3_load(down), -1));
    bounds outer = region_outer_bounds(made);
    for (int axis = 0; axis < 3; axis++)
        if (vec3_component(vec3_sub(outer.high, outer.low), axis) >= made->space.length[axis] * (1 - slack))
            up[axis] = 0;
    made->up = surface_point_from_offset(vec3_load(up), vec3_of(0, 0, 0)).normal;
    region_set_lid(made, INFINITY);
    return TUMBLE_OK;
}

static tumble_status set_walls(const tumble_fill_def *def, region *made) {
    REQUIRE(def->walls || def->wall_count == 0, "a fill's walls are NULL");
    TRY(ALLOCATE(made->walls, def->wall_count, "a fill's walls"));
    for (; made->wall_count < def->wall_count; made->wall_count++) {
        barrier *wall = &made->walls[made->wall_count];
        // The caller's definitions may be of an older, shorter kind.
        const void *given = (const char *)def->walls + made->wall_count * def->walls->size;
        if (shape_from_def(given, &wall->shape)) {
            error_prefix("wall %zu of the fill", made->wall_count);
            return TUMBLE_BAD_INPUT;
        }
        if (wall->shape.mesh && wall->shape.mesh->info.closed)
            wall->free_side = wall->shape.solid.is_inside ? SIDE_WITHIN : survey_main_side(made, wall->shape);
    }
    return TUMBLE_OK;
}

// Only those near the shape are kept, so pouring costs little however many grains have gone before.
static tumble_status gather_obstacles(const tumble_fill_def *def, double reach, region *made, ball **near) {
    REQUIRE(def->obstacle_count == 0 || (def->obstacle_positions && def->obstacle_radii),
            "a fill's obstacle_positions or obstacle_radii are NULL");
    REQUIRE(def->obstacle_count < UINT32_MAX, "a fill cannot have %zu obstacles", def->obstacle_count);
    bounds outer = region_outer_bounds(made);
    size_t count = 0, capacity = 0;
    for (size_t i = 0; i < def->obstacle_count; i++) {
        ball next = {vec3_load(def->obstacle_positions + 3 * i), def->obstacle_radii[i]};
        REQUIRE(vec3_is_finite(next.centre) && next.radius >= 0 && next.radius < 1e60,
                "obstacle %zu of the fill needs a finite position and a finite radius that is not negative", i);
        next.centre = periods_wrap(&made->space, next.centre);
        if (!region_is_near(outer, reach, next))
            continue;
        TRY(GROW(*near, capacity, count + 1, "a fill's obstacles"));
        (*near)[count++] = next;
    }
    return ball_grid_build(&made->obstacles, *near, count, &made->space);
}

tumble_status region_create(const tumble_fill_def *def, double reach, region *made) {
    *made = (region){0};
    TRY(set_vessel(def->shape, made));
    TRY(set_periods(def->domain, reach, made));
    open_seams(made);
    TRY(set_up(def->down, made));
    TRY(set_walls(def, made));
    ball *near = NULL;
    tumble_status status = gather_obstacles(def, reach, made, &near);
    free(near);
    return status;
}

void region_free(region *space) {
    free(space->walls);
    ball_grid_free(&space->obstacles);
}
