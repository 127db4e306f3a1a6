#include "orbit.h"

static const double turn_a_height = M_PI, zoom_a_notch = 1.15;
static const double nearest_to_pole = 0.01; // at the pole itself, up would say nothing

static point from_target(const tumble_camera *camera) {
    return minus(point_at(camera->position), point_at(camera->target));
}

point orbit_forward(const tumble_camera *camera) {
    return scaled(unit(from_target(camera)), -1);
}

double orbit_height_at(const tumble_camera *camera, point place) {
    point seen = camera->orthographic ? point_at(camera->target) : place;
    return 2 * tan(camera->field_of_view / 2) * dot(minus(seen, point_at(camera->position)), orbit_forward(camera));
}

static point rightward(const tumble_camera *camera) {
    point up = unit(point_at(camera->up)), side = cross(orbit_forward(camera), up);
    return unit(length_of(side) > 1e-9 ? side : cross(up, fabs(up.x) < 0.5 ? (point){1, 0, 0} : (point){0, 1, 0}));
}

void orbit_circle(tumble_camera *camera, double turn, double rise) {
    point up = unit(point_at(camera->up)), side = rightward(camera), back = cross(side, up), away = from_target(camera);
    double steepest = M_PI / 2 - nearest_to_pole;
    double elevation = fmax(-steepest, fmin(atan2(dot(away, up), dot(away, back)) + rise, steepest));
    point level = plus(scaled(back, cos(turn)), sin(turn), side);
    point direction = plus(scaled(level, cos(elevation)), sin(elevation), up);
    point_store(plus(point_at(camera->target), length_of(away), direction), camera->position);
}

// The near side of the scene follows the pointer.
void orbit_turn(tumble_camera *camera, double right, double down) {
    orbit_circle(camera, -turn_a_height * right, turn_a_height * down);
}

void orbit_pan(tumble_camera *camera, double right, double down) {
    point side = rightward(camera), shift = plus(scaled(side, -right), down, cross(side, orbit_forward(camera)));
    double height = orbit_height_at(camera, point_at(camera->target));
    point_store(plus(point_at(camera->position), height, shift), camera->position);
    point_store(plus(point_at(camera->target), height, shift), camera->target);
}

// It stops where the target's own digits would run out, or a float's range.
void orbit_zoom(tumble_camera *camera, double notches) {
    point target = point_at(camera->target), away = scaled(from_target(camera), pow(zoom_a_notch, -notches));
    if (notches > 0 ? length_of(away) > 1e-9 * length_of(target) + 1e-30 : length_of(away) < 1e30)
        point_store(plus(target, 1, away), camera->position);
}
