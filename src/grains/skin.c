#include "grains/skin.h"

static const double FIRST_SKIN = 0.1;
static const double SKINS[] = {0.02, 0.04, 0.07, 0.1, 0.14, 0.2, 0.28, 0.38, THICKEST_SKIN};

// In steps with no skin. Only part of either grows with the length of the lists, and in lanes their scan is cheap.
static double cost_of_a_step(const skin_tuner *tuner, double skin) {
    double volume = pow(1 + skin, 3), scan = tuner->steps_in_lanes ? 0.13 : 0.4;
    double rebuild = tuner->steps_in_lanes ? 12 + 6 * volume : 2 + 2 * volume;
    if (tuner->is_rolling_on_gpu) // where the step is bound by fetching springs, which lie by slot
        scan = 0.3, rebuild = 4.5 + volume;
    return 1 - scan + scan * volume + rebuild / fmax(1, ceil(skin / 2 / tuner->pace));
}

void skin_note_stale(skin_tuner *tuner, double displacement) {
    if (displacement < tuner->skin / 2) // a removal or a wrap, which says nothing of the pace
        return;
    tuner->pace = displacement / (double)MAX(tuner->age, 1);
    tuner->travel += displacement;
    tuner->rebuilds++;
}

double skin_choose(skin_tuner *tuner) {
    double best = tuner->skin > 0 ? tuner->skin : FIRST_SKIN;
    for (size_t i = 0; i < sizeof SKINS / sizeof *SKINS && tuner->pace > 0; i++)
        if (cost_of_a_step(tuner, SKINS[i]) < 0.97 * cost_of_a_step(tuner, best))
            best = SKINS[i];
    tuner->age = 0;
    return tuner->skin = best;
}

bool skin_wants_sort(const skin_tuner *tuner) {
    return tuner->travel > 3 && tuner->rebuilds >= 24;
}

u64 skin_steps_ahead(const skin_tuner *tuner) {
    double expected = tuner->pace > 0 ? fmin(ceil(tuner->skin / 2 / tuner->pace), 1e9) : 0;
    double left = expected - (double)tuner->age;
    return left >= 0 ? (u64)(left + expected / 16) + 1 : MAX(tuner->age / 4, 2);
}
