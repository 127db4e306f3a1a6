// Setting the stage from a definition that is resolved.
#include "core/memory.h"
#include "picture/axes.h"
#include "picture/painter.h"
#include "picture/palette.h"
#include "world/slice.h"

static const double golden_share = 0.6180339887498949;

static double fraction_of(double value) {
    return value - floor(value);
}

// A lattice with no two in a row or a column, whose middle is the pixel's.
static void spread_samples(picture_stage *stage) {
    static const float four_y[] = {0.625F, 0.125F, 0.875F, 0.375F};
    u32 count = stage->samples;
    for (u32 i = 0; i < count; i++) {
        stage->sample_x[i] = (float)((i + 0.5) / count);
        stage->sample_y[i] = count == 4 ? four_y[i] : (float)fraction_of(0.5 + (i - (count - 1) / 2.0) * golden_share);
    }
}

// Spirals over a sphere and over the sun's disc, dealt out so that neighbouring pixels get distant parts.
static void spread_lights(picture_stage *stage, vec3 sun) {
    static const u32 dither[PATTERN] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    const double sun_radius = 0.06;
    upright_axes across = axes_with_up(sun);
    u32 sets = DIVIDE_UP(stage->samples, SAMPLES_PER_LIGHT), count = sets * PATTERN;
    for (u32 i = 0; i < count; i++) {
        u32 turn = dither[i % PATTERN] + i / PATTERN * PATTERN;
        double share = (turn + 0.5) / count, angle = 2 * PI * turn * golden_share, ring = 2 * sqrt(share * (1 - share));
        stage->to_sky[i] =
            real3_narrow(vec3_scale(vec3_of(ring * cos(angle), ring * sin(angle), 1 - 2 * share), 0.999));
        vec3 aside = vec3_add_scaled(vec3_scale(across.x, cos(angle)), across.y, sin(angle));
        stage->to_sun[i] = real3_narrow(unit_along(vec3_add_scaled(sun, aside, sun_radius * sqrt(share))));
    }
}

static void set_camera(picture_stage *stage, const tumble_camera *camera) {
    vec3 offset = vec3_sub(vec3_load(camera->position), vec3_load(camera->target)), up = vec3_load(camera->up);
    upright_axes view = axes_of_view(unit_along(offset), up);
    stage->origin = vec3_load(camera->target);
    stage->unit = vec3_dot(offset, view.z), stage->per_unit = 1 / stage->unit;
    stage->eye = real3_narrow(view.z), stage->forward = real3_negated(stage->eye);
    stage->right = real3_narrow(view.x), stage->down = real3_negated(real3_narrow(view.y));
    stage->up = real3_narrow(up);
    stage->pixel = (float)(2 * tan(camera->field_of_view / 2) / stage->height);
    stage->is_orthographic = camera->orthographic != 0;
    // High over the viewer's left shoulder.
    vec3 sun = vec3_add_scaled(vec3_add_scaled(vec3_scale(view.z, 0.45), view.y, 0.45), view.x, -0.62);
    sun = unit_along(vec3_add_scaled(sun, up, vec3_dot(view.z, up) < -0.3 ? 0 : 0.45));
    stage->sun = real3_narrow(sun);
    spread_lights(stage, sun);
}

// The chequer's squares are a power of ten of the world's unit, or two or five times that.
static void set_surroundings(picture_stage *stage, const tumble_picture_def *def) {
    vec3 low = vec3_load(def->bounds_min), high = vec3_load(def->bounds_max);
    double margin = 0.02 * vec3_reach(vec3_sub(high, low)), in_view = 0.5 * stage->pixel * stage->height;
    double radius = vec3_length(vec3_sub(high, low)) / 2 * stage->per_unit;
    stage->low = on_stage(stage, vec3_sub(low, vec3_of(margin, margin, margin)));
    stage->high = on_stage(stage, vec3_add(high, vec3_of(margin, margin, margin)));
    stage->sky_range = (float)(0.3 * fmin(radius, 1.5 * in_view));
    stage->per_floor_square = (float)pow(1.9 * fmax(radius, in_view), -2);
    double side = round_step(0.25 * in_view * stage->unit);
    upright_axes axes = axes_with_up(vec3_load(def->camera.up));
    stage->floor_x = real3_narrow(vec3_scale(axes.x, stage->unit / side));
    stage->floor_y = real3_narrow(vec3_scale(axes.y, stage->unit / side));
    stage->floor_shift_x = CHEQUER_SHIFT + (float)fmod(vec3_dot(stage->origin, axes.x) / side, 2);
    stage->floor_shift_y = CHEQUER_SHIFT + (float)fmod(vec3_dot(stage->origin, axes.y) / side, 2);
}

// Fewer particles make larger spots. The gain is such that neither their number nor the picture's size sets the light.
static void set_glow(const tumble_painter *painter, picture_stage *stage) {
    world_range held = slice_worlds(painter->world);
    double count = fmax(1.0 * painter->subject.particle_count / (held.end - held.first), 1),
           side = MIN(stage->width, stage->height);
    stage->has_glow = painter->subject.particle_count && painter->row_things;
    stage->glow_width = (float)fmax(1.4, side * 0.028 * pow(stage->has_tree ? fmax(count, 30) : count, -0.3));
    stage->glow_gain = (float)(4 * side * side / (stage->has_tree ? fmax(count, 300) : count));
    stage->haze_share = (float)(0.8 * count / (count + 100)); // a few make no haze
    stage->haze_starts[0] = 0;
    for (u32 level = 0; level < HAZE_LEVELS; level++)
        stage->haze_starts[level + 1] =
            stage->haze_starts[level] + side_at_level(stage->width, level) * side_at_level(stage->height, level);
}

static tumble_status send_planes(tumble_painter *painter) {
    const picture_stage *stage = &painter->host_stage;
    ball *planes;
    TRY(ALLOCATE(planes, stage->plane_count, PICTURE));
    for (u32 i = 0; i < stage->plane_count; i++) {
        const drawn_shape *plane = painter->list.shapes + i;
        double height = vec3_dot(vec3_sub(stage->origin, plane->pose.position), plane_normal(plane));
        planes[i] = (ball){real3_narrow(plane_normal(plane)), (float)(height * stage->per_unit)};
    }
    tumble_status status = UPLOAD(painter->device, painter->planes, planes, stage->plane_count, PICTURE);
    free(planes);
    return status;
}

tumble_status picture_set_stage(tumble_painter *painter, const tumble_picture_def *def) {
    picture_stage *stage = &painter->host_stage;
    stage->width = (u32)def->width, stage->height = (u32)def->height, stage->samples = (u32)def->samples;
    stage->line_width = (float)fmax(0.6, def->height / 900.0);
    stage->first_shape = painter->row_things, stage->plane_count = (u32)painter->list.plane_count;
    stage->has_tree = (painter->subject.has_grains && painter->row_things) || painter->list.count > stage->plane_count;
    stage->is_by_group = def->colouring == TUMBLE_COLOUR_GROUP;
    stage->least_value = def->range[0], stage->per_value = 1 / (def->range[1] - def->range[0]);
    const double *behind = def->background;
    stage->background =
        real3_narrow(vec3_of(light_of_srgb(behind[0]), light_of_srgb(behind[1]), light_of_srgb(behind[2])));
    bool is_dark = real3_dot(stage->background, real3_of(0.2126F, 0.7152F, 0.0722F)) < 0.18F;
    if (is_dark != stage->is_dark || stage->srgb_curve[1] == 0)
        stage->is_dark = is_dark, palette_fill(stage);
    set_camera(stage, &def->camera);
    set_surroundings(stage, def);
    set_glow(painter, stage);
    spread_samples(stage);
    TRY(send_planes(painter));
    return UPLOAD(painter->device, painter->stage, stage, 1, PICTURE);
}
