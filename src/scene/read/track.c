// `output.track`: the bodies and links of track.csv, and the joints of joints.csv.
#include "scene/read/read.h"

static void track_entry(tumble_scene *scene, const scene_body *body) {
    tracked_bodies plain = {.copies = body->copies};
    scene->output.tracked[scene->output.tracked_count++] =
        body->robot ? scene_find_bodies(scene, body->def.name) : plain;
}

static void track_joints(scene_output *output, copy_range joints) {
    if (joints.count)
        output->tracked_joints[output->tracked_joint_count++] = joints;
}

static void track_robot(tumble_scene *scene, const scene_robot *robot) {
    const tumble_robot *model = robot->def.robot;
    for (uint32_t i = 0; model && i < model->body_count; i++)
        track_entry(scene, &scene->bodies[robot->first_body + i]);
    if (model && model->moving_count)
        track_joints(&scene->output, (copy_range){scene->joints[robot->first_joint].copies.first, model->moving_count});
}

// A body and a joint may share a name, and both are then tracked.
static tumble_status track_name(tumble_scene *scene, node *value, name_list *listed) {
    const char *name;
    uint32_t robot;
    TRY(value_text(value, &name));
    REQUIRE_AT(value, !name_list_find(listed, name, NULL), "'%s' is listed twice", name);
    TRY(name_list_add(listed, name));
    tracked_bodies bodies = scene_find_bodies(scene, name);
    copy_range joints = scene_find_joints(scene, name);
    bool is_robot = name_list_find(&scene->robot_names, name, &robot);
    REQUIRE_AT(value, bodies.copies.count || joints.count || is_robot || scene->skips_assets, "no body is named '%s'%s",
               name, scene->has_dynamics ? ", nor any robot, link or joint that moves" : "");
    if (is_robot)
        track_robot(scene, &scene->robots[robot]);
    if (bodies.copies.count)
        scene->output.tracked[scene->output.tracked_count++] = bodies;
    track_joints(&scene->output, joints);
    return TUMBLE_OK;
}

static tumble_status track_names(tumble_scene *scene, const node *names) {
    name_list listed = {0};
    tumble_status status = TUMBLE_OK;
    for (node *value = names->first; value && !status; value = value->next)
        status = track_name(scene, value, &listed);
    name_list_free(&listed);
    return status;
}

tumble_status scene_read_track(tumble_scene *scene, node *output) {
    scene_output *into = &scene->output;
    node *track, *names = NULL;
    TRY(take_map(output, "track", REQUIRED, "every interval names", &track));
    REQUIRE_AT(track, scene->body_count || scene->robot_count, "has no effect without bodies");
    TRY(scene_take_cadence(scene, track, into->log, &into->track));
    if (node_find(track, "names"))
        TRY(take_list(track, "names", REQUIRED, 1, SCENE_MAX_COPIES, &names));
    size_t listed = names ? names->count : 0;
    TRY(DOCUMENT_ALLOCATE(&scene->document, into->tracked, scene->body_count + listed));
    TRY(DOCUMENT_ALLOCATE(&scene->document, into->tracked_joints, 1 + scene->robot_count + listed));
    if (names)
        return track_names(scene, names);
    EACH_BODY (body, scene)
        track_entry(scene, body);
    track_joints(into, (copy_range){0, scene->joint_copies});
    return TUMBLE_OK;
}
