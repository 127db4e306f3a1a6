// Judging from a sample of the things what box to frame, and what values the colour map should span.
#include "core/compare.h"
#include "core/memory.h"
#include "picture/axes.h"
#include "picture/painter.h"

enum { SAMPLES = 4096, RIM_POINTS = 16 };

typedef struct extent {
    double low[3], high[3]; // NaN when empty
} extent;

typedef struct survey {
    thing_sample samples[2 * SAMPLES]; // of the rows, and then of the shapes
    double numbers[2 * SAMPLES];
    size_t count;
    marker *markers;
    size_t marker_count; // which may pass the room for them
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

static void mark(survey *found, vec3 centre, double radius) {
    if (found->marker_count < MOST_MARKERS)
        found->markers[found->marker_count] = (marker){centre, radius};
    found->marker_count++;
}

// The ends of the numbers, once a share is dropped from each.
static void trimmed_ends(double *numbers, size_t count, double share, double *low, double *high) {
    qsort(numbers, count, sizeof *numbers, compare_doubles);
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
            box_gap_squared(vec3_load(core.low), vec3_load(core.high), centre) <= allowed * allowed) {
            include_box(box, centre, sample->reach);
            mark(found, centre, fmin(sample->thing.radius, 1.2 * vec3_reach(sample->reach)));
        }
    }
}

// Points or spheres whose hull is about the wall's. A round wall's are the same whatever it has turned by.
static size_t outline_of(const drawn_shape *wall, marker outline[2 * RIM_POINTS]) {
    solid form = wall->solid;
    vec3 half = wall->half_sides, centre = wall->pose.position;
    if (form.kind == SOLID_BOX || form.kind == SOLID_MESH) {
        for (int i = 0; i < 8; i++) {
            vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
            outline[i] =
                (marker){vec3_add(centre, quaternion_turn(wall->pose.orientation, vec3_add(wall->middle, corner))), 0};
        }
        return 8;
    }
    upright_axes axes = axes_with_up(quaternion_turn(wall->pose.orientation, vec3_of(0, 0, 1)));
    bool has_rims = form.kind == SOLID_CYLINDER || form.kind == SOLID_CONE;
    size_t count = has_rims ? 2 * RIM_POINTS : 2;
    for (size_t i = 0; i < count; i++) {
        double radius = i % 2 && has_rims ? form.size.y : form.size.x, angle = PI * (double)(i - i % 2) / RIM_POINTS;
        vec3 end = vec3_add_scaled(centre, axes.z, form.kind == SOLID_SPHERE ? 0 : i % 2 ? form.size.z : -form.size.z);
        vec3 rim = vec3_add_scaled(vec3_add_scaled(end, axes.x, radius * cos(angle)), axes.y, radius * sin(angle));
        outline[i] = has_rims ? (marker){rim, 0} : (marker){end, radius};
    }
    return count;
}

static void include_markers(extent *box, const marker *markers, size_t count) {
    for (const marker *own = markers; own < markers + count; own++)
        include_box(box, own->centre, vec3_of(own->radius, own->radius, own->radius));
}

// Walls that would dwarf the contents are left to run out of the picture. A container is worth more room.
static void include_walls(const shape_list *list, survey *found, extent *box) {
    const extent contents = *box;
    for (size_t i = list->plane_count; i < list->count; i++) {
        const drawn_shape *wall = list->shapes + i;
        marker outline[2 * RIM_POINTS];
        size_t count = list->things[i].kind == THING_WALL ? outline_of(wall, outline) : 0;
        extent with = contents;
        include_markers(&with, outline, count);
        if (longest_side(with) > (wall->solid.is_inside || wall->solid.is_open ? 10 : 3) * longest_side(contents))
            continue;
        include_markers(box, outline, count);
        for (size_t k = 0; k < count; k++)
            mark(found, outline[k].centre, outline[k].radius);
    }
}

// By the point of each that is nearest to the middle. All but floors are drawn to the edges of the box, so then that
// is what must be framed.
static void include_planes(const shape_list *list, survey *found, extent *box) {
    vec3 middle = vec3_scale(vec3_add(vec3_load(box->low), vec3_load(box->high)), 0.5);
    double size = longest_side(*box);
    for (const drawn_shape *plane = list->shapes; plane < list->shapes + list->plane_count; plane++) {
        double height = vec3_dot(vec3_sub(middle, plane->pose.position), plane_normal(plane));
        if (!(fabs(height) <= (plane->is_floor ? 20 : 6) * size))
            continue;
        vec3 nearest = vec3_add_scaled(middle, plane_normal(plane), -height);
        include_box(box, nearest, vec3_of(0, 0, 0));
        mark(found, nearest, 0);
        found->marker_count += plane->is_floor ? 0 : MOST_MARKERS;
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
    found->count += wanted;
    return picture_sample_things(painter, first, count, wanted, found->samples + found->count - wanted);
}

static tumble_status take_survey(tumble_painter *painter, survey *found, tumble_picture_def *def) {
    TRY(take_samples(painter, found, 0, painter->row_things));
    TRY(take_samples(painter, found, painter->row_things, (u32)painter->list.count));
    extent box = nowhere;
    found->markers = painter->markers;
    include_kind(found, THING_PARTICLE, 0.06, 0.12, &box);
    include_kind(found, THING_GRAIN, 0.04, 0.4, &box);
    include_kind(found, THING_BODY, 0.01, 1, &box);
    include_walls(&painter->list, found, &box);
    include_planes(&painter->list, found, &box);
    painter->marker_count = found->marker_count <= MOST_MARKERS ? found->marker_count : 0;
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
