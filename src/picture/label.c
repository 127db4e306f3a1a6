#include "picture/label.h"

#include "core/memory.h"
#include "geometry/triangle_tree.h"
#include "picture/glyphs.h"

enum { LETTER_GAP = 6, MOST_STROKES = 128, DEGREES_PER_STROKE = 12, STRETCH = 32 };

// A letter as straight strokes, in pixels.
typedef struct outline {
    vec3 from[MOST_STROKES], to[MOST_STROKES], pen;
    size_t count;
    vec3 corner;
    double scale;
} outline;

tumble_status label_open(label *sheet) {
    return ALLOCATE(sheet->pixels, (size_t)sheet->width * (size_t)sheet->height, "a picture's lettering");
}

static void blend(label *sheet, i32 x, i32 y, u32 colour, double cover) {
    if (x < 0 || y < 0 || x >= sheet->width || y >= sheet->height || cover <= 0)
        return;
    u32 *pixel = sheet->pixels + y * sheet->width + x, mixed = 0;
    cover = fmin(cover, 1), colour |= 0xff000000U;
    for (u32 shift = 0; shift < 32; shift += 8)
        mixed |= (u32)(cover * (colour >> shift & 255) + (1 - cover) * (*pixel >> shift & 255) + 0.5) << shift;
    *pixel = mixed;
}

void label_fill_box(label *sheet, i32 left, i32 top, i32 width, i32 height, u32 colour) {
    for (i32 y = top; y < top + height; y++)
        for (i32 x = left; x < left + width; x++)
            blend(sheet, x, y, colour, 1);
}

// Inks all that lies within `radius` of the strokes. It goes by stretches of a row, and each stroke visits only the
// pixels near it, or lettering would take a good part of a GPU's picture.
static void ink_stretch(label *sheet, const outline *shape, i32 left, i32 y, double radius, u32 colour) {
    double squares[STRETCH], reach = radius + 0.5;
    for (i32 x = 0; x < STRETCH; x++)
        squares[x] = INFINITY;
    for (size_t i = 0; i < shape->count; i++) {
        vec3 from = shape->from[i], to = shape->to[i];
        if (y + 0.5 < MIN(from.y, to.y) - reach || y + 0.5 > MAX(from.y, to.y) + reach)
            continue;
        i32 first = (i32)(MIN(from.x, to.x) - reach - 1) - left, last = (i32)(MAX(from.x, to.x) + reach) - left;
        for (i32 x = MAX(first, 0); x <= MIN(last, STRETCH - 1); x++) {
            vec3 centre = {left + x + 0.5, y + 0.5, 0}, gap = vec3_sub(centre, segment_nearest(from, to, centre));
            squares[x] = MIN(squares[x], vec3_dot(gap, gap));
        }
    }
    for (i32 x = 0; x < STRETCH; x++)
        if (squares[x] < reach * reach)
            blend(sheet, left + x, y, colour, reach - sqrt(squares[x]));
}

static void ink_outline(label *sheet, const outline *shape, double radius, u32 colour) {
    vec3 low = {sheet->width, sheet->height, 0}, high = {0};
    for (size_t i = 0; i < 2 * shape->count; i++) {
        vec3 end = i % 2 ? shape->from[i / 2] : shape->to[i / 2];
        low = vec3_of(MIN(low.x, end.x), MIN(low.y, end.y), 0);
        high = vec3_of(MAX(high.x, end.x), MAX(high.y, end.y), 0);
    }
    for (i32 y = (i32)(low.y - radius - 1); y <= high.y + radius; y++)
        for (i32 x = (i32)(low.x - radius - 1); x <= high.x + radius; x += STRETCH)
            ink_stretch(sheet, shape, x, y, radius, colour);
}

void label_fill_disc(label *sheet, double x, double y, double radius, u32 colour) {
    ink_outline(sheet, &(outline){{{x, y, 0}}, {{x, y, 0}}, .count = 1}, radius, colour);
}

static void move_pen(outline *shape, double x, double y, bool draws) {
    vec3 place = vec3_add_scaled(shape->corner, vec3_of(x, -y, 0), shape->scale);
    if (draws && shape->count < MOST_STROKES)
        shape->from[shape->count] = shape->pen, shape->to[shape->count++] = place;
    shape->pen = place;
}

static double next_number(const char **text) {
    char *end;
    long number = strtol(*text, &end, 10);
    *text = end;
    return (double)number;
}

static void trace_strokes(outline *shape, const char *strokes) {
    while (*strokes++) { // the space before each command
        char command = *strokes++;
        double x = next_number(&strokes), y = next_number(&strokes);
        if (command == 'M' || command == 'L') {
            move_pen(shape, x, y, command == 'L');
            continue;
        }
        double across = next_number(&strokes), up = next_number(&strokes);
        double from = next_number(&strokes), sweep = next_number(&strokes) - from;
        int parts = 1 + (int)(fabs(sweep) / DEGREES_PER_STROKE);
        for (int part = 0; part <= parts; part++) {
            double angle = (from + sweep * part / parts) * PI / 180;
            move_pen(shape, x + across * cos(angle), y + up * sin(angle), part || command == 'C');
        }
    }
}

// A character of UTF-8 counts once.
static bool begins_letter(char byte) {
    return ((unsigned char)byte & 0xc0) != 0x80;
}

double label_text_width(double text_height, const char *text) {
    double width = 0;
    for (; *text; text++) {
        const char *strokes = glyph_strokes((unsigned char)*text);
        width += begins_letter(*text) ? next_number(&strokes) + LETTER_GAP : 0;
    }
    return width * text_height / CAPITAL_HEIGHT;
}

static void write_in(label *sheet, double x, double y, const char *text, double radius, u32 colour) {
    outline shape = {.corner = {x, y + sheet->text_height / 2, 0}, .scale = sheet->text_height / CAPITAL_HEIGHT};
    for (; *text; text++) {
        if (!begins_letter(*text))
            continue;
        const char *strokes = glyph_strokes((unsigned char)*text);
        double advance = next_number(&strokes) + LETTER_GAP;
        shape.count = 0;
        trace_strokes(&shape, strokes);
        ink_outline(sheet, &shape, radius, colour);
        shape.corner.x += advance * shape.scale;
    }
}

void label_write(label *sheet, double x, double y, const char *text) {
    double radius = fmax(0.55, 0.052 * sheet->text_height);
    write_in(sheet, x, y, text, radius + 0.14 * sheet->text_height, sheet->paper);
    write_in(sheet, x, y, text, radius, sheet->ink);
}
