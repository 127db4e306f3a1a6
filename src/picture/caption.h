// Numbers as a picture prints them.
#pragma once

typedef struct caption {
    char text[48];
} caption;

// As %g, but 1e6 for 1e+06.
caption number_caption(const char *before, double number, int digits);

// Of `count` multiples of `step`, from the `first` on. All but zero have exponents, or none has.
void tick_captions(double first, double step, int count, caption *ticks);
