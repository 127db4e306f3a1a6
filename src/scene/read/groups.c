// The `particles` and `grains` sections: what every group has, whatever its source.
#include "scene/read/read.h"

static tumble_status read_units(scene_group *group) {
    node *units;
    TRY(take_map(group->entry, "units", "{}", "length mass velocity", &units));
    TRY(take_number(units, "length", "1", POSITIVE, &group->length_unit));
    TRY(take_number(units, "mass", "1", NOT_NEGATIVE, &group->mass_unit));
    return take_number(units, "velocity", "1", ANY_NUMBER, &group->velocity_unit);
}

static tumble_status read_softening(const tumble_scene *scene, scene_group *group) {
    const node *own = node_find(group->entry, "softening");
    group->softening = TUMBLE_WORLD_SOFTENING;
    group->softening_from_file = scene->softening_from_files;
    if (own) {
        REQUIRE_AT(own, scene->mutual, "has no effect without gravity.mutual");
        TRY(scene_take_softening(group->entry, REQUIRED, &group->softening, &group->softening_from_file));
    }
    REQUIRE_AT(own ? own : group->entry, !group->softening_from_file || group->source == SOURCE_FILE,
               "the softening is 'file', but this group has no file; give the group a number as its softening");
    return TUMBLE_OK;
}

#define GROUP_KEYS "name file format types groups tile list units orientation position velocity spin softening"

static tumble_status read_name(const tumble_scene *scene, scene_group *group) {
    node *entry = group->entry;
    TRY(scene_take_name(entry, &group->name));
    REQUIRE_AT(entry, scene_find_group(scene, group->name) == group, "the name '%s' is used twice", group->name);
    REQUIRE_AT(entry, !scene_find_named(node_find(node_find(scene->root, "gravity"), "fields"), group->name),
               "the name '%s' is a field's too", group->name);
    return TUMBLE_OK;
}

static tumble_status read_motion(scene_group *group) {
    const node *motion = node_find(group->entry, node_find(group->entry, "spin") ? "spin" : "velocity");
    if (group->grains.fixed) {
        REQUIRE_AT(motion, !motion, "does not apply to fixed grains, which never move");
        return TUMBLE_OK;
    }
    TRY(take_vector(group->entry, "velocity", "[0, 0, 0]", 3, group->velocity));
    return take_vector(group->entry, "spin", "[0, 0, 0]", 3, group->spin);
}

static tumble_status read_group(tumble_scene *scene, scene_group *group) {
    node *entry = group->entry;
    TRY(keys_expect(entry,
                    group->is_grains ? GROUP_KEYS " fill pour material radius clump fixed" : GROUP_KEYS " generate"));
    TRY(read_name(scene, group));
    TRY(scene_read_source(scene, group));
    TRY(read_units(group));
    TRY(scene_take_orientation(entry, group->orientation));
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, group->position));
    if (group->is_grains)
        TRY(scene_read_grain_kind(scene, group));
    if (group->source == SOURCE_FILL || group->source == SOURCE_POUR)
        TRY(scene_read_region(scene, group));
    TRY(read_motion(group));
    return read_softening(scene, group);
}

static tumble_status read_section(tumble_scene *scene, const char *key, bool is_grains) {
    node *list;
    if (!node_find(scene->root, key))
        return TUMBLE_OK;
    TRY(take_list(scene->root, key, REQUIRED, 1, SCENE_MAX_GROUPS - scene->group_count, &list));
    EACH_CHILD (entry, list) {
        scene_group *group = &scene->groups[scene->group_count++];
        group->entry = entry;
        group->is_grains = is_grains;
        TRY(read_group(scene, group));
    }
    return TUMBLE_OK;
}

tumble_status scene_read_groups(tumble_scene *scene) {
    const node *particles = node_find(scene->root, "particles"), *grains = node_find(scene->root, "grains");
    REQUIRE_AT(scene->root, particles || grains || node_find(scene->root, "bodies") || node_find(scene->root, "robots"),
               "the key 'particles' is missing; a scene needs particles, grains, bodies or robots");
    size_t count = (size_t)(particles ? particles->count : 0) + (grains ? grains->count : 0);
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->groups, MIN(count, SCENE_MAX_GROUPS)));
    TRY(read_section(scene, "particles", false));
    scene->particle_group_count = scene->group_count;
    TRY(read_section(scene, "grains", true));
    for (size_t i = 0; i < scene->group_count; i++) {
        TRY(scene_read_companions(scene, &scene->groups[i]));
        // A pour's times wait for the time step.
        if (scene->groups[i].source != SOURCE_POUR)
            TRY(keys_require_used(scene->groups[i].entry, "a group that has no file"));
    }
    return TUMBLE_OK;
}
