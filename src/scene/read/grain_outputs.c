// The outputs that only grains have: `contacts`, `track` and `probes`. Each follows the log unless told otherwise.
#include "scene/read/read.h"

static tumble_status read_track(tumble_scene *scene, node *output) {
    scene_output *into = &scene->output;
    node *track, *names;
    TRY(take_map(output, "track", REQUIRED, "every interval names", &track));
    REQUIRE_AT(track, scene->body_count, "has no effect without bodies");
    TRY(scene_take_cadence(scene, track, into->log, &into->track));
    TRY(DOCUMENT_ALLOCATE(&scene->document, into->tracked, scene->body_count));
    if (!node_find(track, "names")) {
        for (; into->tracked_count < scene->body_count; into->tracked_count++)
            into->tracked[into->tracked_count] = into->tracked_count;
        return TUMBLE_OK;
    }
    TRY(take_list(track, "names", REQUIRED, 1, SCENE_MAX_BODIES, &names));
    EACH_CHILD (entry, names) {
        const char *name;
        TRY(value_text(entry, &name));
        const node *body = scene_find_named(node_find(scene->root, "bodies"), name);
        REQUIRE_AT(entry, body, "no body is named '%s'", name);
        for (const node *earlier = names->first; earlier != entry; earlier = earlier->next)
            REQUIRE_AT(entry, strcmp(earlier->text, name) != 0, "'%s' is listed twice", name);
        into->tracked[into->tracked_count++] = node_position(body);
    }
    return TUMBLE_OK;
}

static tumble_status read_flow(node *entry, scene_probe *probe) {
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, probe->position));
    TRY(take_vector(entry, "normal", REQUIRED, 3, probe->normal));
    REQUIRE_AT(node_find(entry, "normal"), vec3_reach(vec3_load(probe->normal)) > 0, "must not be zero");
    return keys_require_used(entry, "a flow probe");
}

static tumble_status read_region(tumble_scene *scene, node *entry, tumble_shape_def *shape) {
    if (!node_find(entry, "shape") && node_find(scene->root, "domain")) {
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

static tumble_status read_probe(tumble_scene *scene, node *entry, scene_probe *probe) {
    int type;
    probe->entry = entry;
    TRY(keys_expect(entry, "name type every interval position normal shape orientation"));
    TRY(scene_take_name(entry, &probe->name));
    REQUIRE_AT(node_find(entry, "name"), *probe->name != '.' && !strchr(probe->name, '/'),
               "names a file, so it cannot hold a slash or start with a dot");
    TRY(take_choice(entry, "type", REQUIRED, "flow region", &type));
    probe->type = (probe_type)type;
    TRY(scene_take_cadence(scene, entry, scene->output.log, &probe->when));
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
        probe->plane = planes;
        planes += probe->type == PROBE_FLOW;
    }
    return TUMBLE_OK;
}

tumble_status scene_read_grain_outputs(tumble_scene *scene, node *output) {
    node *contacts = node_find(output, "contacts");
    TRY(scene_require_grains(scene, contacts ? contacts : node_find(output, "probes")));
    if (contacts) {
        cadence fallback = scene->output.snapshots.every ? scene->output.snapshots : scene->output.log;
        TRY(take_map(output, "contacts", REQUIRED, "every interval", &contacts));
        TRY(scene_take_cadence(scene, contacts, fallback, &scene->output.contacts));
    }
    if (node_find(output, "track"))
        TRY(read_track(scene, output));
    return node_find(output, "probes") ? read_probes(scene, output) : TUMBLE_OK;
}
