// The report's own small pictures: of the start, the middle and the latest step.
#include "core/memory.h"
#include "core/text_stream.h"
#include "scene/run/crew/outputs.h"
#include "scene/run/report/page.h"
#include "world/part/gather.h"

#include <inttypes.h>

#define PICTURE_LINE "<figure class='picture' data-step='"
#define PICTURE_DATA "'><img alt='The scene' src='data:image/png;base64,"

enum { PICTURE_WIDTH = 480, PICTURE_HEIGHT = 320, CPU_SAMPLES = 2, GPU_SAMPLES = 8, LATEST = REPORT_PICTURES - 1 };
enum { MOST_FROM_PARTS = 100000 }; // members, which is about one for each pixel

static const double most_seconds_when_stopping = 0.5;

static uint64_t middle_of(const tumble_scene *scene) {
    return scene->steps - scene->steps / 2;
}

static size_t slot_of(const tumble_scene *scene, uint64_t step) {
    return step >= scene->steps ? LATEST : step >= middle_of(scene);
}

static void keep(report_picture *slot, uint64_t step, char *base64) {
    free(slot->base64);
    *slot = (report_picture){step, base64};
}

static tumble_status encode(const uint8_t *pixels, char **base64) {
    size_t bytes, length;
    uint8_t *png;
    TRY(tumble_encode_png(pixels, PICTURE_WIDTH, PICTURE_HEIGHT, NULL, &bytes));
    TRY(ALLOCATE(png, bytes, "a picture"));
    tumble_status status = tumble_encode_png(pixels, PICTURE_WIDTH, PICTURE_HEIGHT, png, &bytes);
    FILE *stream = status ? NULL : text_stream_open(base64, &length);
    if (stream)
        html_write_base64(stream, png, bytes);
    free(png);
    return status || (stream && fclose(stream) == 0) ? status : FAIL(TUMBLE_NO_MEMORY, "out of memory for a picture");
}

// The frame only widens, so that a collapse looks like one.
static tumble_status draw(scene_run *run, tumble_painter *painter, uint8_t *pixels) {
    tumble_picture_def def = tumble_default_picture(), *widest = &run->page->widest;
    tumble_device_info device = {.size = sizeof device};
    TRY(tumble_painter_device(painter, &device));
    TRY(tumble_scene_look(run->scene, painter, &def));
    def.width = PICTURE_WIDTH, def.height = PICTURE_HEIGHT, def.shows_time = false;
    def.samples = device.is_gpu ? GPU_SAMPLES : CPU_SAMPLES;
    if (isnan(def.bounds_min[0])) {
        *widest = widest->size ? *widest : def;
        TRY(tumble_widen_picture(painter, widest));
        memcpy(def.bounds_min, widest->bounds_min, sizeof def.bounds_min);
        memcpy(def.bounds_max, widest->bounds_max, sizeof def.bounds_max);
    }
    return tumble_draw(painter, &def, pixels);
}

// The painter is not kept, since the run may need its memory.
static void take(scene_run *run, report_picture *slot) {
    tumble_painter *painter = NULL;
    uint8_t *pixels;
    char *base64 = NULL;
    double start = report_enter(run, STAGE_REPORT);
    if (run_do_job(run, (output_job){JOB_LIKENESS,
                                     .most_drawn = MOST_FROM_PARTS})) // the run has failed then, and says so itself
        return;
    if (ALLOCATE(pixels, 4 * PICTURE_WIDTH * PICTURE_HEIGHT, "a picture") ||
        tumble_painter_create(run->world, &painter) || draw(run, painter, pixels) || encode(pixels, &base64)) {
        scene_notify(run->scene, TUMBLE_NOTE, node_find(run->scene->root, "output"),
                     "the report gets no more pictures: %s", tumble_last_error());
        run->page->draws = false;
        free(base64);
    } else {
        keep(slot, tumble_steps_taken(run->world), base64);
    }
    tumble_painter_destroy(painter);
    part_drop_likeness(run->world);
    free(pixels);
    run->page->drawing_seconds = wall_time() - start;
}

static bool has_drawn(const report_page *page, uint64_t step) {
    for (size_t i = 0; i < REPORT_PICTURES; i++)
        if (page->pictures[i].base64 && page->pictures[i].step == step)
            return true;
    return false;
}

uint64_t report_steps_to_picture(const scene_run *run) {
    uint64_t middle = middle_of(run->scene);
    return run->page->draws && run->report.step < middle ? middle - run->report.step : UINT64_MAX;
}

void report_draw_if_due(scene_run *run) {
    report_page *page = run->page;
    uint64_t step = tumble_steps_taken(run->world);
    size_t slot = slot_of(run->scene, step);
    if (!page->draws || has_drawn(page, step) || (slot != LATEST && page->pictures[slot].base64))
        return;
    // What was the latest is now out of order.
    keep(&page->pictures[LATEST], 0, NULL);
    take(run, &page->pictures[slot]);
}

void report_draw_latest(scene_run *run) {
    report_page *page = run->page;
    bool is_too_slow = page->has_ended && page->drawing_seconds > most_seconds_when_stopping;
    if (page->draws && !is_too_slow && !has_drawn(page, tumble_steps_taken(run->world)))
        take(run, &page->pictures[LATEST]);
}

void report_take_over_picture(scene_run *run, char *line) {
    if (strncmp(line, PICTURE_LINE, strlen(PICTURE_LINE)) != 0)
        return;
    uint64_t step = strtoull(line + strlen(PICTURE_LINE), &line, 10);
    report_picture *slot = &run->page->pictures[slot_of(run->scene, step)];
    if (strncmp(line, PICTURE_DATA, strlen(PICTURE_DATA)) != 0 || step > run->report.first_step || slot->base64)
        return;
    line += strlen(PICTURE_DATA);
    keep(slot, step, strndup(line, strcspn(line, "'\"<>&\r\n")));
}

void report_write_pictures(FILE *stream, const scene_run *run) {
    bool is_sampled = run->world->part && tumble_count(run->world) > MOST_FROM_PARTS;
    (void)fputs("<div class='figures' id='pictures'>\n", stream);
    for (const report_picture *own = run->page->pictures; own < run->page->pictures + REPORT_PICTURES; own++)
        if (own->base64)
            (void)fprintf(stream,
                          PICTURE_LINE "%" PRIu64 PICTURE_DATA "%s'><figcaption>Step %" PRIu64
                                       ", time %.6g%s</figcaption></figure>\n",
                          own->step, own->base64, own->step, (double)own->step * run->scene->time_step,
                          is_sampled ? "; a sample of the members" : "");
    (void)fputs("</div>\n", stream);
}
