// The picture: choosing how it looks, drawing it, and saving it.
#include "viewer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { FRAMES_SURVEYED = 4 };

static void set_detail(viewer *self, int detail) {
    tumble_picture_def *look = &self->look;
    rectangle area = picture_area();
    double shrinking = fmax(fmax(detail, 1), fmax(area.width, area.height) / TUMBLE_MAX_PICTURE_SIDE);
    look->width = (int32_t)fmax(area.width / shrinking, 1), look->height = (int32_t)fmax(area.height / shrinking, 1);
    look->samples = detail == DETAIL_FINEST ? self->asked.samples : 1;
}

static void hold_nothing(viewer *self) {
    for (int axis = 0; axis < 3; axis++)
        self->held_min[axis] = self->held_max[axis] = NAN;
}

// Ending on the first. One that cannot be read is told of when it is played.
static tumble_status survey_frames(viewer *self) {
    const player *run = &self->player;
    for (uint64_t i = FRAMES_SURVEYED; i > 0 && run->last_place; i--)
        if (tumble_load_frame(run->painter, run->last_place * i / FRAMES_SURVEYED) == TUMBLE_OK)
            TRY(tumble_widen_picture(run->painter, &self->look));
    TRY(run->last_place ? tumble_load_frame(run->painter, 0) : TUMBLE_OK);
    return tumble_widen_picture(run->painter, &self->look);
}

// The range is left open, since that of the first moment would not suit the rest.
static tumble_status resolve(viewer *self) {
    tumble_picture_def made = self->look;
    TRY(tumble_resolve_picture(self->player.painter, &made));
    memcpy(made.range, self->look.range, sizeof made.range);
    self->look = made;
    return TUMBLE_OK;
}

static tumble_status frame_first_picture(viewer *self) {
    tumble_picture_def *look = &self->look;
    const tumble_picture_def *asked = &self->asked;
    if (!self->player.scene)
        TRY(survey_frames(self));
    if (!isnan(asked->range[0]))
        memcpy(look->range, asked->range, sizeof look->range);
    if (!isnan(asked->bounds_min[0])) {
        memcpy(look->bounds_min, asked->bounds_min, sizeof look->bounds_min);
        memcpy(look->bounds_max, asked->bounds_max, sizeof look->bounds_max);
    }
    self->orbited_to = tumble_painter_time(self->player.painter);
    return resolve(self);
}

// A scene's size and samples are meant for print.
int look_begin(viewer *self, const look_options *typed) {
    const player *source = &self->player;
    tumble_picture_def usual = tumble_default_picture(), *asked = &self->asked;
    *asked = usual;
    tumble_status status = source->scene ? tumble_scene_look(source->scene, source->painter, asked)
                                         : tumble_painter_look(source->painter, asked);
    if (status)
        return report_status(status);
    asked->width = usual.width, asked->height = usual.height, asked->samples = usual.samples;
    if (!read_look_options(typed, source->painter, asked))
        return EXIT_BAD_INPUT;
    picture_resize(asked->width, asked->height);
    self->look = *asked;
    self->look.shows_time = false; // the bar does
    self->followed = asked->camera.follow;
    self->frames_itself = source->scene && self->followed == TUMBLE_NO_BODY && asked->camera.zoom == 1 &&
                          isnan(asked->camera.position[0]) && isnan(asked->camera.target[0]) &&
                          isnan(asked->bounds_min[0]);
    hold_nothing(self);
    return report_status(frame_first_picture(self));
}

// Widens what is held to the contents, and frames that from the side that the camera is on.
static tumble_status frame_contents(viewer *self) {
    tumble_picture_def earlier = self->look, widened = earlier, *look = &self->look;
    point back = scaled(orbit_forward(&look->camera), -1);
    memcpy(widened.bounds_min, self->held_min, sizeof self->held_min);
    memcpy(widened.bounds_max, self->held_max, sizeof self->held_max);
    TRY(tumble_widen_picture(self->player.painter, &widened));
    for (int axis = 0; axis < 3; axis++) {
        look->bounds_min[axis] = self->held_min[axis] = widened.bounds_min[axis];
        look->bounds_max[axis] = self->held_max[axis] = widened.bounds_max[axis];
        look->camera.position[axis] = look->camera.target[axis] = NAN;
    }
    tumble_status status = resolve(self);
    if (status) {
        *look = earlier;
        return status;
    }
    point target = point_at(look->camera.target);
    point_store(plus(target, length_of(minus(point_at(look->camera.position), target)), back), look->camera.position);
    return TUMBLE_OK;
}

tumble_status look_reframe(viewer *self) {
    hold_nothing(self);
    self->followed = TUMBLE_NO_BODY;
    self->frames_itself = self->player.scene != NULL;
    return frame_contents(self);
}

static void restore_range(viewer *self) {
    for (int end = 0; end < 2; end++)
        self->look.range[end] = self->look.colouring == self->asked.colouring ? self->asked.range[end] : NAN;
}

void look_forget_growth(viewer *self) {
    hold_nothing(self);
    if (self->player.scene)
        restore_range(self);
}

// It passes over those that cannot be drawn, as forces cannot from snapshots.
void look_change_colouring(viewer *self) {
    tumble_picture_def trial = self->look;
    do {
        trial.colouring = tumble_colouring_name(trial.colouring + 1) ? trial.colouring + 1 : TUMBLE_COLOUR_GROUP;
        trial.range[0] = trial.range[1] = NAN;
    } while (trial.colouring != TUMBLE_COLOUR_GROUP && tumble_widen_picture(self->player.painter, &trial));
    self->look.colouring = trial.colouring;
    restore_range(self);
}

// The camera keeps its offset. What has left the world is no longer followed.
static void follow(viewer *self) {
    tumble_camera earlier = self->look.camera, *camera = &self->look.camera;
    camera->follow = self->followed;
    point_store(minus(point_at(camera->position), point_at(camera->target)), camera->position);
    if (resolve(self))
        *camera = earlier, self->followed = TUMBLE_NO_BODY;
}

// It only ever widens, so that colours keep their meaning from frame to frame.
static tumble_status widen_range(viewer *self) {
    tumble_picture_def widened = self->look;
    TRY(tumble_widen_picture(self->player.painter, &widened));
    memcpy(self->look.range, widened.range, sizeof widened.range);
    return TUMBLE_OK;
}

tumble_status look_draw(viewer *self, int detail) {
    set_detail(self, detail);
    if (self->followed != TUMBLE_NO_BODY)
        follow(self);
    else if (self->frames_itself)
        TRY(frame_contents(self));
    double time = tumble_painter_time(self->player.painter);
    if (self->asked.camera.orbit != 0)
        orbit_circle(&self->look.camera, self->asked.camera.orbit * (time - self->orbited_to), 0);
    self->orbited_to = time;
    bool has_own_range = self->look.colouring == self->asked.colouring && !isnan(self->asked.range[0]);
    if (self->look.colouring != TUMBLE_COLOUR_GROUP && !has_own_range)
        TRY(widen_range(self));
    return screen_draw(self->player.painter, &self->look);
}

tumble_status look_pick(viewer *self, tumble_pick *pick) {
    const tumble_picture_def *look = &self->look;
    double x = self->pointer_x * look->width / self->drawn_for.width;
    double y = self->pointer_y * look->height / self->drawn_for.height;
    *pick = (tumble_pick){.size = sizeof *pick};
    return tumble_pick_at(self->player.painter, (int32_t)fmax(0, fmin(x, look->width - 1)),
                          (int32_t)fmax(0, fmin(y, look->height - 1)), pick);
}

tumble_status look_save(viewer *self) {
    char path[sizeof self->name + 64];
    uint64_t step = tumble_painter_step(self->player.painter);
    (void)snprintf(path, sizeof path, "%s-%09" PRIu64 ".png", self->name, step);
    for (unsigned copy = 2; access(path, F_OK) == 0; copy++)
        (void)snprintf(path, sizeof path, "%s-%09" PRIu64 "-%u.png", self->name, step, copy);
    set_detail(self, DETAIL_FINEST);
    tumble_picture_def look = self->look;
    look.shows_time = self->asked.shows_time;
    uint8_t *pixels = malloc(4 * (size_t)look.width * (size_t)look.height);
    tumble_status status = tumble_draw(self->player.painter, &look, pixels);
    if (!status && !(status = tumble_write_png(path, pixels, look.width, look.height)))
        viewer_say(self, "wrote %s", path);
    free(pixels);
    return status;
}
