#include "settings.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_THREADS = 1024, MOST_BATCHES = 32 };

// An empty variable counts as unset.
static const char *text_of(const char *name) {
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static void refuse(settings *settings, const char *name, const char *text, const char *expected) {
    if (!*settings->fault)
        (void)snprintf(settings->fault, sizeof settings->fault, "%s is \"%.40s\", but must be %s", name, text,
                       expected);
}

// The place of the variable's value among `choices`, which are separated by '|'.
static int choice(settings *settings, const char *name, const char *choices, int fallback) {
    const char *text = text_of(name);
    if (!text)
        return fallback;
    int place = 0;
    for (const char *word = choices; *word; place++) {
        size_t letters = strcspn(word, "|");
        if (letters == strlen(text) && !strncmp(word, text, letters))
            return place;
        word += letters + (word[letters] == '|');
    }
    refuse(settings, name, text, choices);
    return fallback;
}

static int32_t number(settings *settings, const char *name, int32_t least, int32_t most, int32_t fallback) {
    const char *text = text_of(name);
    if (!text)
        return fallback;
    long long value = strtoll(text, NULL, 10);
    if (!text[strspn(text, "0123456789")] && value >= least && value <= most)
        return (int32_t)value;
    char expected[64];
    (void)snprintf(expected, sizeof expected, "a whole number from %d to %d", least, most);
    refuse(settings, name, text, expected);
    return fallback;
}

settings read_settings(void) {
    settings read = {.device = tumble_default_device(), .options = tumble_default_lcp_options()};
    tumble_lcp_options *options = &read.options;
    read.device.backend = choice(&read, "TUMBLE_ODE_BACKEND", "auto|cpu|cuda|opencl", TUMBLE_BACKEND_AUTO);
    read.device.threads = number(&read, "TUMBLE_ODE_THREADS", 0, MOST_THREADS, 0);
    read.gpu_rows = number(&read, "TUMBLE_ODE_GPU_ROWS", 0, INT32_MAX, DEFAULT_GPU_ROWS);
    read.precision = choice(&read, "TUMBLE_ODE_PRECISION", "auto|float|double", BY_SIZE);
    options->schedule = choice(&read, "TUMBLE_ODE_SCHEDULE", "coloured|batched|atomic|serial", options->schedule);
    options->batches = number(&read, "TUMBLE_ODE_BATCHES", 1, MOST_BATCHES, options->batches);
    options->reduction = choice(&read, "TUMBLE_ODE_REDUCTION", "strided|sequential|compact", options->reduction);
    options->start = TUMBLE_LCP_WARM;
    options->skips_residual = 1;
    return read;
}
