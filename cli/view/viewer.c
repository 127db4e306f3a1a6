// The window's loop: take events, move time on, draw what has changed, and wait.
#include "viewer.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>

static const double frame_seconds = 1.0 / 60;
static const double slowest_drawing = 0.07, quickest_drawing = 0.015; // beyond these, moving pictures change detail
static const double rest_seconds = 0.2;                               // before a still picture is drawn finely
static const double status_seconds = 0.25, rate_seconds = 1, message_seconds = 4;

static volatile sig_atomic_t stop_signal;

static void ask_to_stop(int number) {
    stop_signal = number;
}

// So that no bookmark is left half saved. A second signal ends it at once.
static void catch_stop_signals(void) {
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART | SA_RESETHAND};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
}

void viewer_say(viewer *self, const char *format, ...) {
    char message[sizeof self->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (strcmp(message, self->message) != 0)
        report_error(EXIT_DONE, "%s", message);
    memcpy(self->message, message, sizeof message);
    self->message_until = clock_seconds() + message_seconds;
}

bool viewer_check(viewer *self, tumble_status status) {
    if (status)
        viewer_say(self, "%s", tumble_last_error());
    return status == TUMBLE_OK;
}

static bool is_moving(const viewer *self) {
    return self->player.is_playing || self->player.is_winding;
}

static void count_rate(viewer *self, uint64_t places) {
    double now = clock_seconds(), seconds = now - self->counted_since;
    self->counted_places += (double)places;
    bool is_due = seconds >= (self->rate > 0 ? rate_seconds : status_seconds) && self->counted_places > 0;
    if (is_due || !self->player.is_playing) {
        self->rate = self->player.is_playing ? self->counted_places / seconds : 0;
        self->counted_places = 0, self->counted_since = now;
    }
}

// Steps get as long as drawing takes, so that neither starves the other.
static void move_time_on(viewer *self, double elapsed) {
    player *own = &self->player;
    uint64_t due = player_take_due(own, elapsed);
    if (due && self->drag == DRAG_HAND) {
        player_mark_change(own, false);
        self->has_changed_world = true;
        if (!viewer_check(self, hand_act(&self->hand, own->world, due)))
            viewer_let_go(self);
    }
    self->needs_picture |= due || own->is_winding;
    if (!viewer_check(self, player_advance(own, due, fmax(0.75 * frame_seconds, self->drawing_seconds)))) {
        self->has_changed_world = false; // a world that has failed is none to wind back to
        viewer_let_go(self);
        if (own->world) // drawing it would fail too, and say less of why
            self->needs_picture = false, self->shown_detail = DETAIL_FINEST;
    }
    count_rate(self, due);
}

static tumble_status draw(viewer *self, int detail) {
    double start = clock_seconds();
    tumble_status status = look_draw(self, detail);
    self->drawn_at = clock_seconds(), self->drawn_for = picture_area();
    self->shown_detail = status ? DETAIL_FINEST : detail; // a failure is not tried again until something changes
    self->needs_picture = false, self->needs_frame = true;
    if (detail != self->moving_detail || status)
        return status;
    self->drawing_seconds = self->drawn_at - start;
    self->moving_detail += (self->drawing_seconds > slowest_drawing && detail < DETAIL_COARSEST) -
                           (self->drawing_seconds < quickest_drawing && detail > DETAIL_FINEST);
    return TUMBLE_OK;
}

static void draw_if_due(viewer *self) {
    rectangle area = picture_area();
    if (area.width < 1 || area.height < 1)
        return;
    if (self->needs_picture || memcmp(&area, &self->drawn_for, sizeof area) != 0)
        viewer_check(self, draw(self, self->moving_detail));
    else if (self->shown_detail != DETAIL_FINEST && clock_seconds() - self->drawn_at >= rest_seconds &&
             !is_moving(self) && self->drag == DRAG_NONE)
        viewer_check(self, draw(self, DETAIL_FINEST));
}

static void describe_play(const viewer *self, char *text, size_t room) {
    const player *own = &self->player;
    char pace[64], frame[64] = "";
    (void)snprintf(pace, sizeof pace, self->rate < 100 ? "%.3g %s/s" : "%.0f %s/s", self->rate,
                   own->world ? "steps" : "frames");
    if (!own->world)
        (void)snprintf(frame, sizeof frame, "frame %" PRIu64 " of %" PRIu64 ", ", own->place + 1, own->last_place + 1);
    (void)snprintf(text, room, "%s%s%s   |   %sstep %" PRIu64 ", time %.6g   |   colour: %s", self->message,
                   *self->message ? "   |   " : "",
                   own->is_winding    ? "winding"
                   : !own->is_playing ? "paused"
                   : self->rate > 0   ? pace
                                      : "playing",
                   frame, tumble_painter_step(own->painter), tumble_painter_time(own->painter),
                   tumble_colouring_name(self->look.colouring));
}

// The title repeats the bar, for task bars and screen readers, once the frame that goes with it is up.
static void show_frame(viewer *self) {
    const player *own = &self->player;
    char status[sizeof self->status], title[sizeof self->name + sizeof status + 8];
    double now = clock_seconds();
    if (now > self->message_until && !own->must_reload) // a failure stays up until the world is wound back
        *self->message = '\0';
    describe_play(self, status, sizeof status);
    bool has_news = strcmp(status, self->status) != 0 && (!is_moving(self) || now - self->status_at >= status_seconds);
    if (has_news)
        memcpy(self->status, status, sizeof status), self->status_at = now;
    if ((has_news || self->needs_frame) && screen_area().width > 0) {
        uint64_t place = own->is_winding && self->drag == DRAG_TIME ? own->goal : own->place;
        screen_put_picture(picture_area());
        panels_put_bar(&self->panels, self->status, own->last_place ? (double)place / (double)own->last_place : 0);
        if (self->shows_help)
            viewer_put_help(self);
        screen_swap();
    }
    self->needs_frame = false;
    (void)snprintf(title, sizeof title, "%s   |   %s", self->name, self->status);
    if (has_news)
        screen_set_title(title);
}

static double seconds_to_wait(const viewer *self, double frame_start) {
    if (is_moving(self))
        return self->player.is_winding ? 0 : frame_start + frame_seconds - clock_seconds();
    return rest_seconds;
}

// Time that passed while it was paused, or hung, is not made up.
static void run_loop(viewer *self) {
    bool was_playing = false;
    for (double last = clock_seconds(); !self->must_quit && !stop_signal;) {
        double now = clock_seconds();
        if (!was_playing)
            self->counted_since = now;
        move_time_on(self, was_playing ? fmin(now - last, 1) : 0);
        was_playing = self->player.is_playing, last = now;
        draw_if_due(self);
        show_frame(self);
        self->must_quit |= !screen_wait(seconds_to_wait(self, now));
    }
}

static int begin(viewer *self) {
    tumble_device_info device = {.size = sizeof device};
    tumble_status status = draw(self, self->moving_detail);
    if (status || (status = tumble_painter_device(self->player.painter, &device)))
        return report_status(status);
    const char *why_copied = screen_why_copied();
    printf("Drawing on %s %d (%s). Frames %s%s. Press H for the keys.\n", tumble_backend_name(device.backend),
           device.index, device.name, why_copied ? "are copied to OpenGL, since " : "reach OpenGL with no host copy",
           why_copied ? why_copied : "");
    (void)fflush(stdout);
    return EXIT_DONE;
}

// "scenes/drum.yaml" and "drum.out/" both give "drum".
static void take_name(viewer *self, const char *path) {
    size_t end = strlen(path), start;
    while (end && path[end - 1] == '/')
        end--;
    for (start = end; start && path[start - 1] != '/';)
        start--;
    (void)snprintf(self->name, sizeof self->name, "%.*s", (int)(end - start), path + start);
    char *dot = strrchr(self->name, '.');
    if (dot)
        *dot = '\0';
    if (!*self->name || *self->name == '.')
        (void)snprintf(self->name, sizeof self->name, "tumble");
}

int view_in_window(view_request *request) {
    viewer self = {.moving_detail = DETAIL_PLAIN + 1};
    take_name(&self, request->path);
    // A scene may take minutes to settle: a display that is no good is found out before that, and the window is shown
    // after it.
    const char *absence = screen_open();
    int exit_status = absence ? refuse_window(absence) : player_open(&self.player, request);
    if (exit_status == EXIT_DONE)
        exit_status = look_begin(&self, &request->look);
    if (exit_status == EXIT_DONE && (exit_status = begin(&self)) == EXIT_DONE) {
        screen_show(viewer_handle, &self);
        catch_stop_signals();
        run_loop(&self);
    }
    screen_close();
    panels_free(&self.panels);
    player_close(&self.player);
    if (stop_signal)
        (void)raise(stop_signal);
    return exit_status;
}
