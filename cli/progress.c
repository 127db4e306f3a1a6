#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

duration_text describe_duration(double seconds) {
    duration_text words;
    double whole = round(seconds);
    if (whole < 60)
        (void)snprintf(words.text, sizeof words.text, "%.1f s", seconds);
    else if (whole < 3600)
        (void)snprintf(words.text, sizeof words.text, "%.0f min %02.0f s", floor(whole / 60), fmod(whole, 60));
    else
        (void)snprintf(words.text, sizeof words.text, "%.0f h %02.0f min", floor(whole / 3600),
                       floor(fmod(whole, 3600) / 60));
    return words;
}

double steps_per_second(const tumble_run_report *report) {
    return report->seconds > 0 ? (double)(report->step - report->first_step) / report->seconds : 0;
}

// A line that wrapped could not be drawn over.
static int usable_columns(void) {
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1 ? window.ws_col - 1 : 79;
}

void progress_draw(progress_bar *bar, const tumble_run_report *report) {
    static const char full[] = "####################", empty[] = "--------------------";
    if (bar->drawn && report->seconds - bar->drawn_at < 0.1)
        return;
    double done = report->last_step ? (double)report->step / (double)report->last_step : 1;
    double rate = steps_per_second(report);
    char figures[192], line[256];
    int used = snprintf(figures, sizeof figures, "%3.0f%%  step %" PRIu64, floor(100 * done), report->step);
    if (rate > 0)
        (void)snprintf(figures + used, sizeof figures - (size_t)used, "  %.*f steps/s  %s left", rate < 100 ? 2 : 0,
                       rate, describe_duration((double)(report->last_step - report->step) / rate).text);
    // The bar gives way to the figures.
    int room = usable_columns() - (int)(strlen(figures) + strlen("[] "));
    int width = (int)fmax(0, fmin(room, (double)strlen(full))), filled = (int)(done * width);
    (void)snprintf(line, sizeof line, "[%.*s%.*s] %s", filled, full, width - filled, empty, figures);
    (void)fprintf(stderr, "\r%.*s\033[K", usable_columns(), line);
    *bar = (progress_bar){true, report->seconds};
}

void progress_erase(progress_bar *bar) {
    if (bar->drawn)
        (void)fputs("\r\033[K", stderr);
    bar->drawn = false;
}
