// Listing the things to draw.
#include "picture/painter.h"
#include "picture/things.kernels.h"
#include "world/world.h"

tumble_status picture_sample_things(tumble_painter *painter, u32 first, u32 count, u32 wanted, thing_sample *samples) {
    TRY(MAKE_ROOM(painter->device, painter->samples, wanted, PICTURE));
    TRY(launch_picture_sample(painter->device, wanted, painter->things, painter->shapes, painter->row_things, first,
                              count, wanted, painter->samples));
    return buffer_read(painter->samples.buffer, 0, wanted, samples);
}

static tumble_status count_rows(tumble_painter *painter) {
    device *device = painter->device;
    const subject *rows = &painter->subject;
    const granular *grains = &painter->world->granular;
    u64 most_members = 1;
    for (size_t i = 0; i < grains->template_count; i++)
        most_members = MAX(most_members, grains->templates[i].member_count);
    REQUIRE(rows->row_count * most_members <= UINT32_MAX, "the clumps have too many spheres to draw");
    TRY(UPLOAD(device, painter->templates, grains->templates, grains->template_count, PICTURE));
    TRY(UPLOAD(device, painter->members, grains->members, grains->member_count, PICTURE));
    TRY(MAKE_ROOM(device, painter->starts, (size_t)rows->row_count + 1, PICTURE));
    TRY(scan_reserve(device, &painter->scan, rows->row_count + 1));
    TRY(launch_picture_count_rows(device, rows->row_count, painter->asked, rows->positions, rows->forms,
                                  painter->templates, painter->starts, rows->worlds));
    painter->row_things = 0;
    return rows->row_count
               ? scan_and_total(device, &painter->scan, painter->starts, rows->row_count, &painter->row_things)
               : TUMBLE_OK;
}

tumble_status picture_list_things(tumble_painter *painter, const tumble_picture_def *def) {
    device *device = painter->device;
    const subject *rows = &painter->subject;
    TRY(painter->recording ? recording_show(painter, def->colouring) : live_show(painter, def->colouring));
    listing asked = {vec3_load(def->cut_point),
                     vec3_load(def->cut_normal),
                     def->camera.follow,
                     (u32)def->world_index,
                     MIN((u32)def->colouring, (u32)BY_GIVEN),
                     rows->forms.buffer != NULL,
                     rows->values.buffer != NULL};
    thing nothing = {.kind = THING_ABSENT};
    TRY(UPLOAD(device, painter->asked, &asked, 1, PICTURE));
    TRY(UPLOAD(device, painter->followed, &nothing, 1, PICTURE));
    TRY(count_rows(painter));
    TRY(picture_begin_shapes(painter, def));
    REQUIRE((u64)painter->row_things + painter->list.count <= MOST_THINGS,
            "a picture holds at most %d particles, spheres and shapes", MOST_THINGS);
    TRY(MAKE_ROOM(device, painter->things, thing_count(painter), PICTURE));
    TRY(launch_picture_list_rows(device, rows->row_count, painter->asked, rows->positions, rows->forms,
                                 painter->templates, painter->starts, rows->velocities, rows->radii, rows->orientations,
                                 rows->ids, rows->groups, rows->values, painter->members, painter->things,
                                 painter->followed));
    return launch_picture_list_shapes(device, (u32)painter->list.count, painter->asked, rows->states, painter->begun,
                                      painter->shapes, painter->things, painter->row_things);
}

// The body that has the same place among those of another world, or else itself.
static size_t counterpart_in(const body_table *table, size_t body, u32 world_index) {
    size_t place = 0;
    for (size_t i = 0; i < body; i++)
        place += table->bodies[i].world == table->bodies[body].world;
    for (size_t i = 0; i < table->count; i++)
        if (table->bodies[i].world == world_index && place-- == 0)
            return i;
    return body;
}

static tumble_status find_followed_body(tumble_painter *painter, size_t body, thing *followed) {
    const tumble_world *world = painter->world;
    const body_table *table = &world->bodies;
    rigid_state state = {.position =
                             motion_at(table->motions[body], table->waypoints, tumble_time(world)).start.position};
    if (body_is_dynamic(table, body))
        TRY(buffer_read(painter->subject.states.buffer, body, 1, &state));
    *followed = (thing){state.position, .kind = THING_BODY};
    for (const collider *own = table->colliders; own < table->colliders + table->collider_count; own++) {
        vec3 middle = vec3_add(own->offset.position, quaternion_turn(own->offset.orientation, own->middle));
        if (own->body == body && own->solid.kind != SOLID_PLANE)
            followed->radius =
                fmax(followed->radius, vec3_length(vec3_sub(middle, world->dynamics.bodies[body].principal.position)) +
                                           vec3_length(own->half_sides));
    }
    return TUMBLE_OK;
}

tumble_status picture_find_followed(tumble_painter *painter, const tumble_picture_def *def, thing *followed) {
    tumble_id id = def->camera.follow;
    size_t body;
    TRY(buffer_read(painter->followed.buffer, 0, 1, followed));
    if (followed->kind != THING_ABSENT)
        return TUMBLE_OK;
    REQUIRE(!bodies_find(painter->world, id, &body), "the camera follows id %llu, which nothing has",
            (unsigned long long)id);
    return find_followed_body(painter, counterpart_in(&painter->world->bodies, body, (u32)def->world_index), followed);
}
