// What the keys and the mouse do.
#include "viewer.h"

#include <ctype.h>

static const char *const help[][2] = {
    {"drag", "orbit"},
    {"right drag", "pan"},
    {"wheel", "zoom"},
    {"Ctrl or Shift, drag", "drag a body; push grains"},
    {"drag on the bar", "scrub"},
    {"Space", "pause or play"},
    {"Left, Right", "one step or frame"},
    {"Home, End", "the start; the end"},
    {"R", "reset"},
    {"+, -", "faster; slower"},
    {"C", "colouring"},
    {"W", "walls"},
    {"F", "frame the contents"},
    {"T", "track what is pointed at"},
    {"S", "screenshot"},
    {"Q, Esc", "quit"},
};

void viewer_put_help(viewer *self) {
    panels_put_help(&self->panels, help, (int)(sizeof help / sizeof *help));
}

void viewer_let_go(viewer *self) {
    if (self->has_changed_world)
        player_mark_change(&self->player, true);
    self->has_changed_world = false;
    self->drag = self->drag == DRAG_HAND ? DRAG_NONE : self->drag;
}

static void wind_to(viewer *self, uint64_t place) {
    viewer_let_go(self);
    player_wind_to(&self->player, place);
}

static void change_walls(viewer *self) {
    static const char *const names[] = {"as suits them", "cut away", "translucent", "opaque", "hidden"};
    self->look.walls = (self->look.walls + 1) % (TUMBLE_WALLS_HIDDEN + 1);
    viewer_say(self, "walls are %s", names[self->look.walls]);
}

static void change_pace(viewer *self, double factor) {
    player *own = &self->player;
    own->pace = fmax(0.25, fmin(factor * own->pace, 1e15));
    viewer_say(self, "playing at up to %.6g %s/s", own->pace, own->world ? "steps" : "frames");
}

static void track_pointed(viewer *self) {
    tumble_pick pick;
    if (viewer_check(self, look_pick(self, &pick)))
        self->followed = pick.kind == TUMBLE_PICK_WALL ? TUMBLE_NO_BODY : pick.id;
}

// These return whether the key was theirs.
static bool press_time_key(viewer *self, int key) {
    player *own = &self->player;
    uint64_t from = own->is_winding ? own->goal : own->place;
    switch (key) {
    case ' ':
        player_toggle(own);
        return true;
    case KEY_RIGHT:
    case KEY_LEFT:
        wind_to(self, key == KEY_RIGHT ? from + 1 : from - (from > 0));
        return true;
    case KEY_HOME:
    case KEY_END:
        wind_to(self, key == KEY_END ? own->last_place : 0);
        return true;
    case 'r':
        viewer_let_go(self);
        player_reset(own);
        look_forget_growth(self);
        return true;
    case '+':
    case '=':
    case '-':
        change_pace(self, key == '-' ? 0.5 : 2);
        return true;
    default:
        return false;
    }
}

static bool press_look_key(viewer *self, int key) {
    if (key == 'c')
        look_change_colouring(self);
    else if (key == 'w')
        change_walls(self);
    else if (key == 'f')
        viewer_check(self, look_reframe(self));
    else if (key == 't')
        track_pointed(self);
    else if (key == 's')
        viewer_check(self, look_save(self));
    else
        return false;
    return true;
}

static void press_key(viewer *self, int key) {
    self->shows_help ^= key == 'h' || key == '?';
    self->must_quit |= key == 'q' || key == KEY_ESCAPE;
    self->needs_frame = true;
    if (!press_time_key(self, key))
        self->needs_picture |= press_look_key(self, key);
}

static void take_hold(viewer *self) {
    const tumble_camera *camera = &self->look.camera;
    tumble_pick pick;
    if (!self->player.world) {
        viewer_say(self, "a finished run cannot be changed; view its scene.yaml");
    } else if (!self->player.is_winding && viewer_check(self, look_pick(self, &pick)) &&
               viewer_check(self, hand_close(&self->hand, self->player.world, self->look.world_index, &pick,
                                             orbit_forward(camera), orbit_height_at(camera, point_at(pick.point))))) {
        self->drag = self->hand.holds ? DRAG_HAND : DRAG_NONE;
        if (!self->hand.holds)
            viewer_say(self, "there is no dynamic body, grain or particle there");
        else if (self->hand.holds != TUMBLE_PICK_BODY && !self->player.is_playing)
            viewer_say(self, "these are pushed only while the scene plays");
        // Or the hand would chase a pointer that the camera carries along.
        self->followed = self->hand.holds ? TUMBLE_NO_BODY : self->followed;
    }
}

static void move_hand(viewer *self) {
    tumble_pick pick;
    if (!viewer_check(self, look_pick(self, &pick)))
        return;
    hand_aim(&self->hand, &pick);
    if (self->player.is_playing || self->hand.holds != TUMBLE_PICK_BODY)
        return;
    viewer_check(self, hand_act(&self->hand, self->player.world, 0));
    self->has_changed_world = self->needs_picture = true;
}

static void drag_by(viewer *self, double right, double down) {
    double height = fmax(picture_area().height, 1);
    if (self->drag == DRAG_TURN)
        orbit_turn(&self->look.camera, right / height, down / height);
    else if (self->drag == DRAG_PAN)
        orbit_pan(&self->look.camera, right / height, down / height), self->followed = TUMBLE_NO_BODY;
    else if (self->drag == DRAG_TIME)
        wind_to(self, (uint64_t)round(timeline_part_at(self->pointer_x) * (double)self->player.last_place));
    else if (self->drag == DRAG_HAND)
        move_hand(self);
    self->frames_itself &= self->drag != DRAG_PAN && self->drag != DRAG_HAND;
    self->needs_picture |= self->drag == DRAG_TURN || self->drag == DRAG_PAN;
}

static void press_button(viewer *self, event press) {
    viewer_let_go(self);
    self->drag = !press.is_main_button              ? DRAG_PAN
                 : press.y >= picture_area().height ? DRAG_TIME
                 : press.is_modified                ? DRAG_NONE
                                                    : DRAG_TURN;
    if (self->drag == DRAG_TIME)
        drag_by(self, 0, 0);
    else if (self->drag == DRAG_NONE)
        take_hold(self);
}

void viewer_handle(void *context, event happened) {
    viewer *self = context;
    double right = happened.x - self->pointer_x, down = happened.y - self->pointer_y;
    self->pointer_x = happened.x, self->pointer_y = happened.y;
    switch (happened.kind) {
    case EVENT_KEY:
        press_key(self, happened.key > 0 && happened.key < 128 ? tolower(happened.key) : happened.key);
        break;
    case EVENT_PRESS:
        press_button(self, happened);
        break;
    case EVENT_RELEASE:
        viewer_let_go(self);
        self->drag = DRAG_NONE;
        break;
    case EVENT_MOVE:
        drag_by(self, right, down);
        break;
    case EVENT_SCROLL:
        orbit_zoom(&self->look.camera, happened.notches);
        self->needs_picture = true, self->frames_itself = false;
        break;
    case EVENT_EXPOSE:
        self->needs_frame = true;
        break;
    }
}
