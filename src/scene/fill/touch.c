// Distances and overlaps between a sphere and what bounds a region.
#include "scene/fill/region.h"

static void add_surface(touch *found, surface_point surface) {
    found->clearance = MIN(found->clearance, surface.distance);
    if (surface.distance >= found->radius)
        return;
    found->push = vec3_add_scaled(found->push, surface.normal, found->radius - surface.distance);
    found->count++;
}

static surface_point nearest_on_mesh(const barrier *wall, vec3 local, double reach, bool is_free) {
    const tumble_mesh *mesh = wall->shape.mesh;
    is_free =
        is_free || wall->free_side == SIDE_EITHER || mesh_contains(mesh, local) == (wall->free_side == SIDE_WITHIN);
    vec3 nearest, any_way = vec3_of(0, 0, 1);
    // With no reach, only the side is wanted.
    surface_point surface = surface_point_of(any_way, is_free ? reach : INFINITY);
    if (reach > 0 && mesh_nearest(mesh, local, surface.distance, &nearest))
        surface = surface_point_from_offset(vec3_sub(local, nearest), any_way);
    return is_free ? surface : surface_point_reversed(surface);
}

void touch_barrier(touch *found, const barrier *wall, vec3 point, bool is_free) {
    const shape *form = &wall->shape;
    vec3 local = quaternion_turn_back(form->orientation, vec3_sub(point, form->position));
    for (u32 face = 0; face < solid_face_count(form->solid); face++) {
        surface_point surface =
            form->mesh ? nearest_on_mesh(wall, local, found->reach, is_free) : solid_nearest(form->solid, face, local);
        if (surface.distance < found->radius)
            surface.normal = quaternion_turn(form->orientation, surface.normal);
        add_surface(found, surface);
    }
}

void touch_vessel(touch *found, const region *space, vec3 point, bool is_free) {
    touch_barrier(found, &space->vessel, point, is_free);
    add_surface(found, surface_point_of(vec3_scale(space->up, -1), space->lid - region_height(space, point)));
}

void touch_walls(touch *found, const region *space, vec3 point, bool is_free) {
    for (size_t i = 0; i < space->wall_count; i++)
        touch_barrier(found, &space->walls[i], periods_wrap(&space->domain, point), is_free);
}

static void add_ball(void *found, u32 origin, vec3 offset, double radius) {
    (void)origin;
    surface_point surface = surface_point_from_offset(offset, vec3_of(0, 0, 1));
    add_surface(found, surface_point_of(surface.normal, surface.distance - radius));
}

void touch_balls(touch *found, const ball_grid *grid, vec3 point) {
    ball_grid_visit(grid, point, found->reach, 1, add_ball, found);
}
