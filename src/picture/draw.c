// The stages of a picture, and reading it back.
#include "core/sized.h"
#include "picture/develop.kernels.h"
#include "picture/look.kernels.h"
#include "picture/painter.h"

static tumble_status queue_looking(tumble_painter *painter) {
    const picture_stage *stage = &painter->host_stage;
    u32 tiles = DIVIDE_UP(stage->width, TILE_WIDTH) * DIVIDE_UP(stage->height, TILE_HEIGHT);
    const tumble_painter *held = painter;
    TRY(MAKE_ROOM(painter->device, painter->surfaces, stage->width * stage->height, PICTURE));
    TRY(MAKE_ROOM(painter->device, painter->lights, stage->width * stage->height, PICTURE));
    TRY(MAKE_ROOM(painter->device, painter->felt, stage->width * stage->height, PICTURE));
    return launch_picture_look(painter->device, tiles * TILE_WIDTH * TILE_HEIGHT EACH(FROM_HELD, SCENERY_PARAMETERS),
                               painter->surfaces, painter->lights, painter->felt);
}

// The share of a level that comes from those above it. Haze reaches a fortieth of the picture, whatever its size.
static double coarser_share(const picture_stage *stage, u32 level) {
    double spare_levels = log2(MIN(stage->width, stage->height) / 40.0) - level;
    return (level ? 0.72 : stage->haze_share) * fmax(0, fmin(spare_levels, 1));
}

static tumble_status queue_glow(tumble_painter *painter) {
    device *device = painter->device;
    const picture_stage *stage = &painter->host_stage;
    const u32 *starts = stage->haze_starts;
    size_t pixels = starts[1];
    TRY(MAKE_ROOM(device, painter->glow_sums, pixels * GLOW_WORDS, PICTURE));
    TRY(MAKE_ROOM(device, painter->glow_marks, pixels, PICTURE));
    TRY(MAKE_ROOM(device, painter->hazes, starts[HAZE_LEVELS], PICTURE));
    TRY(buffer_zero(painter->glow_sums.buffer, 0, pixels * GLOW_WORDS));
    TRY(buffer_zero(painter->glow_marks.buffer, 0, pixels));
    TRY(launch_picture_glow(device, painter->row_things, painter->stage, painter->things, painter->surfaces,
                            painter->glow_sums, painter->glow_marks));
    for (u32 level = 0; level < HAZE_LEVELS; level++)
        TRY(launch_picture_haze(device, starts[level + 1] - starts[level], painter->stage, painter->glow_sums, level,
                                painter->hazes));
    for (u32 level = HAZE_LEVELS - 1; level-- > 0;)
        TRY(launch_picture_spread_haze(device, starts[level + 1] - starts[level], painter->stage, level,
                                       coarser_share(stage, level), painter->hazes));
    return TUMBLE_OK;
}

tumble_status tumble_draw(tumble_painter *painter, const tumble_picture_def *def, uint8_t *pixels) {
    tumble_picture_def whole;
    TRY(picture_read_def(painter, def, &whole));
    TRY(picture_list_things(painter, &whole));
    TRY(picture_resolve(painter, &whole));
    painter->has_picture = false;
    TRY(picture_set_stage(painter, &whole));
    if (painter->host_stage.has_tree)
        TRY(picture_build_tree(painter));
    TRY(queue_looking(painter));
    if (painter->host_stage.has_glow)
        TRY(queue_glow(painter));
    u32 count = (u32)(whole.width * whole.height);
    TRY(MAKE_ROOM(painter->device, painter->pixels, count, PICTURE));
    TRY(MAKE_ROOM(painter->device, painter->by_rows, count, PICTURE));
    TRY(launch_picture_smooth_rows(painter->device, count, painter->stage, painter->surfaces, painter->felt,
                                   painter->by_rows));
    TRY(launch_picture_develop(painter->device, count, painter->stage, painter->surfaces, painter->lights,
                               painter->by_rows, painter->hazes, painter->pixels));
    TRY(picture_add_labels(painter, &whole));
    TRY(device_finish(painter->device));
    painter->has_picture = true;
    // Later listings go to the other buffer, so that these things last for picking.
    thing_buffer spare = painter->drawn_things;
    painter->drawn_things = painter->things, painter->things = spare;
    return pixels ? tumble_get_picture(painter, pixels) : TUMBLE_OK;
}

static tumble_status require_picture(const tumble_painter *painter, const void *place) {
    REQUIRE(painter && place, "the painter, or the place for what it gives, is NULL");
    REQUIRE(painter->has_picture, "the painter has drawn no picture yet");
    return TUMBLE_OK;
}

tumble_status tumble_get_picture(tumble_painter *painter, uint8_t *pixels) {
    TRY(require_picture(painter, pixels));
    return buffer_read(painter->pixels.buffer, 0, painter->host_stage.width * painter->host_stage.height, pixels);
}

const void *tumble_picture_on_device(const tumble_painter *painter) {
    bool is_there = painter && painter->has_picture && painter->device->info.backend != TUMBLE_BACKEND_OPENCL;
    return is_there ? painter->pixels.buffer->memory.handle : NULL;
}

static vec3 in_world(const picture_stage *stage, real3 point) {
    return vec3_add_scaled(stage->origin, real3_widen(point), stage->unit);
}

tumble_status tumble_pick_at(tumble_painter *painter, int32_t x, int32_t y, tumble_pick *pick) {
    TRY(require_picture(painter, pick));
    const picture_stage *stage = &painter->host_stage;
    REQUIRE((u32)x < stage->width && (u32)y < stage->height, "pixel %d, %d is outside a picture of %u by %u", x, y,
            stage->width, stage->height);
    u32 pixel = (u32)y * stage->width + (u32)x, mark = 0;
    pixel_surface surface;
    TRY(buffer_read(painter->surfaces.buffer, pixel, 1, &surface));
    if (stage->has_glow)
        TRY(buffer_read(painter->glow_marks.buffer, pixel, 1, &mark));
    sight_line line = line_through(stage, (float)x + 0.5F, (float)y + 0.5F);
    real3 level = real3_add_scaled(line.origin, line.direction, 1 / real3_dot(line.direction, stage->forward));
    thing found = {.id = TUMBLE_NO_BODY, .kind = THING_ABSENT};
    if (mark || surface.thing != NO_THING)
        TRY(buffer_read(painter->drawn_things.buffer, mark ? mark - 1 : surface.thing, 1, &found));
    tumble_pick made = {sizeof made, (tumble_pick_kind)(found.kind == THING_CORD ? THING_ABSENT : found.kind),
                        .id = found.id};
    vec3_store(made.point, mark ? found.centre : in_world(stage, found.kind ? surface.point : level));
    vec3_store(made.origin, in_world(stage, line.origin));
    vec3_store(made.direction, real3_widen(line.direction));
    return sized_write(pick, &made, "tumble_pick");
}
