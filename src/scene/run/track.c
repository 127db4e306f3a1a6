// track.csv. Means come from differences of impulses, so they cover every step however rarely a row is written.
#include "formats/text.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/table.h"

const char track_header[] = TABLE_START "name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,fx,fy,fz,tx,ty,tz\n";

enum { MARKS_A_WALL = 6 };

size_t track_mark_count(const tumble_scene *scene) {
    size_t count = 1;
    for (size_t i = 0; i < scene->output.tracked_count; i++)
        count += MARKS_A_WALL * scene->bodies[scene->output.tracked[i]].wall_count;
    return count;
}

void write_wall_name(FILE *stream, const tumble_scene *scene, size_t wall) {
    const scene_body *body = scene->bodies;
    while (wall >= body->first_wall + body->wall_count)
        body++;
    char name[SCENE_MAX_NAME + 32];
    (void)snprintf(name, sizeof name, "%s[%zu]", body->def.name, wall - body->first_wall);
    text_write_csv(stream, body->wall_count > 1 ? name : body->def.name);
}

static void take_mean(double mean[3], const double total[3], double mark[3], double interval) {
    for (int axis = 0; axis < 3; axis++) {
        if (interval > 0)
            mean[axis] = (total[axis] - mark[axis]) / interval;
        mark[axis] = total[axis];
    }
}

tumble_status write_track_rows(FILE *stream, const tumble_scene *scene, tumble_world *world, double *marks) {
    scene_ledger ledger;
    TRY(scene_read_ledger(scene, world, &ledger));
    double interval = tumble_time(world) - *marks;
    *marks++ = tumble_time(world);
    for (size_t i = 0; i < scene->output.tracked_count; i++) {
        const scene_body *body = &scene->bodies[scene->output.tracked[i]];
        for (size_t wall = body->first_wall; wall < body->first_wall + body->wall_count;
             wall++, marks += MARKS_A_WALL) {
            tumble_body_state state = {.size = sizeof state};
            TRY(tumble_get_body(world, ledger.first_wall + wall, &state));
            take_mean(state.force, state.impulse, marks, interval);
            take_mean(state.torque, state.angular_impulse, marks + 3, interval);
            write_row_start(stream, world);
            (void)fputc(',', stream);
            write_wall_name(stream, scene, wall);
            write_csv_numbers(stream, state.position, 3);
            write_csv_numbers(stream, state.orientation, 4);
            write_csv_numbers(stream, state.velocity, 3);
            write_csv_numbers(stream, state.spin, 3);
            write_csv_numbers(stream, state.force, 3);
            write_csv_numbers(stream, state.torque, 3);
            (void)fputc('\n', stream);
        }
    }
    return TUMBLE_OK;
}
