// Making painters, and asking about what they show.
#include "picture/painter.h"
#include "world/world.h"

#include "core/memory.h"
#include "core/sized.h"

tumble_status tumble_painter_create(tumble_world *world, tumble_painter **painter) {
    REQUIRE(world && painter, "the world, or the place for its painter, is NULL");
    TRY(ALLOCATE(*painter, 1, "a painter"));
    (*painter)->world = world, (*painter)->device = world->device;
    return TUMBLE_OK;
}

void tumble_painter_destroy(tumble_painter *painter) {
    if (!painter)
        return;
#define LIST_PAINTER_BUFFER(element, name) painter->name.buffer,
    buffer *buffers[] = {PAINTER_BUFFERS(LIST_PAINTER_BUFFER) painter->sort.spare_keys.buffer,
                         painter->sort.spare_values.buffer, painter->sort.scratch.buffer,
                         painter->sort.scan.scratch.buffer, painter->scan.scratch.buffer};
    (void)device_finish(painter->device);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (buffers[i])
            buffer_free(buffers[i]);
    free(painter->list.shapes), free(painter->list.things), free(painter->list.meshes);
    name_list_free(&painter->list.names);
    recording_close(painter->recording);
    free(painter);
}

double tumble_painter_time(const tumble_painter *painter) {
    return painter ? tumble_time(painter->world) : 0;
}

uint64_t tumble_painter_step(const tumble_painter *painter) {
    return painter ? tumble_steps_taken(painter->world) : 0;
}

tumble_status tumble_painter_device(const tumble_painter *painter, tumble_device_info *info) {
    REQUIRE(painter, "the painter is NULL");
    return tumble_world_device(painter->world, info);
}

static bool find_copy(const tumble_world *world, const char *name, size_t length, u32 world_index, u64 copy,
                      tumble_id *id) {
    const body_table *table = &world->bodies;
    for (size_t i = 0; i < table->count; i++) {
        const char *own = table->names.names[i];
        if (table->bodies[i].world == world_index && !world->dynamics.bodies[i].is_removed &&
            strncmp(own, name, length) == 0 && !own[length] && copy-- == 0) {
            *id = table->bodies[i].id;
            return true;
        }
    }
    return false;
}

tumble_status tumble_painter_find_body(const tumble_painter *painter, const char *name, int32_t world_index,
                                       tumble_id *id) {
    REQUIRE(painter && name && id, "the painter, the name or the place for the id is NULL");
    TRY(world_check_one(painter->world, world_index, "a picture shows one world"));
    if (find_copy(painter->world, name, strlen(name), (u32)world_index, 0, id))
        return TUMBLE_OK;
    const char *bracket = strrchr(name, '[');
    char *end = NULL;
    u64 copy = bracket ? strtoull(bracket + 1, &end, 10) : 0;
    REQUIRE(bracket && end > bracket + 1 && strcmp(end, "]") == 0 &&
                find_copy(painter->world, name, (size_t)(bracket - name), (u32)world_index, copy, id),
            "there is no body named \"%s\"", name);
    return TUMBLE_OK;
}

tumble_status tumble_widen_picture(tumble_painter *painter, tumble_picture_def *def) {
    tumble_picture_def whole;
    TRY(picture_read_def(painter, def, &whole));
    TRY(picture_list_things(painter, &whole));
    TRY(picture_survey(painter, &whole));
    return sized_write(def, &whole, "tumble_picture_def");
}

tumble_status tumble_resolve_picture(tumble_painter *painter, tumble_picture_def *def) {
    tumble_picture_def whole;
    TRY(picture_read_def(painter, def, &whole));
    TRY(picture_list_things(painter, &whole));
    TRY(picture_resolve(painter, &whole));
    return sized_write(def, &whole, "tumble_picture_def");
}
