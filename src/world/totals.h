// The columns that diagnostics add up.
#pragma once

enum {
    TOTAL_MASS = 0,
    TOTAL_MOMENT = 1,
    TOTAL_MOMENTUM = 4,
    TOTAL_ANGULAR_MOMENTUM = 7,
    TOTAL_KINETIC = 10,
    TOTAL_POTENTIAL = 11,
    TOTAL_ROTATIONAL = 12,
    TOTAL_CONTACTS = 13,
    TOTAL_SUMS = 14, // the rest are maxima
    TOTAL_SPEED = 14,
    TOTAL_ACCELERATION = 15,
    TOTAL_OVERLAP = 16,
    TOTAL_OVERLAP_RATIO = 17,
    TOTAL_COLUMNS = 18,
};
