// What report.html is made from, and the writers of its sections.
#pragma once

#include "formats/html.h"
#include "scene/run/report/history.h"
#include "scene/run/run.h"

enum { REPORT_PICTURES = 3 };

typedef struct report_picture {
    uint64_t step;
    char *base64; // of a PNG, or NULL
} report_picture;

typedef struct report_page {
    const char *scene_name;
    bool has_ended;
    tumble_status status;
    const char *message;

    double stage_seconds[STAGE_COUNT], entered_at;
    run_stage stage;
    double earlier_part_seconds[TUMBLE_ALL_PARTS + 1]; // of the steps that the world took before the run
    name_list earlier_legs;                            // a sentence on each earlier stretch of a resumed run
    notice_record notices;
    notice_listener earlier_listener;
    history histories[MAX_TABLES];

    bool draws;
    report_picture pictures[REPORT_PICTURES];
    tumble_picture_def widest; // its bounds hold all that has been drawn
    double drawing_seconds;

    double due_at; // the wall time of the next writing
    bool has_warned;
} report_page;

// Lines that start so are read back when the run is resumed.
#define NOTE_LINE "<li class='note'>"
#define WARNING_LINE "<li class='warning'>"
#define LEG_LINE "<li class='leg'>"

enum { MOST_NAME_BYTES = 4096 };

tumble_status report_write_page(FILE *stream, const scene_run *run);  // page.c
void report_write_speed(FILE *stream, const scene_run *run);          // speed.c
tumble_status report_write_plots(FILE *stream, const scene_run *run); // panels.c

// pictures.c
void report_draw_if_due(scene_run *run);
void report_draw_latest(scene_run *run);                   // of a run that has not reached its end
void report_take_over_picture(scene_run *run, char *line); // if this line of an earlier report is one
void report_write_pictures(FILE *stream, const scene_run *run);
