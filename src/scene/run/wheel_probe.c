// The `wheel` probe. Up is against uniform gravity, or else z; forward is the way that the wheel would roll.
#include "core/compare.h"
#include "core/memory.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/table.h"
#include "world/part/gather.h"

const char wheel_header[] = TABLE_START "speed,rim_speed,slip,sinkage,pull,load,torque\n";

// The bed's surface is the median top of columns this many mean diameters wide.
static const double COLUMN_WIDTH = 1.5;

typedef struct wheel_frame {
    vec3 hub, axle, forward, up;
} wheel_frame;

typedef struct grain_top {
    tumble_id id; // first, for compare_u64
    double column[2], height, radius;
} grain_top;

static int by_height(const void *one, const void *other) {
    const grain_top *a = one, *b = other;
    return (a->height > b->height) - (a->height < b->height);
}

static int by_column(const void *one, const void *other) {
    const grain_top *a = one, *b = other;
    for (int i = 0; i < 2; i++)
        if (a->column[i] != b->column[i])
            return a->column[i] < b->column[i] ? -1 : 1;
    return by_height(b, a);
}

static vec3 nearest_offset(const tumble_domain_def *domain, vec3 offset) {
    double along[3];
    vec3_store(along, offset);
    for (int axis = 0; axis < 3; axis++)
        if (domain->periodic[axis])
            along[axis] = remainder(along[axis], domain->max[axis] - domain->min[axis]);
    return vec3_load(along);
}

static double median_top(grain_top *tops, size_t count, double width) {
    for (size_t i = 0; i < 2 * count; i++)
        tops[i / 2].column[i % 2] = floor(tops[i / 2].column[i % 2] / width);
    qsort(tops, count, sizeof *tops, by_column);
    size_t columns = 1;
    for (size_t i = 1; i < count; i++)
        if (tops[i].column[0] != tops[columns - 1].column[0] || tops[i].column[1] != tops[columns - 1].column[1])
            tops[columns++] = tops[i];
    qsort(tops, columns, sizeof *tops, by_height);
    return tops[columns / 2].height;
}

// The grains in the square from one to two radii ahead of the hub. Gives their number.
static size_t list_ahead(const row_source *from, const grain_census *census, wheel_frame frame, double radius,
                         grain_top *tops) {
    size_t count = 0;
    vec3 middle = vec3_add_scaled(frame.hub, frame.forward, 1.5 * radius), side = vec3_cross(frame.up, frame.forward);
    for (size_t i = 0; i < census->count; i++) {
        vec3 offset = nearest_offset(&from->scene->domain, vec3_sub(census->positions[i], middle));
        grain_top top = {from->world->part ? from->world->ids[census->first + i] : 0,
                         {vec3_dot(offset, frame.forward) + radius / 2, vec3_dot(offset, side) + radius / 2},
                         vec3_dot(offset, frame.up) + census->radii[i],
                         census->radii[i]};
        if (fmin(top.column[0], top.column[1]) >= 0 && fmax(top.column[0], top.column[1]) < radius)
            tops[count++] = top;
    }
    return count;
}

// Over the hub; NaN where there are no grains.
static tumble_status survey_ahead(const row_source *from, const grain_census *census, wheel_frame frame, double radius,
                                  double *height) {
    grain_top *tops;
    TRY(from->world->part ? world_refresh(from->world, DERIVED_IDS) : TUMBLE_OK);
    TRY(ALLOCATE(tops, census->count, "a wheel probe"));
    size_t count = list_ahead(from, census, frame, radius, tops);
    tumble_status status = team_collect(part_team(from->world), 0, &tops, &count, sizeof *tops, compare_u64);
    double diameters = 0;
    for (size_t i = 0; i < count; i++)
        diameters += 2 * tops[i].radius;
    *height = NAN;
    if (count)
        *height = median_top(tops, count, radius / fmax(floor(radius * (double)count / (COLUMN_WIDTH * diameters)), 1));
    free(tops);
    return status;
}

static tumble_status find_sinkage(row_source *from, const wheel_probe *wheel, wheel_frame frame, double *sinkage) {
    double height = wheel->surface - vec3_dot(frame.hub, frame.up);
    if (isnan(height)) {
        TRY(scene_take_census(from->scene, from->world, &from->census));
        grain_census own = scene_census_of_world(&from->census, from->index);
        TRY(survey_ahead(from, &own, frame, wheel->radius, &height));
    }
    *sinkage = height + wheel->radius * vec3_length(vec3_cross(frame.axle, frame.up));
    return TUMBLE_OK;
}

static vec3 unit_or(vec3 v, vec3 fallback) {
    return isnormal(vec3_length(v)) ? vec3_scale(v, 1 / vec3_length(v)) : fallback;
}

static wheel_frame frame_of(const tumble_scene *scene, const wheel_probe *wheel, const tumble_world *world,
                            const tumble_body_state *state, vec3 *hub_velocity) {
    scene_forces forces;
    scene_forces_at(scene, (double)tumble_steps_taken(world), &forces);
    quaternion turn = quaternion_load(state->orientation);
    vec3 spin = vec3_load(state->spin), hub = vec3_add(vec3_load(state->position), quaternion_turn(turn, wheel->hub));
    *hub_velocity =
        vec3_add(vec3_load(state->velocity), vec3_cross(spin, vec3_sub(hub, vec3_load(state->centre_of_mass))));
    wheel_frame frame = {hub, quaternion_turn(turn, wheel->axis),
                         .up = unit_or(vec3_scale(vec3_load(forces.uniform), -1), vec3_of(0, 0, 1))};
    frame.forward = unit_or(vec3_cross(frame.axle, frame.up), vec3_of(0, 0, 0));
    // The faster of its rim and its hub decides, so that a locked wheel which is towed goes forward too.
    if (wheel->radius * vec3_dot(spin, frame.axle) + vec3_dot(*hub_velocity, frame.forward) < 0)
        frame.axle = vec3_scale(frame.axle, -1), frame.forward = vec3_scale(frame.forward, -1);
    return frame;
}

tumble_status write_wheel_row(row_source *from, const wheel_probe *wheel, double *marks) {
    const tumble_scene *scene = from->scene;
    tumble_world *world = from->world;
    scene_ledger ledger;
    tumble_body_state state = {.size = sizeof state};
    vec3 velocity;
    double sinkage, interval = tumble_time(world) - marks[0];
    TRY(scene_read_ledger(scene, world, &ledger));
    TRY(tumble_get_body(world, scene_first_body(scene, &ledger, from->index) + wheel->copy, &state));
    wheel_frame frame = frame_of(scene, wheel, world, &state, &velocity);
    TRY(find_sinkage(from, wheel, frame, &sinkage));
    marks[0] = tumble_time(world);
    average_contacts(&state, marks + 1, interval);
    vec3 force = vec3_load(state.force), arm = vec3_sub(vec3_load(state.centre_of_mass), frame.hub);
    double speed = vec3_dot(velocity, frame.forward),
           rim_speed = wheel->radius * vec3_dot(vec3_load(state.spin), frame.axle);
    double faster = fmax(fabs(speed), fabs(rim_speed));
    const double row[] = {speed,
                          rim_speed,
                          faster > 0 ? (rim_speed - speed) / faster : 0,
                          sinkage,
                          vec3_dot(force, frame.forward),
                          vec3_dot(force, frame.up),
                          -vec3_dot(vec3_add(vec3_load(state.torque), vec3_cross(arm, force)), frame.axle)};
    write_row_start(from);
    write_csv_numbers(from->stream, row, COUNT_OF(row));
    (void)fputc('\n', from->stream);
    return TUMBLE_OK;
}
