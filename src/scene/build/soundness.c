// Faults of a scene that show only once its whole world is built.
#include "scene/build/build.h"
#include "world/world.h"

// Of the first member of a group, or infinite. A scene's groups follow one another, and so do the first world's ids.
static tumble_status find_first_id(tumble_world *world, const scene_group *group, double *id) {
    int64_t wanted = world_group_named(world, group->name);
    uint64_t first = 0, count = part_own_count(world) / (uint64_t)tumble_world_count(world);
    for (uint64_t last = count; first < last;) {
        uint64_t middle = (first + last) / 2;
        uint32_t found;
        TRY(tumble_get_groups(world, tumble_range(middle, 1), &found));
        if (found >= wanted)
            last = middle;
        else
            first = middle + 1;
    }
    tumble_id found = 0;
    TRY(tumble_get_ids(world, tumble_range(first, first < count), &found));
    *id = first < count ? (double)found : INFINITY;
    return TUMBLE_OK;
}

// By group, for those that are lists. This comes before any fault, after which a rank cannot ask the others.
static tumble_status find_first_ids(const tumble_scene *scene, tumble_world *world, double *ids) {
    for (size_t i = 0; i < scene->group_count; i++) {
        if (scene->groups[i].source == SOURCE_LIST)
            TRY(find_first_id(world, &scene->groups[i], &ids[i]));
        ids[i] = -ids[i];
    }
    TRY(world->part ? team_reduce(part_team(world), ids, 0, scene->group_count) : TUMBLE_OK);
    for (size_t i = 0; i < scene->group_count; i++)
        ids[i] = -ids[i];
    return TUMBLE_OK;
}

// Puts a row's entry in a list, or else its group's, before the current message.
static tumble_status blame_row(const tumble_scene *scene, tumble_world *world, u32 row, const double *first_ids) {
    uint32_t number;
    tumble_id id;
    TRY(buffer_read(world->particles.group.buffer, row, 1, &number));
    TRY(buffer_read(world->particles.id.buffer, row, 1, &id));
    const scene_group *group = scene_find_group(scene, tumble_group_name(world, number));
    if (!group)
        return TUMBLE_BAD_INPUT;
    const node *list = node_find(group->entry, "list"), *entry = list ? list->first : NULL;
    for (tumble_id place = 0; entry && first_ids[group - scene->groups] + (double)place < (double)id; place++)
        entry = entry->next;
    node_blame(entry ? entry : group->entry);
    return TUMBLE_BAD_INPUT;
}

static tumble_status look_for_mass(tumble_world *world, bool *has_mass) {
    enum { CHUNK = 1024 };
    for (uint64_t first = 0; first < part_own_count(world) && !*has_mass; first += CHUNK) {
        double masses[CHUNK];
        tumble_selection chunk = tumble_range(first, MIN(part_own_count(world) - first, CHUNK));
        TRY(tumble_get_masses(world, chunk, masses));
        for (size_t i = 0; i < chunk.count; i++)
            *has_mass |= masses[i] > 0;
    }
    return TUMBLE_OK;
}

// With fixed potentials, mutual gravity may be there only to give them its G.
static tumble_status require_mass(const tumble_scene *scene, tumble_world *world) {
    if (!scene->mutual || scene->field_count || scene_has_contacts(scene))
        return TUMBLE_OK;
    bool has_mass = false;
    headcount with_mass;
    TRY(look_for_mass(world, &has_mass));
    TRY(team_count(part_team(world), has_mass, &with_mass));
    if (with_mass.total)
        return TUMBLE_OK;
    return REFUSE_AT(node_find(node_find(scene->root, "gravity"), "mutual"),
                     "has no effect, since nothing has mass; a list gives it as 'mass', and a CSV file in a column "
                     "named 'mass' or 'm'");
}

tumble_status scene_check_start(const tumble_scene *scene, tumble_world *world) {
    TRY(require_mass(scene, world));
    double first_ids[SCENE_MAX_GROUPS] = {0};
    TRY(find_first_ids(scene, world, first_ids));
    world->culprit = UINT32_MAX;
    tumble_status status = part_show_members(world);
    if (!status)
        status = world_refresh(world, DERIVED_ACCELERATION | (scene_has_grains(scene) ? DERIVED_GRAIN_STATE : 0));
    return status == TUMBLE_BAD_INPUT && world->culprit != UINT32_MAX
               ? blame_row(scene, world, world->culprit, first_ids)
               : status;
}
