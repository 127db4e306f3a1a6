#include "scene/run/report/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In the figure's own units, which are about a pixel.
enum { WIDTH = 400, HEIGHT = 230, LEFT = 62, RIGHT = WIDTH - 14, TOP = 10, BOTTOM = HEIGHT - 36 };

// Long doubles, so that no range overflows.
typedef struct axis {
    long double least, most, tick;
    long double offset; // taken from labels whose differences would otherwise be in their last digits
    int from, to;       // in the figure
} axis;

static void include(axis *self, double value) {
    self->least = fminl(self->least, value);
    self->most = fmaxl(self->most, value);
}

// Ticks are 1, 2 or 5 times a power of ten.
static void choose_ticks(axis *self, long double margin) {
    long double span = self->most - self->least, size = fmaxl(fabsl(self->least), fabsl(self->most));
    long double room = span > 0 ? margin * span : size > 0 ? size / 2 : 1;
    if (span > 0 && span < 1e-3L * size) {
        long double unit = powl(10, ceill(log10l(span)));
        self->offset = roundl(self->least / unit) * unit;
    }
    self->least -= self->offset + room, self->most += room - self->offset;
    long double rough = (self->most - self->least) / 8, power = powl(10, floorl(log10l(rough)));
    self->tick = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
}

static double place_of_label(const axis *self, long double label) {
    return (double)(self->from + (self->to - self->from) * (label - self->least) / (self->most - self->least));
}

static double place_of(const axis *self, double value) {
    return place_of_label(self, value - self->offset);
}

// All of an axis's labels have exponents, or none.
static void write_label(FILE *page, const axis *self, long double label) {
    long double size = fmaxl(fabsl(self->least), fabsl(self->most));
    int exponent = size >= 1e6L || self->tick < 0.9e-4L ? (int)floorl(log10l(size)) : 0;
    (void)fprintf(page, "%s%.6Lg", label < 0 ? "−" : "", fabsl(label) / powl(10, exponent));
    if (exponent && label != 0)
        (void)fprintf(page, "e%s%d", exponent < 0 ? "−" : "", abs(exponent));
}

static void write_ticks(FILE *page, const axis *self, bool is_time) {
    long last = lrintl(floorl(self->most / self->tick + 1e-6L));
    for (long i = lrintl(ceill(self->least / self->tick - 1e-6L)); i <= last; i++) {
        double place = place_of_label(self, i * self->tick);
        if (is_time)
            (void)fprintf(page, "<path d='M%.1f %dV%d'/><text class='x' x='%.1f' y='%d'>", place, TOP, BOTTOM, place,
                          BOTTOM + 15);
        else
            (void)fprintf(page, "<path d='M%d %.1fH%d'/><text class='y' x='%d' y='%.1f'>", LEFT, place, RIGHT, LEFT - 6,
                          place);
        write_label(page, self, i * self->tick);
        (void)fputs("</text>", page);
    }
}

static void write_offset(FILE *page, const axis *self) {
    if (self->offset != 0)
        (void)fprintf(page, " %s %.16Lg", self->offset > 0 ? "−" : "+", fabsl(self->offset));
}

static void write_line(FILE *page, const plot_line *line, size_t number, const axis *time, const axis *value) {
    curve_point least = line->points[0], most = least;
    // A lone point is a line of no length, which shows as its round ends.
    (void)fprintf(page, "\n<polyline class='line%zu%s' points='", number, line->count > 1 ? "" : " lone");
    for (size_t i = 0; i < line->count || i < 2; i++) {
        curve_point point = line->points[i < line->count ? i : 0];
        (void)fprintf(page, "%.1f,%.1f ", place_of(time, point.time), place_of(value, point.value));
        least = point.value < least.value ? point : least;
        most = point.value > most.value ? point : most;
    }
    (void)fprintf(page, "'><title>%s: least %.9g at time %.9g, greatest %.9g at time %.9g</title></polyline>",
                  line->name, least.value, least.time, most.value, most.time);
}

bool plot_is_flat(const plot *self) {
    for (const plot_line *line = self->lines; line < self->lines + self->line_count; line++)
        for (size_t i = 1; i < line->count; i++)
            if (line->points[i].value != line->points[0].value)
                return false;
    return true;
}

void plot_write(FILE *page, const plot *self) {
    axis time = {INFINITY, -INFINITY, .from = LEFT, .to = RIGHT};
    axis value = {INFINITY, -INFINITY, .from = BOTTOM, .to = TOP};
    for (const plot_line *line = self->lines; line < self->lines + self->line_count; line++)
        for (size_t i = 0; i < line->count; i++)
            include(&time, line->points[i].time), include(&value, line->points[i].value);
    choose_ticks(&time, 0);
    choose_ticks(&value, 0.05L);
    (void)fprintf(page, "<figure><figcaption><b>%s", self->title);
    write_offset(page, &value);
    (void)fputs("</b>", page);
    for (size_t i = 0; i < self->line_count && self->line_count > 1; i++)
        (void)fprintf(page, " <span class='key line%zu'>%s</span>", i, self->lines[i].name);
    (void)fprintf(page, "</figcaption>\n<svg viewBox='0 0 %d %d' role='img' aria-label='%s against time'>", WIDTH,
                  HEIGHT, self->title);
    write_ticks(page, &time, true);
    write_ticks(page, &value, false);
    (void)fprintf(page, "<rect x='%d' y='%d' width='%d' height='%d'/><text x='%d' y='%d'>time", LEFT, TOP, RIGHT - LEFT,
                  BOTTOM - TOP, (LEFT + RIGHT) / 2, HEIGHT - 5);
    write_offset(page, &time);
    (void)fputs("</text>", page);
    for (size_t i = 0; i < self->line_count; i++)
        write_line(page, &self->lines[i], i, &time, &value);
    (void)fputs("</svg></figure>\n", page);
}
