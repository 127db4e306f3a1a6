#include "scene/fill/survey.h"

#include "core/compare.h"
#include "core/memory.h"

enum { FEWEST_PROBES = 4096, MOST_PROBES = 65536, MOST_TRIES = 1 << 22, SIDE_PROBES = 256, MOST_ZOOMS = 24 };

static inline double reversed_digits(u64 index, u64 base) {
    u64 reversed = 0, scale = 1;
    for (; index > 0; index /= base, scale *= base)
        reversed = reversed * base + index % base;
    return (double)reversed / (double)scale;
}

vec3 halton_point(u64 index) {
    return vec3_of(reversed_digits(index, 3), reversed_digits(index, 5), reversed_digits(index, 2));
}

bool survey_point(const region *space, vec3 fractions, vec3 *point) {
    vec3 sides = vec3_sub(space->box.high, space->box.low);
    vec3 offset = {sides.x * fractions.x, sides.y * fractions.y, sides.z * fractions.z};
    vec3 unwrapped = region_from_local(space, vec3_add(space->box.low, offset));
    *point = periods_wrap(&space->space, unwrapped);
    if (vec3_reach(vec3_sub(*point, unwrapped)) > 0)
        return false;
    touch found = touch_start(0, 0);
    touch_vessel(&found, space, *point, false);
    return found.clearance >= 0;
}

mesh_side survey_main_side(const region *space, shape wall) {
    barrier as_container = {wall, SIDE_WITHIN};
    int lead = 0;
    for (u64 tries = 1, probes = 0; tries <= MOST_TRIES && probes < SIDE_PROBES; tries++) {
        vec3 point;
        if (!survey_point(space, halton_point(tries), &point))
            continue;
        touch found = touch_start(0, 0);
        touch_barrier(&found, &as_container, periods_wrap(&space->domain, point), false);
        lead += found.clearance >= 0 ? 1 : -1;
        probes++;
    }
    return lead > 0 ? SIDE_WITHIN : SIDE_WITHOUT;
}

static bool is_free(const region *space, vec3 point, double radius) {
    touch walls = touch_start(0, 0), obstacles = touch_start(radius, radius);
    touch_walls(&walls, space, point, false);
    touch_balls(&obstacles, &space->obstacles, point);
    return walls.clearance >= 0 && obstacles.count == 0;
}

// Returns how many free points it found. Their heights go in `heights`, if that is not NULL.
static size_t probe(const region *space, double radius, survey *found, double *heights) {
    vec3 sides = vec3_sub(space->box.high, space->box.low);
    double box_volume = sides.x * sides.y * sides.z;
    double wanted = fmin(fmax(box_volume / pow(2 * radius, 3), FEWEST_PROBES), MOST_PROBES);
    size_t tries = 0, free_count = 0;
    found->bottom = INFINITY;
    for (size_t probes = 0; tries < MOST_TRIES && probes < (size_t)wanted;) {
        vec3 point;
        if (!survey_point(space, halton_point(++tries), &point))
            continue;
        probes++;
        if (!is_free(space, point, radius))
            continue;
        found->bottom = fmin(found->bottom, region_height(space, point));
        if (heights)
            heights[free_count] = region_height(space, point);
        free_count++;
    }
    found->free_share = (double)free_count / (double)tries;
    found->volume = box_volume * found->free_share;
    return free_count;
}

survey survey_region(const region *space, double radius) {
    survey found;
    probe(space, radius, &found, NULL);
    return found;
}

// Few probes land in a small part, so the lid comes down by stages, with a new survey at each.
tumble_status survey_lower_lid(region *space, double radius, double volume, double least_depth, survey *found) {
    double *heights;
    TRY(ALLOCATE(heights, MOST_PROBES, "surveying a fill"));
    size_t count = probe(space, radius, found, heights);
    for (int zoom = 0; zoom < MOST_ZOOMS && volume < found->volume; zoom++) {
        double share = volume / found->volume, lowest_lid = found->bottom + least_depth;
        bool is_last = share > 1.0 / 8;
        qsort(heights, count, sizeof *heights, compare_doubles);
        double height = heights[(size_t)((double)count * (is_last ? share : fmax(2 * share, 1.0 / 32)))];
        region_set_lid(space, fmax(height, lowest_lid));
        count = probe(space, radius, found, heights);
        if (is_last || isinf(space->lid) || space->lid <= found->bottom + 1.01 * least_depth)
            break;
    }
    free(heights);
    return TUMBLE_OK;
}
