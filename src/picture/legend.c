// The time, and the key to a picture's colours.
#include "core/memory.h"
#include "picture/axes.h"
#include "picture/caption.h"
#include "picture/develop.kernels.h"
#include "picture/label.h"
#include "picture/painter.h"
#include "world/world.h"

#include <stdio.h>

enum { MOST_ENTRIES = 10, MOST_TICKS = 8, LONGEST_NAME = 24, LEAST_LABELLED_SIDE = 64 };

static label blank_label(const picture_stage *stage) {
    return (label){.text_height = fmax(8, round(0.023 * MIN(stage->height, 0.75 * stage->width))),
                   .ink = stage->is_dark ? 0xe6e6e6 : 0x262220,
                   .paper = pixel_of_light(stage, stage->background)};
}

static tumble_status open_within(const picture_stage *stage, label *sheet, double width, double height) {
    sheet->width = (i32)fmin(ceil(width), stage->width), sheet->height = (i32)fmin(ceil(height), stage->height);
    return label_open(sheet);
}

// In a top corner. It frees the sheet's pixels.
static tumble_status stamp(tumble_painter *painter, label *sheet, bool is_on_right) {
    u32 count = (u32)(sheet->width * sheet->height), width = painter->host_stage.width;
    tumble_status status = UPLOAD(painter->device, painter->label, sheet->pixels, count, PICTURE);
    free(sheet->pixels);
    TRY(status);
    return launch_picture_stamp(painter->device, count, painter->label, (u32)sheet->width,
                                is_on_right ? width - (u32)sheet->width : 0, width, painter->pixels);
}

static tumble_status add_time(tumble_painter *painter) {
    label sheet = blank_label(&painter->host_stage);
    double size = sheet.text_height;
    // Enough digits to show it passing, in a world whose clock did not start at zero too.
    const tumble_world *world = painter->world;
    double now = tumble_time(world), elapsed = tumble_time_step(world) * (double)MAX(tumble_steps_taken(world), 1);
    double digits = fmax(4 + log10(fabs(now) / elapsed + 1), fabs(now) < 1e6 ? 1 + log10(fabs(now) + 1) : 0);
    caption time = number_caption("t = ", now, (int)fmin(digits, 15));
    TRY(open_within(&painter->host_stage, &sheet, label_text_width(size, time.text) + 2 * size, 3 * size));
    label_write(&sheet, 1.4 * size, 1.9 * size, time.text);
    return stamp(painter, &sheet, false);
}

static tumble_status add_scale(tumble_painter *painter, const tumble_picture_def *def) {
    const picture_stage *stage = &painter->host_stage;
    label sheet = blank_label(stage);
    const char *title = tumble_colouring_name(def->colouring);
    double size = sheet.text_height, span = def->range[1] - def->range[0], step = round_step(span / 6.5);
    double first = ceil(def->range[0] / step - 1e-9), widest = label_text_width(size, title) - 1.6 * size;
    caption ticks[MOST_TICKS];
    int count = 0;
    while (count < MOST_TICKS && (first + count) * step <= def->range[1] + 1e-9 * step)
        count++;
    tick_captions(first, step, count, ticks);
    for (int i = 0; i < count; i++)
        widest = fmax(widest, label_text_width(size, ticks[i].text));
    i32 left = (i32)size / 2, top = (i32)(3.8 * size), width = (i32)size, line = MAX(1, width / 14);
    i32 height = (i32)fmax(2, fmin(14 * size, stage->height - 5 * size));
    TRY(open_within(stage, &sheet, widest + 3.4 * size, top + height + size));
    label_write(&sheet, left, 1.9 * size, title);
    for (int i = 0; i < count; i++) {
        double y = top + height * (def->range[1] - (first + i) * step) / span;
        label_fill_box(&sheet, left + width, (i32)fmin(y, top + height - line), width / 3, line, sheet.ink);
        label_write(&sheet, left + 1.8 * size, y, ticks[i].text);
    }
    for (i32 row = 0; row < height; row++)
        label_fill_box(&sheet, left, top + row, width, 1,
                       pixel_of_light(stage, stage->palette[(height - 1 - row) * (MAP_COLOURS - 1) / (height - 1)]));
    return stamp(painter, &sheet, true);
}

// One name alone explains nothing, and bodies are left out when there are too many kinds to tell apart.
static tumble_status add_key(tumble_painter *painter) {
    const picture_stage *stage = &painter->host_stage;
    const name_list *groups = &painter->world->groups, *bodies = &painter->list.names;
    u32 count = groups->count + bodies->count <= MOST_ENTRIES ? groups->count + bodies->count
                                                              : MIN(groups->count, (u32)MOST_ENTRIES);
    if (count < 2)
        return TUMBLE_OK;
    label sheet = blank_label(stage);
    caption names[MOST_ENTRIES];
    double size = sheet.text_height, widest = 0;
    for (u32 i = 0; i < count; i++) {
        const char *name = i < groups->count ? groups->names[i] : bodies->names[i - groups->count];
        (void)snprintf(names[i].text, sizeof names[i].text, "%.*s%s", LONGEST_NAME, name,
                       strlen(name) > LONGEST_NAME ? "..." : "");
        widest = fmax(widest, label_text_width(size, names[i].text));
    }
    TRY(open_within(stage, &sheet, widest + 3.4 * size, (1.4 + 1.9 * count) * size));
    for (u32 i = 0; i < count; i++) {
        u32 hue = i < groups->count ? i % HUES : hue_of_body_name(i - groups->count);
        double y = 1.9 * (i + 1) * size;
        label_fill_disc(&sheet, 0.9 * size, y, 0.7 * size, sheet.paper);
        label_fill_disc(&sheet, 0.9 * size, y, 0.55 * size, pixel_of_light(stage, stage->palette[MAP_COLOURS + hue]));
        label_write(&sheet, 2.1 * size, y - 0.08 * size, names[i].text);
    }
    return stamp(painter, &sheet, true);
}

tumble_status picture_add_labels(tumble_painter *painter, const tumble_picture_def *def) {
    if (MIN(def->width, def->height) < LEAST_LABELLED_SIDE)
        return TUMBLE_OK;
    if (def->shows_time)
        TRY(add_time(painter));
    if (!def->shows_legend)
        return TUMBLE_OK;
    return def->colouring == TUMBLE_COLOUR_GROUP ? add_key(painter) : add_scale(painter, def);
}
