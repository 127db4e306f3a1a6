// Leaving out the grains of a fill that would start inside a dynamic body.
#include "core/memory.h"
#include "scene/build/grains.h"
#include "scene/fill/region.h"

#include <inttypes.h>

typedef struct sifting {
    const scene_group *group;
    tumble_filling *filling;
    ball_grid grid; // of the spheres that bound the grains
    bool *is_inside;
    barrier body; // the shape in hand
    vec3 centre;  // of that
} sifting;

static bool meets_body(const sifting *self, vec3 centre, double radius) {
    touch found = touch_start(radius, radius);
    touch_barrier(&found, &self->body, centre, false);
    return found.count > 0;
}

static void sift_grain(void *context, u32 grain, vec3 offset, double reach) {
    sifting *self = context;
    const grain_kind *kind = &self->group->grains;
    vec3 centre = vec3_sub(self->centre, offset);
    if (self->is_inside[grain] || !meets_body(self, centre, reach))
        return;
    self->is_inside[grain] = !kind->fill.clump_sphere_count;
    for (size_t i = 0; i < kind->fill.clump_sphere_count && !self->is_inside[grain]; i++) {
        const double *sphere = kind->fill.clump_spheres + 4 * i;
        double scale = self->filling->radii[grain] / kind->clump_info.radius;
        vec3 arm = quaternion_turn(quaternion_load(self->filling->orientations + 4 * (size_t)grain),
                                   vec3_sub(vec3_load(sphere), vec3_load(kind->clump_info.centre)));
        self->is_inside[grain] = meets_body(self, vec3_add_scaled(centre, arm, scale), scale * sphere[3]);
    }
}

static tumble_status file_grains(const tumble_scene *scene, sifting *self) {
    const tumble_domain_def *domain = &scene->domain;
    const tumble_filling *filling = self->filling;
    periods space;
    ball *balls;
    for (int axis = 0; axis < 3; axis++) {
        space.low[axis] = domain->min[axis];
        space.length[axis] = domain->periodic[axis] ? domain->max[axis] - domain->min[axis] : INFINITY;
    }
    TRY(ALLOCATE(balls, filling->count, "a fill's grains"));
    for (size_t i = 0; i < filling->count; i++)
        balls[i] = (ball){vec3_load(filling->positions + 3 * i), scene_grain_reach(self->group, filling->radii[i])};
    tumble_status status = ball_grid_build(&self->grid, balls, filling->count, &space);
    free(balls);
    return status;
}

static void close_up(tumble_filling *filling, const bool *is_inside) {
    size_t kept = 0;
    for (size_t i = 0; i < filling->count; i++) {
        if (is_inside[i])
            continue;
        vec3_store(filling->positions + 3 * kept, vec3_load(filling->positions + 3 * i));
        if (filling->orientations)
            quaternion_store(filling->orientations + 4 * kept, quaternion_load(filling->orientations + 4 * i));
        filling->radii[kept++] = filling->radii[i];
    }
    filling->count = kept;
}

static tumble_status sift(const tumble_scene *scene, sifting *self, const tumble_shape_def *shapes, size_t count) {
    TRY(file_grains(scene, self));
    TRY(ALLOCATE(self->is_inside, self->filling->count, "a fill's grains"));
    for (size_t i = 0; i < count; i++) {
        shape *form = &self->body.shape;
        TRY(shape_from_def(shapes + i, form));
        self->body.free_side = form->mesh && form->mesh->info.closed ? SIDE_WITHOUT : SIDE_EITHER;
        vec3 middle = bounds_middle((bounds){form->low, form->high});
        self->centre = vec3_add(form->position, quaternion_turn(form->orientation, middle));
        ball_grid_visit(&self->grid, periods_wrap(&self->grid.space, self->centre),
                        vec3_length(vec3_sub(form->high, middle)), 1, sift_grain, self);
    }
    close_up(self->filling, self->is_inside);
    return TUMBLE_OK;
}

tumble_status scene_leave_out_of_bodies(const tumble_scene *scene, team *team, const scene_group *group,
                                        tumble_filling *filling) {
    sifting self = {group, filling, .is_inside = NULL};
    tumble_shape_def *shapes;
    size_t count;
    headcount before, after;
    TRY(team_count(team, filling->count, &before));
    tumble_status status = scene_list_body_shapes(scene, NULL, 0, DYNAMIC_BODIES, &shapes, &count);
    if (!status && count)
        status = sift(scene, &self, shapes, count);
    free(shapes), free(self.is_inside);
    ball_grid_free(&self.grid);
    TRY(status);
    TRY(team_count(team, filling->count, &after));
    REQUIRE(after.total, "all its %" PRIu64 " grains would start inside a body", before.total);
    if (after.total < before.total)
        scene_notify(scene, TUMBLE_NOTE, group->entry,
                     "left out %" PRIu64 " of its %" PRIu64 " grains, which would start inside a body",
                     before.total - after.total, before.total);
    return TUMBLE_OK;
}
