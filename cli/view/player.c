#include "player.h"

#include <time.h>

static const double seconds_to_play = 10;                            // the whole of a scene, at first
static const double frames_a_second = 20;                            // of a finished run, at first
static const double least_mark_spacing = 0.5, least_mark_costs = 20; // bookmarks take a twentieth of the time at most

double clock_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void mark(player *self) {
    double start = clock_seconds();
    bookmarks_add(&self->bookmarks, self->world);
    self->marking_seconds = clock_seconds() - start;
    self->unmarked_seconds = 0;
}

// From a bookmark or, failing that, from the scene. After a failure the earlier world is still there.
static tumble_status load_world(player *self, const bookmark *from) {
    tumble_world *world = from ? bookmark_load(from, &self->device) : NULL;
    tumble_painter *painter;
    bool is_built = !world;
    TRY(is_built ? tumble_scene_build(self->scene, &self->device, &world) : TUMBLE_OK);
    tumble_status status = tumble_painter_create(world, &painter);
    if (status) {
        tumble_world_destroy(world);
        return status;
    }
    tumble_painter_destroy(self->painter);
    tumble_world_destroy(self->world);
    self->world = world, self->painter = painter;
    self->place = tumble_steps_taken(world);
    self->must_reload = false;
    if (is_built) {
        bookmarks_clear(&self->bookmarks);
        mark(self);
    }
    return TUMBLE_OK;
}

int player_open(player *self, view_request *request) {
    *self = (player){.is_playing = !request->starts_paused, .pace = frames_a_second, .batch = 1};
    if (request->is_folder) {
        if (!read_device_options(&request->scene.device, &self->device))
            return EXIT_BAD_INPUT;
        tumble_status status = tumble_painter_open(request->path, &self->device, &self->painter);
        self->last_place = status ? 0 : tumble_frame_count(self->painter) - 1;
        self->is_playing &= self->last_place > 0;
        self->pace = fmin(self->pace, fmax((double)self->last_place / 2, 1));
        return report_status(status);
    }
    int exit_status = load_scene(request->path, &request->scene, &self->scene, &self->device);
    if (exit_status != EXIT_DONE)
        return exit_status;
    self->last_place = tumble_scene_steps(self->scene);
    self->is_playing &= self->last_place > 0;
    self->pace = fmax((double)self->last_place / seconds_to_play, frames_a_second);
    return report_status(load_world(self, NULL));
}

void player_close(player *self) {
    bookmarks_clear(&self->bookmarks);
    tumble_painter_destroy(self->painter);
    tumble_world_destroy(self->world);
    tumble_scene_destroy(self->scene);
}

// It calls off a long wind. At the end, a live scene goes on and a finished run starts again.
void player_toggle(player *self) {
    bool is_far = self->is_winding && self->world && self->goal > self->place + self->batch;
    self->is_playing = !self->is_playing && !is_far;
    self->is_winding &= !is_far;
    self->owed = 0;
    if (self->is_playing && !self->is_winding && !self->world && self->place == self->last_place)
        self->is_winding = true, self->goal = 0;
}

void player_wind_to(player *self, uint64_t place) {
    self->goal = self->world || place < self->last_place ? place : self->last_place;
    self->is_winding = true, self->is_playing = false;
}

void player_reset(player *self) {
    bookmarks_drop_from(&self->bookmarks, 0);
    self->goal = self->changed_until = 0;
    self->is_winding = self->must_reload = true;
    if (self->world)
        self->last_place = tumble_scene_steps(self->scene);
}

void player_mark_change(player *self, bool has_ended) {
    bookmarks_drop_from(&self->bookmarks, self->place);
    self->changed_until = self->place;
    if (has_ended && self->bookmarks.count)
        mark(self);
}

uint64_t player_take_due(player *self, double elapsed) {
    if (!self->is_playing || self->is_winding)
        return 0;
    uint64_t end = self->world ? tumble_scene_steps(self->scene) : self->last_place;
    double most = self->place < end ? (double)(end - self->place) : self->world ? INFINITY : 0;
    double owed = self->owed + self->pace * elapsed;
    self->owed = owed - floor(owed);
    return (uint64_t)fmin(fmin(owed, most), self->world ? (double)self->batch : INFINITY);
}

static tumble_status take_steps(player *self, uint64_t steps, double budget) {
    double start = clock_seconds();
    tumble_status status = tumble_scene_step(self->scene, self->world, steps);
    double took = fmax(clock_seconds() - start, 1e-9);
    self->place = tumble_steps_taken(self->world);
    self->last_place = self->place > self->last_place ? self->place : self->last_place;
    self->must_reload = status != TUMBLE_OK;
    TRY(status);
    // A few steps say little of how long many would take, unless they were already too many.
    if (steps == self->batch || took > budget)
        self->batch = (uint64_t)fmax(1, (double)steps * fmin(budget / took, 4));
    self->unmarked_seconds += took;
    if (self->unmarked_seconds >= fmax(least_mark_spacing, least_mark_costs * self->marking_seconds))
        mark(self);
    return TUMBLE_OK;
}

// Steps give the same bits however they are split, so going on from a bookmark retraces what was seen.
static tumble_status wind_world(player *self, double budget) {
    const bookmark *nearest = bookmarks_find(&self->bookmarks, self->goal);
    if (self->must_reload || self->goal < self->place || (nearest && nearest->step > self->place))
        TRY(load_world(self, nearest));
    uint64_t left = self->goal - self->place;
    return left ? take_steps(self, left < self->batch ? left : self->batch, budget) : TUMBLE_OK;
}

// A frame that cannot be read is still moved to, so that those beyond it can be reached.
static tumble_status show_frame(player *self, uint64_t frame) {
    self->place = frame;
    return tumble_load_frame(self->painter, frame);
}

tumble_status player_advance(player *self, uint64_t due, double budget) {
    tumble_status status = TUMBLE_OK;
    if (self->is_winding) {
        status = self->world ? wind_world(self, budget) : show_frame(self, self->goal);
        self->is_winding = !status && self->place != self->goal;
    } else if (due) {
        if (self->place < self->changed_until) { // it now takes another course than the pointer gave it
            bookmarks_drop_from(&self->bookmarks, self->place + 1);
            self->changed_until = self->place;
        }
        status = self->world ? take_steps(self, due, budget) : show_frame(self, self->place + due);
        self->is_playing &= self->place != (self->world ? tumble_scene_steps(self->scene) : self->last_place);
    }
    self->is_playing &= !status && (self->world || self->last_place);
    return status;
}
