#include "panels.h"

#include <stdio.h>
#include <stdlib.h>

// In points.
enum { BAR_HEIGHT = 40, MARGIN = 10, TIMELINE_TOP = 8, TIMELINE_HEIGHT = 4, TEXT_HEIGHT = 10, ROW_HEIGHT = 20 };

static const uint8_t paper[4] = {28, 31, 36, 255}, ink[4] = {232, 234, 237, 255};
static const uint8_t played[4] = {86, 180, 233, 255}, unplayed[4] = {74, 80, 89, 255};

static int pixels_in(double points) {
    return (int)lround(points * screen_scale());
}

rectangle picture_area(void) {
    rectangle area = screen_area();
    area.height -= pixels_in(BAR_HEIGHT);
    return area;
}

void picture_resize(int width, int height) {
    screen_resize(width, height + pixels_in(BAR_HEIGHT));
}

double timeline_part_at(double x) {
    return fmax(0, fmin((x - pixels_in(MARGIN)) / (screen_area().width - 2 * pixels_in(MARGIN)), 1));
}

static void fill(struct panel *self, rectangle box, const uint8_t colour[4]) {
    for (int y = box.y < 0 ? 0 : box.y; y < box.y + box.height && y < self->place.height; y++)
        for (int x = box.x < 0 ? 0 : box.x; x < box.x + box.width && x < self->place.width; x++)
            memcpy(self->pixels + 4 * ((size_t)y * (size_t)self->place.width + (size_t)x), colour, 4);
}

// Returns whether it is now blank, and has to be lettered.
static bool renew(struct panel *self, rectangle place, const char *text) {
    if (self->pixels && memcmp(&place, &self->place, sizeof place) == 0 && strcmp(text, self->text) == 0)
        return false;
    free(self->pixels);
    self->pixels = malloc(4 * (size_t)place.width * (size_t)place.height);
    self->place = place;
    (void)snprintf(self->text, sizeof self->text, "%s", text);
    if (self->pixels)
        fill(self, (rectangle){0, 0, place.width, place.height}, paper);
    return self->pixels != NULL;
}

static void letter(struct panel *self, double x, double y, const char *text, const uint8_t colour[4]) {
    tumble_text_def def = tumble_default_text(text);
    def.x = x, def.y = y, def.height = pixels_in(TEXT_HEIGHT);
    memcpy(def.colour, colour, sizeof def.colour);
    memcpy(def.edge, paper, sizeof def.edge);
    (void)tumble_write_text(&def, self->pixels, self->place.width, self->place.height);
}

void panels_put_bar(panels *self, const char *status, double part_played) {
    static const char hint[] = "H for keys";
    struct panel *bar = &self->bar;
    rectangle above = picture_area();
    int margin = pixels_in(MARGIN), length = above.width - 2 * margin, text_height = pixels_in(TEXT_HEIGHT);
    if (renew(bar, (rectangle){0, above.height, above.width, pixels_in(BAR_HEIGHT)}, status)) {
        double middle = bar->place.height - pixels_in(14), hint_width = tumble_text_width(hint, text_height);
        letter(bar, margin, middle, status, ink);
        if (tumble_text_width(status, text_height) + 2 * margin + hint_width < length)
            letter(bar, margin + length - hint_width, middle, hint, played);
    }
    if (!bar->pixels)
        return;
    int top = pixels_in(TIMELINE_TOP), height = pixels_in(TIMELINE_HEIGHT), done = (int)lround(part_played * length);
    fill(bar, (rectangle){0, top - height, above.width, 3 * height}, paper);
    fill(bar, (rectangle){margin, top, length, height}, unplayed);
    fill(bar, (rectangle){margin, top, done, height}, played);
    fill(bar, (rectangle){margin + done - height / 2, top - height, height, 3 * height}, ink);
    screen_put_panel(bar->place, bar->pixels);
}

void panels_put_help(panels *self, const char *const (*rows)[2], int count) {
    int margin = pixels_in(MARGIN), row_height = pixels_in(ROW_HEIGHT);
    double widths[2] = {0};
    for (int i = 0; i < 2 * count; i++)
        widths[i % 2] = fmax(widths[i % 2], tumble_text_width(rows[i / 2][i % 2], pixels_in(TEXT_HEIGHT)));
    rectangle place = {margin, margin, (int)(widths[0] + widths[1]) + 4 * margin, count * row_height + margin};
    if (renew(&self->help, place, ""))
        for (int i = 0; i < count; i++) {
            letter(&self->help, margin, margin / 2.0 + (i + 0.5) * row_height, rows[i][0], played);
            letter(&self->help, 3 * margin + widths[0], margin / 2.0 + (i + 0.5) * row_height, rows[i][1], ink);
        }
    if (self->help.pixels)
        screen_put_panel(place, self->help.pixels);
}

void panels_free(panels *self) {
    free(self->bar.pixels);
    free(self->help.pixels);
}
