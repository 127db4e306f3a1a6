#include "formats/csv.h"

#include "core/memory.h"

#include <strings.h>

// clang-format off
const csv_heading csv_headings[CSV_HEADINGS] = {
    {"id", COLUMN_ID, 0}, {"group", COLUMN_GROUP, 0},
    {"x", COLUMN_POSITION, 0}, {"y", COLUMN_POSITION, 1}, {"z", COLUMN_POSITION, 2},
    {"vx", COLUMN_VELOCITY, 0}, {"vy", COLUMN_VELOCITY, 1}, {"vz", COLUMN_VELOCITY, 2},
    {"mass", COLUMN_MASS, 0}, {"radius", COLUMN_RADIUS, 0},
    {"wx", COLUMN_SPIN, 0}, {"wy", COLUMN_SPIN, 1}, {"wz", COLUMN_SPIN, 2},
    {"qw", COLUMN_ORIENTATION, 0}, {"qx", COLUMN_ORIENTATION, 1}, {"qy", COLUMN_ORIENTATION, 2}, {"qz", COLUMN_ORIENTATION, 3},
    {"ax", COLUMN_ACCELERATION, 0}, {"ay", COLUMN_ACCELERATION, 1}, {"az", COLUMN_ACCELERATION, 2},
    {"potential", COLUMN_POTENTIAL, 0},
    {"type", COLUMN_TYPE, 0}, {"source_id", COLUMN_SOURCE_ID, 0}, {"softening", COLUMN_SOFTENING, 0},
};
// clang-format on

static const csv_heading short_headings[] = {{"m", COLUMN_MASS, 0}, {"r", COLUMN_RADIUS, 0}};

static const char JOINERS[] = " _-";

// "v_x", "Source ID" and "mass (kg)" all match. "x[0]" does not: it is part of a vector.
bool csv_name_means(const char *typed, const char *name) {
    for (; *name; name++) {
        if (*name == '_')
            continue;
        typed += strspn(typed, JOINERS);
        if (strncasecmp(typed++, name, 1) != 0)
            return false;
    }
    typed += strspn(typed, " ");
    return !*typed || *typed == '(' || (*typed == '[' && !(typed[1] >= '0' && typed[1] <= '9'));
}

const csv_heading *csv_heading_named(const char *name) {
    for (size_t i = 0; i < CSV_HEADINGS; i++)
        if (csv_name_means(name, csv_headings[i].name))
            return &csv_headings[i];
    for (size_t i = 0; i < COUNT_OF(short_headings); i++)
        if (csv_name_means(name, short_headings[i].name))
            return &short_headings[i];
    return NULL;
}
