// What a group of grains has beyond a group of particles.
#include "scene/build/build.h"
#include "scene/read/read.h"

#include <inttypes.h>
#include <stdio.h>

static tumble_status read_sieve(node *map, double unit, tumble_fill_def *fill) {
    node *list;
    double *rows;
    TRY(take_list(map, "sieve", REQUIRED, 2, MOST_SIEVES, &list));
    TRY(DOCUMENT_ALLOCATE(map->document, rows, 2 * (size_t)list->count));
    fill->sieve = rows;
    EACH_CHILD (entry, list) {
        double *row = rows + 2 * fill->sieve_count++;
        REQUIRE_AT(entry, entry->kind == NODE_LIST && entry->count == 2, "expected [DIAMETER, MASS_PASSING]");
        TRY(value_number(entry->first, POSITIVE, &row[0]));
        TRY(value_number(entry->last, NOT_NEGATIVE, &row[1]));
        row[0] *= unit;
    }
    return keys_require_used(map, "a sieve curve");
}

static tumble_status read_radius(node *entry, double unit, tumble_fill_def *fill) {
    node *value;
    TRY(take_value(entry, "radius", REQUIRED, &value));
    if (value->kind != NODE_MAP) {
        TRY(value_number(value, POSITIVE, &fill->min_radius));
        fill->max_radius = fill->min_radius *= unit;
        return TUMBLE_OK;
    }
    TRY(keys_expect(value, "min max slope sieve"));
    if (node_find(value, "sieve"))
        return read_sieve(value, unit, fill);
    TRY(take_number(value, "min", REQUIRED, POSITIVE, &fill->min_radius));
    TRY(take_number(value, "max", REQUIRED, POSITIVE, &fill->max_radius));
    REQUIRE_AT(node_find(value, "max"), fill->max_radius >= fill->min_radius, "must not be below min");
    fill->min_radius *= unit;
    fill->max_radius *= unit;
    return take_number(value, "slope", "0", ANY_NUMBER, &fill->slope);
}

static tumble_status measure_sizes(grain_kind *grains) {
    sizes spread;
    TRY(sizes_from_def(&grains->fill, 0, &spread));
    grains->smallest = spread.bands[0].low;
    grains->largest = spread.largest;
    grains->mean_volume = spread.mean_volume;
    return TUMBLE_OK;
}

tumble_status scene_read_grain_kind(tumble_scene *scene, scene_group *group) {
    node *entry = group->entry;
    grain_kind *grains = &group->grains;
    REQUIRE_AT(node_find(node_find(entry, "units"), "mass"), group->mass_unit > 0, "must be positive for grains");
    grains->fill = tumble_default_fill(TUMBLE_PACKING_RANDOM);
    grains->clump = TUMBLE_NO_CLUMP;
    TRY(scene_take_material(scene, entry, &grains->material));
    if (node_find(entry, "clump")) {
        TRY(scene_take_clump(scene, entry, grains));
        grains->fill.min_radius = grains->fill.max_radius = grains->clump_info.radius * group->length_unit;
        int32_t earlier = 0;
        for (const scene_group *other = scene->groups + scene->particle_group_count; other < group; other++)
            earlier += other->grains.clump != TUMBLE_NO_CLUMP;
        grains->clump = earlier;
    }
    grains->states_radius = node_find(entry, "radius");
    if (grains->states_radius) {
        grains->fill.min_radius = grains->fill.max_radius = 0;
        TRY(read_radius(entry, group->length_unit, &grains->fill));
    }
    if (grains->states_radius || grains->fill.clump_spheres)
        TRY_AT(node_find(entry, grains->states_radius ? "radius" : "clump"), measure_sizes(grains));
    const node *list = node_find(entry, "list");
    for (const node *grain = list ? list->first : NULL; grain && !grains->states_radius; grain = grain->next)
        REQUIRE_AT(grain, node_find(grain, "radius") || node_find(entry, "clump"),
                   "the key 'radius' is missing, here and in its group");
    return take_flag(entry, "fixed", "false", &grains->fixed);
}

static tumble_status read_amount(node *map, double density, tumble_fill_def *fill) {
    TRY(take_at_most_one(map, "count", "mass"));
    if (node_find(map, "count"))
        return take_count(map, "count", REQUIRED, 1, SCENE_MAX_MEMBERS, &fill->count);
    TRY(take_number_if_given(map, "mass", POSITIVE, &fill->volume));
    fill->volume /= density;
    return TUMBLE_OK;
}

static tumble_status read_fill(node *map, scene_group *group) {
    int packing;
    TRY(take_choice(map, "packing", "random", "lattice random dense", &packing));
    group->grains.fill.packing = (tumble_packing)packing;
    TRY(read_amount(map, group->grains.material->density, &group->grains.fill));
    return take_flag(map, "settle", "false", &group->region.settle);
}

static tumble_status read_pour(const tumble_scene *scene, node *map, scene_group *group) {
    REQUIRE_AT(node_find(group->entry, "fixed"), !group->grains.fixed, "poured grains cannot be fixed");
    REQUIRE_AT(map, scene->domain.strain_rate == 0 && scene->domain.orbit == 0,
               "grains cannot be poured into a sheared domain");
    group->grains.fill.as_many_as_fit = true;
    return take_number(map, "mass_rate", REQUIRED, POSITIVE, &group->region.mass_rate);
}

tumble_status scene_read_region(tumble_scene *scene, scene_group *group) {
    node *entry = group->entry, *map;
    region_source *region = &group->region;
    tumble_fill_def *fill = &group->grains.fill;
    bool is_fill = group->source == SOURCE_FILL;
    REQUIRE_AT(entry, group->grains.states_radius || node_find(entry, "clump"), "the key 'radius' is missing");
    TRY_AT(entry, scene_require_density(group));
    TRY(is_fill ? take_map(entry, "fill", REQUIRED, "shape packing count mass settle velocity_dispersion", &map)
                : take_map(entry, "pour", REQUIRED, "shape mass_rate from until every velocity_dispersion", &map));
    TRY(scene_take_region_shape(scene, map, group->length_unit, &region->shape));
    memcpy(region->shape.position, group->position, sizeof group->position);
    memcpy(region->shape.orientation, group->orientation, sizeof group->orientation);
    fill->shape = &region->shape;
    fill->domain = &scene->domain;
    fill->seed = scene->seed;
    if (vec3_reach(vec3_load(scene->forces.uniform)) > 0)
        memcpy(fill->down, scene->forces.uniform, sizeof fill->down);
    TRY(is_fill ? read_fill(map, group) : read_pour(scene, map, group));
    if (!group->grains.fixed)
        TRY(take_number(map, "velocity_dispersion", "0", NOT_NEGATIVE, &region->velocity_dispersion));
    return is_fill ? keys_require_used(map, "fixed grains") : TUMBLE_OK;
}

// An insertion costs about 20 steps, so they are far apart, unless a batch would then crowd the region.
static uint64_t choose_spacing(const tumble_scene *scene, const scene_group *group) {
    const double most_steps = 400, least_steps = 20, solid_fraction = 0.05;
    double room = scene_shape_volume(&group->region.shape);
    double volume_a_step = group->region.mass_rate * scene->time_step / group->grains.material->density;
    return (uint64_t)fmax(least_steps, fmin(most_steps, solid_fraction * room / volume_a_step));
}

tumble_status scene_schedule_pour(const tumble_scene *scene, scene_group *group) {
    node *map = node_find(group->entry, "pour");
    region_source *pour = &group->region;
    double from, until = INFINITY;
    TRY(take_number(map, "from", "0", NOT_NEGATIVE, &from));
    TRY(scene_steps_in(scene, node_find(map, "from"), from, &pour->from));
    TRY(take_number_if_given(map, "until", POSITIVE, &until));
    pour->until = SCENE_MAX_STEPS;
    if (isfinite(until)) {
        TRY(scene_steps_in(scene, node_find(map, "until"), until, &pour->until));
        REQUIRE_AT(node_find(map, "until"), pour->until > pour->from, "must be at least a step after the pour begins");
    }
    char every[24];
    (void)snprintf(every, sizeof every, "%" PRIu64, choose_spacing(scene, group));
    TRY(take_count(map, "every", every, 1, SCENE_MAX_STEPS, &pour->every));
    return keys_require_used(group->entry, "a group that has no file");
}
