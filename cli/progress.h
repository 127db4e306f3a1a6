// A run's progress bar, on standard error.
#pragma once

#include "tumble/tumble.h"

typedef struct progress_bar {
    bool drawn;
    double drawn_at; // the run's seconds
} progress_bar;

// Draws at most ten times a second.
void progress_draw(progress_bar *bar, const tumble_run_report *report);
void progress_erase(progress_bar *bar);

typedef struct duration_text {
    char text[48];
} duration_text;

// "4.2 s", "3 min 20 s" or "2 h 05 min"
duration_text describe_duration(double seconds);

double steps_per_second(const tumble_run_report *report);
