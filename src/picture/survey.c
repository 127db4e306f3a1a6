// Judging from a sample of the things what box to frame, and what values the colour map should span.
#include "core/memory.h"
#include "picture/painter.h"

enum { SAMPLES = 4096 };

typedef struct extent {
    double low[3], high[3]; // NaN when empty
} extent;

typedef struct survey {
    thing_sample samples[2 * SAMPLES]; // of the rows, and then of the shapes
    double numbers[2 * SAMPLES];
    size_t count;
} survey;

static const extent nowhere = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};

static double longest_side(extent box) {
    return vec3_reach(vec3_sub(vec3_load(box.high), vec3_load(box.low)));
}

static void include_box(extent *box, vec3 centre, vec3 reach) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = fmin(box->low[axis], vec3_component(vec3_sub(centre, reach), axis));
        box->high[axis] = fmax(box->high[axis], vec3_component(vec3_add(centre, reach), axis));
    }
}

static int compare_numbers(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

// The ends of the numbers, once a share is dropped from each.
static void trimmed_ends(double *numbers, size_t count, double share, double *low, double *high) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    size_t dropped = (size_t)(share * (double)count);
    *low = count ? numbers[dropped] : NAN, *high = count ? numbers[count - 1 - dropped] : NAN;
}

static bool is_usable(const thing_sample *sample, u32 kind) {
    return sample->thing.kind == kind && vec3_reach(sample->thing.centre) < 1e149 &&
           vec3_is_finite(sample->thing.centre);
}

// Those that lie within `slack` times the size of the box that holds most. Stars have no edge, so they get less.
static void include_kind(survey *found, u32 kind, double share, double slack, extent *box) {
    extent core;
    for (int axis = 0; axis < 3; axis++) {
        size_t count = 0;
        for (const thing_sample *sample = found->samples; sample < found->samples + found->count; sample++)
            if (is_usable(sample, kind))
                found->numbers[count++] = vec3_component(sample->thing.centre, axis);
        trimmed_ends(found->numbers, count, count < 50 ? 0 : share, core.low + axis, core.high + axis);
    }
    double allowed = slack * longest_side(core);
    for (const thing_sample *sample = found->samples; sample < found->samples + found->count; sample++) {
        vec3 centre = sample->thing.centre;
        if (is_usable(sample, kind) &&
            box_gap_squared(vec3_load(core.low), vec3_load(core.high), centre) <= allowed * allowed)
            include_box(box, centre, sample->reach);
    }
}

// Walls that would dwarf the contents are left to run out of the picture. A container is worth more room.
static void include_walls(const tumble_painter *painter, extent *box) {
    const shape_list *list = &painter->list;
    extent contents = *box;
    for (size_t i = list->plane_count; i < list->count; i++) {
        const drawn_shape *wall = list->shapes + i;
        if (list->things[i].kind != THING_WALL)
            continue;
        extent with = contents;
        vec3 centre = vec3_add(wall->pose.position, quaternion_turn(wall->pose.orientation, wall->middle));
        vec3 reach =
            wall->solid.kind == SOLID_SPHERE ? wall->half_sides : reach_of(wall->pose.orientation, wall->half_sides);
        if (wall->solid.kind == SOLID_CYLINDER || wall->solid.kind == SOLID_CONE) { // whatever it has turned by
            vec3 axis = quaternion_turn(wall->pose.orientation, vec3_of(0, 0, 1));
            double parts[3];
            for (int k = 0; k < 3; k++) {
                double along = fabs(vec3_component(axis, k));
                parts[k] = along * wall->half_sides.z + sqrt(fmax(1 - along * along, 0)) * wall->half_sides.x;
            }
            reach = vec3_load(parts);
        }
        include_box(&with, centre, reach);
        if (!(longest_side(with) > (wall->solid.is_inside || wall->solid.is_open ? 10 : 3) * longest_side(contents)))
            include_box(box, centre, reach);
    }
}

// By the point of each that is nearest to the middle.
static void include_planes(const tumble_painter *painter, extent *box) {
    vec3 middle = vec3_scale(vec3_add(vec3_load(box->low), vec3_load(box->high)), 0.5);
    double size = longest_side(*box);
    for (size_t i = 0; i < painter->list.plane_count; i++) {
        const drawn_shape *plane = painter->list.shapes + i;
        double height = vec3_dot(vec3_sub(middle, plane->pose.position), plane_normal(plane));
        if (fabs(height) <= (plane->is_floor ? 20 : 6) * size)
            include_box(box, vec3_add_scaled(middle, plane_normal(plane), -height), vec3_of(0, 0, 0));
    }
}

static void widen_range(survey *found, tumble_picture_def *def) {
    size_t count = 0;
    for (const thing_sample *sample = found->samples; sample < found->samples + found->count; sample++)
        if (sample->thing.kind != THING_ABSENT && isfinite(sample->thing.value))
            found->numbers[count++] = sample->thing.value;
    double low, high;
    bool is_radius = def->colouring == TUMBLE_COLOUR_RADIUS;
    trimmed_ends(found->numbers, count, is_radius ? 0 : 0.01, &low, &high);
    def->range[0] = fmin(def->range[0], is_radius || !count ? low : fmin(low, 0));
    def->range[1] = fmax(def->range[1], high);
}

static tumble_status take_samples(tumble_painter *painter, survey *found, u32 first, u32 count) {
    u32 wanted = MIN(count, (u32)SAMPLES);
    TRY(RESERVE(painter->device, painter->samples, SAMPLES, PICTURE));
    TRY(launch_picture_sample(painter->device, wanted, painter->things, painter->shapes, painter->row_things, first,
                              count, wanted, painter->samples));
    found->count += wanted;
    return buffer_read(painter->samples.buffer, 0, wanted, found->samples + found->count - wanted);
}

static tumble_status take_survey(tumble_painter *painter, survey *found, tumble_picture_def *def) {
    TRY(take_samples(painter, found, 0, painter->row_things));
    TRY(take_samples(painter, found, painter->row_things, (u32)painter->list.count));
    extent box = nowhere;
    include_kind(found, THING_PARTICLE, 0.06, 0.12, &box);
    include_kind(found, THING_GRAIN, 0.04, 0.4, &box);
    include_kind(found, THING_BODY, 0.01, 1, &box);
    include_walls(painter, &box);
    include_planes(painter, &box);
    for (int axis = 0; axis < 3; axis++) {
        def->bounds_min[axis] = fmin(def->bounds_min[axis], box.low[axis]);
        def->bounds_max[axis] = fmax(def->bounds_max[axis], box.high[axis]);
    }
    widen_range(found, def);
    return TUMBLE_OK;
}

tumble_status picture_survey(tumble_painter *painter, tumble_picture_def *def) {
    survey *found;
    TRY(ALLOCATE(found, 1, PICTURE));
    tumble_status status = take_survey(painter, found, def);
    free(found);
    return status;
}
