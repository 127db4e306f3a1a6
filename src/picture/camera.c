// Choosing whatever a picture's definition leaves open.
#include "core/memory.h"
#include "picture/axes.h"
#include "picture/painter.h"
#include "world/world.h"

vec3 picture_world_up(const tumble_painter *painter, const tumble_picture_def *def) {
    vec3 pull = vec3_load(painter->world->settings[def->world_index].uniform);
    if (!isnan(def->camera.up[0]))
        return unit_along(vec3_load(def->camera.up));
    if (vec3_reach(pull) < 1e-300)
        return vec3_of(0, 0, 1);
    // Gravity that is tilted to make a slope leaves the scene's own axis upright.
    double most = vec3_reach(pull);
    vec3 axis = vec3_of(fabs(pull.x) == most ? -pull.x : 0, fabs(pull.y) == most ? -pull.y : 0,
                        fabs(pull.z) == most ? -pull.z : 0);
    return unit_along(axis);
}

static bool has_only_particles(const tumble_painter *painter) {
    return painter->subject.particle_count && !painter->subject.has_grains && !painter->world->bodies.count;
}

static tumble_status choose_bounds_and_range(tumble_painter *painter, tumble_picture_def *def) {
    tumble_picture_def found = *def;
    bool needs_bounds = isnan(def->bounds_min[0]);
    if (needs_bounds || (def->colouring != TUMBLE_COLOUR_GROUP && isnan(def->range[0] + def->range[1])))
        TRY(picture_survey(painter, &found));
    painter->marker_count = needs_bounds ? painter->marker_count : 0;
    for (int axis = 0; axis < 3 && needs_bounds; axis++) {
        def->bounds_min[axis] = isnan(found.bounds_min[axis]) ? -1 : found.bounds_min[axis];
        def->bounds_max[axis] = isnan(found.bounds_max[axis]) ? 1 : found.bounds_max[axis];
    }
    vec3 low = vec3_load(def->bounds_min), high = vec3_load(def->bounds_max);
    if (vec3_reach(vec3_sub(high, low)) <= fmax(1e-13 * vec3_reach(low), 1e-140)) { // a lone particle
        painter->marker_count = 0;
        double reach = vec3_reach(low) > 1e-140 ? vec3_reach(low) : 1;
        vec3_store(def->bounds_min, vec3_sub(low, vec3_of(reach, reach, reach)));
        vec3_store(def->bounds_max, vec3_add(high, vec3_of(reach, reach, reach)));
    }
    double *range = def->range;
    range[0] = !isnan(range[0]) ? range[0] : fmin(isnan(found.range[0]) ? 0 : found.range[0], range[1]);
    range[1] = isnan(range[1]) ? found.range[1] : range[1];
    if (!(range[1] - range[0] > 1e-9 * fabs(range[0]))) { // all alike, so they take the map's middle
        double spread = fabs(range[0]) / 2;
        range[1] = range[0] + (spread > 0 ? spread : 1), range[0] -= spread;
    }
    return TUMBLE_OK;
}

static double breadth_along(vec3 half_sides, vec3 axis) {
    return fabs(half_sides.x * axis.x) + fabs(half_sides.y * axis.y) + fabs(half_sides.z * axis.z);
}

// It faces the broader side, and looks further down on what is flat.
static void choose_angles(const tumble_painter *painter, upright_axes axes, vec3 half_sides, tumble_camera *camera) {
    double x = breadth_along(half_sides, axes.x), y = breadth_along(half_sides, axes.y);
    double flatness = breadth_along(half_sides, axes.z) / fmax(x, y);
    bool is_planar = flatness < 1e-6;
    if (isnan(camera->azimuth))
        camera->azimuth = is_planar ? -PI / 2 : x < 0.6 * y ? -0.45 : 0.45 - PI / 2;
    if (isnan(camera->elevation))
        camera->elevation = is_planar ? PI / 2 : flatness < 0.35 && !painter->world->bodies.count ? 1 : 0.42;
}

static vec3 direction_of(upright_axes axes, double azimuth, double elevation) {
    vec3 level = vec3_add_scaled(vec3_scale(axes.x, cos(azimuth)), axes.y, sin(azimuth));
    return vec3_add_scaled(vec3_scale(level, cos(elevation)), axes.z, sin(elevation));
}

// The markers that a survey left, or else the corners of a box.
typedef struct crowd {
    const marker *markers;
    size_t count;
    marker corners[8];
} crowd;

static void crowd_box(crowd *framed, vec3 middle, vec3 half_sides) {
    for (int i = 0; i < 8; i++) {
        vec3 corner = {i & 1 ? half_sides.x : -half_sides.x, i & 2 ? half_sides.y : -half_sides.y,
                       i & 4 ? half_sides.z : -half_sides.z};
        framed->corners[i] = (marker){vec3_add(middle, corner), 0};
    }
    framed->markers = framed->corners, framed->count = COUNT_OF(framed->corners);
}

// The least distance at which all are in view. With `may_shift`, the target is first moved sideways to centre them.
static double distance_to_fit(const tumble_picture_def *def, const crowd *framed, upright_axes view, vec3 *target,
                              bool may_shift) {
    double upward = tan(def->camera.field_of_view / 2), distance = 0;
    const double slopes[] = {upward * def->width / def->height * (def->shows_legend ? 0.78 : 0.9), upward * 0.88};
    for (int axis = 0; axis < 2; axis++) {
        vec3 across = axis ? view.y : view.x;
        double slope = slopes[axis], ends[2] = {-INFINITY, -INFINITY};
        for (const marker *own = framed->markers; own < framed->markers + framed->count; own++) {
            vec3 point = vec3_sub(own->centre, *target);
            double aside = vec3_dot(point, across), ahead = vec3_dot(point, view.z);
            double room = own->radius * sqrt(1 + slope * slope) + (def->camera.orthographic ? 0 : slope * ahead);
            ends[0] = MAX(ends[0], room - aside), ends[1] = MAX(ends[1], room + aside);
            distance = MAX(distance, 1.2 * (ahead + own->radius));
        }
        distance = fmax(distance, (may_shift ? (ends[0] + ends[1]) / 2 : MAX(ends[0], ends[1])) / slope);
        *target = vec3_add_scaled(*target, across, may_shift ? (ends[1] - ends[0]) / 2 : 0);
    }
    return distance;
}

// From the target. An orbiting camera keeps one distance, which suits every side.
static vec3 choose_offset(const tumble_picture_def *def, const crowd *framed, upright_axes axes, vec3 *target) {
    const tumble_camera *camera = &def->camera;
    int sides = camera->orbit == 0 ? 1 : 24;
    bool may_shift = sides == 1 && isnan(camera->target[0]) && camera->follow == TUMBLE_NO_BODY;
    double distance = 0, elevation = fmax(1e-6 - PI / 2, fmin(camera->elevation, PI / 2 - 1e-6));
    for (int side = 0; side < sides; side++) {
        vec3 back = direction_of(axes, camera->azimuth + 2 * PI * side / sides, elevation);
        distance = fmax(distance, distance_to_fit(def, framed, axes_of_view(back, axes.z), target, may_shift));
    }
    // All may lie on the line of sight.
    double size = vec3_reach(vec3_sub(vec3_load(def->bounds_max), vec3_load(def->bounds_min)));
    return vec3_scale(direction_of(axes, camera->azimuth, elevation),
                      camera->follow == TUMBLE_NO_BODY ? fmax(distance, size / 2) : distance);
}

static tumble_status place_camera(tumble_painter *painter, tumble_picture_def *def) {
    tumble_camera *camera = &def->camera;
    upright_axes axes = axes_with_up(picture_world_up(painter, def));
    vec3 half_sides = vec3_scale(vec3_sub(vec3_load(def->bounds_max), vec3_load(def->bounds_min)), 0.5);
    vec3 middle = vec3_add(vec3_load(def->bounds_min), half_sides);
    vec3 target = isnan(camera->target[0]) ? middle : vec3_load(camera->target);
    vec3 offset = vec3_sub(vec3_load(camera->position), target);
    choose_angles(painter, axes, half_sides, camera);
    crowd framed = {painter->markers, .count = painter->marker_count};
    if (camera->follow != TUMBLE_NO_BODY) {
        thing followed;
        TRY(picture_find_followed(painter, def, &followed));
        double room = followed.radius * (followed.kind == THING_GRAIN ? 8 : 1.1);
        target = followed.centre, offset = vec3_load(camera->position);
        crowd_box(&framed, target, room > 0 ? vec3_of(room, room, room) : half_sides);
    } else if (!framed.count) {
        bool is_round = !painter->world->bodies.count && camera->elevation < 1.5 &&
                        !domain_is_bounded(&painter->world->granular.domain); // what holds itself together
        crowd_box(&framed, middle, vec3_scale(half_sides, is_round ? 0.72 : 1));
    }
    if (isnan(offset.x))
        offset = choose_offset(def, &framed, axes, &target);
    double turned = camera->orbit * tumble_time(painter->world);
    if (turned != 0)
        offset = quaternion_turn(quaternion_from_rotation(vec3_scale(axes.z, fmod(turned, 2 * PI))), offset);
    if (isnan(camera->position[0]) || camera->follow != TUMBLE_NO_BODY || turned != 0)
        vec3_store(camera->position, vec3_add(target, offset));
    REQUIRE(vec3_reach(vec3_sub(vec3_load(camera->position), target)) > 1e-145, "the camera is at its own target");
    vec3_store(camera->target, target), vec3_store(camera->up, axes.z);
    if (camera->zoom != 1)
        camera->field_of_view = 2 * atan(tan(camera->field_of_view / 2) / camera->zoom);
    camera->zoom = 1, camera->orbit = 0, camera->follow = TUMBLE_NO_BODY;
    return TUMBLE_OK;
}

tumble_status picture_resolve(tumble_painter *painter, tumble_picture_def *def) {
    TRY(choose_bounds_and_range(painter, def));
    if (isnan(def->background[0]))
        vec3_store(def->background, has_only_particles(painter) ? vec3_of(0.02, 0.024, 0.045) : vec3_of(1, 1, 1));
    return place_camera(painter, def);
}
