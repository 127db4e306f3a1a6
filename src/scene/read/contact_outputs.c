// The outputs that only grains and bodies have: `contacts`, `track` and `probes`. Each follows the log unless told
// otherwise.
#include "scene/read/read.h"

static tumble_status read_flow(node *entry, scene_probe *probe) {
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, probe->position));
    TRY(take_vector(entry, "normal", REQUIRED, 3, probe->normal));
    REQUIRE_AT(node_find(entry, "normal"), vec3_reach(vec3_load(probe->normal)) > 0, "must not be zero");
    return keys_require_used(entry, "a flow probe");
}

static tumble_status read_region(tumble_scene *scene, node *entry, tumble_shape_def *shape) {
    if (!node_find(entry, "shape") && isfinite(scene->domain.min[0])) {
        *shape = tumble_default_shape(TUMBLE_SHAPE_BOX);
        for (int axis = 0; axis < 3; axis++) {
            shape->sides[axis] = scene->domain.max[axis] - scene->domain.min[axis];
            shape->position[axis] = (scene->domain.max[axis] + scene->domain.min[axis]) / 2;
        }
        return keys_require_used(entry, "a probe of the whole domain");
    }
    TRY(scene_take_region_shape(scene, entry, 1, shape));
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, shape->position));
    TRY(scene_take_orientation(entry, shape->orientation));
    return keys_require_used(entry, "a region probe");
}

static tumble_status read_clusters(const tumble_scene *scene, node *entry, scene_probe *probe) {
    REQUIRE_AT(entry, scene->group_count, "has no effect without grains or particles");
    probe->gap = NAN;
    TRY(take_number_if_given(entry, "gap", NOT_NEGATIVE, &probe->gap));
    REQUIRE_AT(entry, scene_has_grains(scene) || probe->gap > 0, "needs a `gap` above 0, since particles have no size");
    TRY(take_count(entry, "largest", "1", 1, TUMBLE_MAX_BOUND_CLUSTERS, &probe->largest));
    return keys_require_used(entry, "a clusters probe");
}

static tumble_status read_probe(tumble_scene *scene, node *entry, scene_probe *probe) {
    int type;
    probe->entry = entry;
    TRY(keys_expect(entry,
                    "name type every interval position normal shape orientation gap largest body radius axis surface"));
    TRY(scene_take_name(entry, &probe->name));
    REQUIRE_AT(node_find(entry, "name"), *probe->name != '.' && !strchr(probe->name, '/'),
               "names a file, so it cannot hold a slash or start with a dot");
    TRY(take_choice(entry, "type", REQUIRED, "flow region clusters wheel", &type));
    probe->type = (probe_type)type;
    TRY(scene_take_cadence(scene, entry, scene->output.log, &probe->when));
    if (probe->type == PROBE_CLUSTERS)
        return read_clusters(scene, entry, probe);
    TRY(scene_require_grains(scene, entry->parent));
    if (probe->type == PROBE_WHEEL)
        return scene_read_wheel_probe(scene, entry, &probe->wheel);
    return probe->type == PROBE_FLOW ? read_flow(entry, probe) : read_region(scene, entry, &probe->shape);
}

static tumble_status read_probes(tumble_scene *scene, node *output) {
    node *list;
    uint32_t planes = 0;
    TRY(take_list(output, "probes", REQUIRED, 0, SCENE_MAX_PROBES, &list));
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->output.probes, list->count));
    EACH_CHILD (entry, list) {
        scene_probe *probe = &scene->output.probes[scene->output.probe_count++];
        TRY(read_probe(scene, entry, probe));
        probe->plane = planes * scene->worlds;
        planes += probe->type == PROBE_FLOW;
        REQUIRE_AT(entry, (uint64_t)planes * scene->worlds <= TUMBLE_MAX_FLOW_PLANES,
                   "%u flow probes in each of %u worlds are more than the limit of %d in all", planes, scene->worlds,
                   TUMBLE_MAX_FLOW_PLANES);
    }
    return TUMBLE_OK;
}

tumble_status scene_read_contact_outputs(tumble_scene *scene, node *output) {
    node *contacts = node_find(output, "contacts");
    TRY(scene_require_solids(scene, contacts));
    if (contacts) {
        cadence fallback = scene->output.snapshots.every ? scene->output.snapshots : scene->output.log;
        TRY(take_map(output, "contacts", REQUIRED, "every interval", &contacts));
        TRY(scene_take_cadence(scene, contacts, fallback, &scene->output.contacts));
    }
    if (node_find(output, "track"))
        TRY(scene_read_track(scene, output));
    return node_find(output, "probes") ? read_probes(scene, output) : TUMBLE_OK;
}
