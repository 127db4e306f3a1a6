// track.csv and joints.csv. A body's means come from differences of impulses, so they cover every step however rarely
// a row is written.
#include "core/memory.h"
#include "formats/text.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/table.h"

const char track_header[] = TABLE_START "name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,fx,fy,fz,tx,ty,tz\n";
const char joints_header[] = TABLE_START "name,position,speed,effort\n";

static size_t count_tracked(const tumble_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->output.tracked_count; i++)
        count += scene->output.tracked[i].copies.count;
    return count;
}

size_t track_mark_count(const tumble_scene *scene) {
    return 1 + MARKS_A_BODY * count_tracked(scene);
}

void write_body_name(FILE *stream, const tumble_scene *scene, size_t copy) {
    const scene_body *body = scene_body_of(scene, copy);
    copy_name room;
    text_write_csv(stream, scene_name_copy(body->def.name, body->copies, copy, &room));
}

static void take_mean(double mean[3], const double total[3], double mark[3], double interval) {
    for (int axis = 0; axis < 3; axis++) {
        if (interval > 0)
            mean[axis] = (total[axis] - mark[axis]) / interval;
        mark[axis] = total[axis];
    }
}

void average_contacts(tumble_body_state *state, double *marks, double interval) {
    take_mean(state->force, state->impulse, marks, interval);
    take_mean(state->torque, state->angular_impulse, marks + 3, interval);
}

static void write_state(FILE *stream, const tumble_body_state *state) {
    write_csv_numbers(stream, state->position, 3);
    write_csv_numbers(stream, state->orientation, 4);
    write_csv_numbers(stream, state->velocity, 3);
    write_csv_numbers(stream, state->spin, 3);
    write_csv_numbers(stream, state->force, 3);
    write_csv_numbers(stream, state->torque, 3);
    (void)fputc('\n', stream);
}

static void write_states(const row_source *from, tumble_body_state *state, double *marks) {
    FILE *stream = from->stream;
    const tumble_scene *scene = from->scene;
    const tumble_world *world = from->world;
    double interval = tumble_time(world) - *marks;
    *marks++ = tumble_time(world);
    for (size_t i = 0; i < scene->output.tracked_count; i++) {
        const tracked_bodies *tracked = &scene->output.tracked[i];
        for (size_t copy = 0; copy < tracked->copies.count; copy++, state++, marks += MARKS_A_BODY) {
            average_contacts(state, marks, interval);
            write_row_start(from);
            (void)fputc(',', stream);
            if (tracked->link) {
                robot_move_to_link(tracked->link, state);
                text_write_csv(stream, tracked->link_name);
            } else {
                write_body_name(stream, scene, tracked->copies.first + copy);
            }
            write_state(stream, state);
        }
    }
}

tumble_status write_track_rows(const row_source *from, double *marks) {
    const tumble_scene *scene = from->scene;
    tumble_world *world = from->world;
    scene_ledger ledger;
    tumble_id *ids;
    tumble_body_state *states;
    size_t count = 0;
    TRY(scene_read_ledger(scene, world, &ledger));
    TRY(ALLOCATE(ids, count_tracked(scene), "the track"));
    for (size_t i = 0; i < scene->output.tracked_count; i++)
        for (size_t copy = 0; copy < scene->output.tracked[i].copies.count; copy++)
            ids[count++] = scene_first_body(scene, &ledger, from->index) + scene->output.tracked[i].copies.first + copy;
    tumble_status status = ALLOCATE(states, count, "the track");
    if (!status) {
        states->size = sizeof *states;
        status = tumble_get_bodies(world, ids, count, states);
    }
    if (!status)
        write_states(from, states, marks);
    free(ids);
    free(states);
    return status;
}

// A second coordinate has a row of its own.
static tumble_status write_joint(const row_source *from, size_t copy) {
    FILE *stream = from->stream;
    const scene_joint *joint = scene_joint_of(from->scene, copy);
    bool has_second = joint->def.type == TUMBLE_JOINT_UNIVERSAL || joint->def.type == TUMBLE_JOINT_WHEEL;
    tumble_joint_state state = {.size = sizeof state};
    copy_name room;
    char name[sizeof room.text + 8];
    TRY(tumble_get_joint(from->world, from->index * from->scene->joint_copies + copy, &state));
    for (int i = 0; i <= has_second; i++) {
        (void)snprintf(name, sizeof name, "%s%s", scene_name_copy(joint->def.name, joint->copies, copy, &room),
                       i ? ".second" : "");
        write_row_start(from);
        (void)fputc(',', stream);
        text_write_csv(stream, name);
        write_csv_numbers(stream, (double[]){state.position[i], state.speed[i], state.effort[i]}, 3);
        (void)fputc('\n', stream);
    }
    return TUMBLE_OK;
}

tumble_status write_joint_rows(const row_source *from) {
    const tumble_scene *scene = from->scene;
    for (size_t i = 0; i < scene->output.tracked_joint_count; i++)
        for (size_t copy = 0; copy < scene->output.tracked_joints[i].count; copy++)
            TRY(write_joint(from, scene->output.tracked_joints[i].first + copy));
    return TUMBLE_OK;
}
