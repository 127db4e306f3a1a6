// Faults of a scene that show only once its whole world is built.
#include "scene/build/build.h"
#include "world/world.h"

// How many members of its group come before a body. A scene's groups follow one another.
static tumble_status find_place(tumble_world *world, tumble_id body, uint32_t group, uint64_t *place) {
    tumble_id first = 0;
    for (tumble_id last = body; first < last;) {
        tumble_id middle = (first + last) / 2;
        uint32_t found;
        TRY(tumble_get_groups(world, tumble_range(middle, 1), &found));
        if (found == group)
            last = middle;
        else
            first = middle + 1;
    }
    *place = body - first;
    return TUMBLE_OK;
}

// Puts the body's entry in a list, or else its group's, before the current message.
static tumble_status blame_body(const tumble_scene *scene, tumble_world *world, tumble_id body) {
    uint32_t group;
    uint64_t place;
    TRY(tumble_get_groups(world, tumble_range(body, 1), &group));
    TRY(find_place(world, body, group, &place));
    for (size_t i = 0; i < scene->group_count; i++) {
        if (strcmp(scene->groups[i].name, tumble_group_name(world, group)) != 0)
            continue;
        const node *list = node_find(scene->groups[i].entry, "list"), *entry = list ? list->first : NULL;
        for (; entry && place; place--)
            entry = entry->next;
        node_blame(entry ? entry : scene->groups[i].entry);
    }
    return TUMBLE_BAD_INPUT;
}

// With fixed potentials, mutual gravity may be there only to give them its G.
static tumble_status require_mass(const tumble_scene *scene, tumble_world *world) {
    enum { CHUNK = 1024 };
    if (!scene->mutual || scene->field_count || scene_has_contacts(scene))
        return TUMBLE_OK;
    for (tumble_id first = 0; first < tumble_count(world); first += CHUNK) {
        double masses[CHUNK];
        tumble_selection chunk = tumble_range(first, MIN(tumble_count(world) - first, CHUNK));
        TRY(tumble_get_masses(world, chunk, masses));
        for (size_t i = 0; i < chunk.count; i++)
            if (masses[i] > 0)
                return TUMBLE_OK;
    }
    return REFUSE_AT(node_find(node_find(scene->root, "gravity"), "mutual"),
                     "has no effect, since nothing has mass; a list gives it as 'mass', and a CSV file in a column "
                     "named 'mass' or 'm'");
}

tumble_status scene_check_start(const tumble_scene *scene, tumble_world *world) {
    TRY(require_mass(scene, world));
    world->culprit = UINT32_MAX;
    tumble_status status =
        world_refresh(world, DERIVED_ACCELERATION | (scene_has_grains(scene) ? DERIVED_GRAIN_STATE : 0));
    return status == TUMBLE_BAD_INPUT && world->culprit != UINT32_MAX ? blame_body(scene, world, world->culprit)
                                                                      : status;
}
