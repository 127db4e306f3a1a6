// The report's section on the device, the speed and where the time went.
#include "core/memory.h"
#include "scene/run/report/page.h"

#include <inttypes.h>

static const char *const stage_names[STAGE_COUNT] = {
    [STAGE_SETUP] = "Making the world",
    [STAGE_STEPS] = "Steps",
    [STAGE_TABLES] = "Log, track and probes",
    [STAGE_FORCE_CHECKS] = "Sampling the force error",
    [STAGE_SNAPSHOTS] = "Snapshots and contacts",
    [STAGE_PICTURES] = "Pictures",
    [STAGE_CHECKPOINTS] = "Checkpoints",
    [STAGE_PROGRESS] = "Showing progress",
    [STAGE_REPORT] = "This report",
};

static void write_duration(FILE *stream, double seconds) {
    if (seconds < 0.9995)
        (void)fprintf(stream, "%.3g ms", 1e3 * seconds);
    else if (seconds < 120)
        (void)fprintf(stream, "%.3g s", seconds);
    else
        (void)fprintf(stream, "%.3g %s", seconds / (seconds < 7200 ? 60 : 3600), seconds < 7200 ? "min" : "h");
}

static void write_rate(FILE *stream, double steps, double seconds) {
    (void)fprintf(stream, steps < 100 * seconds ? "%.3g steps/s" : "%.0f steps/s", steps / seconds);
}

static void write_device(FILE *stream, const tumble_world *world) {
    tumble_device_info info = {.size = sizeof info};
    (void)tumble_world_device(world, &info);
    (void)fprintf(stream, "%s %d (", tumble_backend_name(info.backend), info.index);
    html_write_text(stream, info.name, MOST_NAME_BYTES);
    (void)fprintf(stream, "), %s kernels", info.kernels);
}

static void write_facts(FILE *stream, const scene_run *run, double total) {
    const tumble_run_report *report = &run->report;
    double steps = (double)(tumble_steps_taken(run->world) - report->first_step);
    double mebibytes = (double)tumble_memory_in_use(run->world) / (1 << 20);
    double stepping = run->page->stage_seconds[STAGE_STEPS];
    (void)fputs("<table>\n<tr><th>Device<td>", stream);
    write_device(stream, run->world);
    if (report->ranks > 1)
        (void)fprintf(stream, ", the first of %d", report->ranks);
    (void)fprintf(stream, "\n<tr><th>Device memory<td>%.*f MiB\n<tr><th>Wall time<td>", mebibytes < 10 ? 2 : 0,
                  mebibytes);
    write_duration(stream, total);
    if (report->first_step)
        (void)fprintf(stream, " since resuming at step %" PRIu64, report->first_step);
    if (steps > 0 && stepping > 0) {
        (void)fputs("\n<tr><th>Speed<td>", stream);
        write_rate(stream, steps, total - run->page->stage_seconds[STAGE_SETUP]);
        (void)fputs("\n<tr><th>Without outputs<td>", stream);
        write_rate(stream, steps, stepping);
    }
    if (report->force_samplings)
        (void)fprintf(stream, "\n<tr><th>Multipoles<td>90%% of sampled forces within %.2e; the tolerance is %g",
                      report->force_error, report->tolerance);
    (void)fputs("\n</table>\n", stream);
}

static const double least_share_shown = 5e-4;

static void write_share(FILE *stream, double seconds, double total) {
    double percent = 100 * seconds / total;
    (void)fputs("<td>", stream);
    write_duration(stream, seconds);
    (void)fprintf(stream, "<td>%.1f%%<td><div class='bar' style='width:%.1f%%'></div>\n", percent, percent);
}

static void write_step_parts(FILE *stream, const scene_run *run, double total) {
    static const char *const names[] = {"gravity", "neighbour lists", "grains", "bodies"}; // by bit
    double rest = run->page->stage_seconds[STAGE_STEPS];
    for (uint32_t parts = 1; parts <= TUMBLE_ALL_PARTS; parts++) {
        double seconds = tumble_step_seconds(run->world, parts) - run->page->earlier_part_seconds[parts];
        if (seconds <= 0)
            continue;
        (void)fputs("<tr class='part'><th>", stream);
        for (uint32_t bit = 0; bit < COUNT_OF(names); bit++)
            if (parts >> bit & 1)
                (void)fprintf(stream, "%s%s", names[bit], parts >> (bit + 1) ? " and " : "");
        write_share(stream, seconds, total);
        rest -= seconds;
    }
    if (rest >= least_share_shown * total) {
        (void)fputs("<tr class='part'><th>events and the rest", stream);
        write_share(stream, rest, total);
    }
}

static void write_stages(FILE *stream, const scene_run *run, double total) {
    (void)fputs("<table class='stages'>\n", stream);
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        double seconds = run->page->stage_seconds[stage];
        if (seconds < least_share_shown * total && stage != STAGE_STEPS)
            continue;
        (void)fprintf(stream, "<tr><th>%s", stage_names[stage]);
        write_share(stream, seconds, total);
        if (stage == STAGE_STEPS)
            write_step_parts(stream, run, total);
    }
    (void)fputs("</table>\n", stream);
}

// The latest first. With only one it is hidden, and is there for the next report to take over.
static void write_legs(FILE *stream, const scene_run *run, double total) {
    const name_list *earlier = &run->page->earlier_legs;
    (void)fprintf(stream, "<ul%s>\n" LEG_LINE "Steps %" PRIu64 " to %" PRIu64 " took ", earlier->count ? "" : " hidden",
                  run->report.first_step, tumble_steps_taken(run->world));
    write_duration(stream, total);
    (void)fputs(" on ", stream);
    write_device(stream, run->world);
    for (uint32_t i = 0; i < earlier->count; i++) {
        (void)fputs("\n" LEG_LINE, stream);
        html_write_text(stream, earlier->names[i], MOST_NAME_BYTES);
    }
    (void)fputs("\n</ul>\n", stream);
}

void report_write_speed(FILE *stream, const scene_run *run) {
    double total = 0;
    for (size_t stage = 0; stage < STAGE_COUNT; stage++)
        total += run->page->stage_seconds[stage];
    (void)fputs("<section id='speed'><h2>Speed</h2>\n", stream);
    write_facts(stream, run, total);
    write_legs(stream, run, total);
    (void)fputs("</section><section id='stages'><h2>Time by stage</h2>\n", stream);
    write_stages(stream, run, total);
    (void)fputs("</section>\n", stream);
}
