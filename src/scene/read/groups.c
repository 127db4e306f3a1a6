// The `particles` section: what every group has, whatever its source.
#include "scene/read/read.h"

static tumble_status read_units(scene_group *group) {
    node *units;
    TRY(take_map(group->entry, "units", "{}", "length mass velocity", &units));
    TRY(take_number(units, "length", "1", POSITIVE, &group->length_unit));
    TRY(take_number(units, "mass", "1", NOT_NEGATIVE, &group->mass_unit));
    return take_number(units, "velocity", "1", ANY_NUMBER, &group->velocity_unit);
}

static tumble_status read_orientation(scene_group *group) {
    double *parts = group->orientation;
    TRY(take_vector(group->entry, "orientation", "[1, 0, 0, 0]", 4, parts));
    double length = hypot(hypot(parts[0], parts[1]), hypot(parts[2], parts[3]));
    REQUIRE_AT(node_find(group->entry, "orientation"), isnormal(length),
               "a quaternion of length %g is no rotation; [1, 0, 0, 0] leaves the group as it is", length);
    for (int i = 0; i < 4; i++)
        parts[i] /= length;
    return TUMBLE_OK;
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

static tumble_status read_group(tumble_scene *scene, scene_group *group) {
    node *entry = group->entry;
    TRY(keys_expect(entry, "name file format types tile list generate units orientation position velocity spin "
                           "softening"));
    TRY(scene_take_name(entry, &group->name));
    REQUIRE_AT(entry, !scene_find_named(node_find(node_find(scene->root, "gravity"), "fields"), group->name),
               "the name '%s' is a field's too", group->name);
    TRY(scene_read_source(scene, group));
    TRY(read_units(group));
    TRY(read_orientation(group));
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, group->position));
    TRY(take_vector(entry, "velocity", "[0, 0, 0]", 3, group->velocity));
    TRY(take_vector(entry, "spin", "[0, 0, 0]", 3, group->spin));
    return read_softening(scene, group);
}

tumble_status scene_read_groups(tumble_scene *scene) {
    node *list;
    TRY(take_list(scene->root, "particles", REQUIRED, 1, SCENE_MAX_GROUPS, &list));
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->groups, list->count));
    EACH_CHILD (entry, list) {
        scene_group *group = &scene->groups[scene->group_count++];
        group->entry = entry;
        TRY(read_group(scene, group));
    }
    for (size_t i = 0; i < scene->group_count; i++) {
        TRY(scene_read_companions(scene, &scene->groups[i]));
        TRY(keys_require_used(scene->groups[i].entry, "a group that has no file"));
    }
    return TUMBLE_OK;
}
