#include "picture/caption.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static caption with_short_exponent(caption made, size_t number_start) {
    char *start = made.text + number_start, *end = strchr(start, 'e');
    if (!end)
        return made;
    short exponent = (short)strtol(end + 1, NULL, 10);
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    (void)snprintf(end, sizeof made.text - (size_t)(end - made.text), "e%d", exponent);
    return made;
}

caption number_caption(const char *before, double number, int digits) {
    caption made;
    (void)snprintf(made.text, sizeof made.text, "%s%.*g", before, digits, number + 0.0);
    return with_short_exponent(made, strlen(before));
}

void tick_captions(double first, double step, int count, caption *ticks) {
    int digits = (int)fmax(5, 2 + log10(fabs(first) + 1));
    bool has_exponents = false;
    for (int i = 0; i < count; i++) {
        ticks[i] = number_caption("", (first + i) * step, digits);
        has_exponents |= strchr(ticks[i].text, 'e') != NULL;
    }
    for (int i = 0; i < count && has_exponents; i++) {
        if (first + i == 0)
            continue;
        (void)snprintf(ticks[i].text, sizeof ticks[i].text, "%.*e", digits - 1, (first + i) * step);
        ticks[i] = with_short_exponent(ticks[i], 0);
    }
}
