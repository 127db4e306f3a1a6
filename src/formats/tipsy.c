#include "formats/tipsy.h"

#include "formats/bytes.h"

#define MOTION TIPSY_MASS, TIPSY_X, TIPSY_Y, TIPSY_Z, TIPSY_VX, TIPSY_VY, TIPSY_VZ

const tipsy_family tipsy_families[TIPSY_FAMILIES] = {
    {TUMBLE_TYPE_GAS, 12, {MOTION, TIPSY_DENSITY, TIPSY_TEMPERATURE, TIPSY_SMOOTHING, TIPSY_METALS, TIPSY_POTENTIAL}},
    {TUMBLE_TYPE_DARK, 9, {MOTION, TIPSY_SOFTENING, TIPSY_POTENTIAL}},
    {TUMBLE_TYPE_STAR, 11, {MOTION, TIPSY_METALS, TIPSY_FORMATION_TIME, TIPSY_SOFTENING, TIPSY_POTENTIAL}},
};

bool tipsy_family_has(int family, tipsy_field field) {
    for (size_t i = 0; i < tipsy_families[family].field_count; i++)
        if (tipsy_families[family].fields[i] == field)
            return true;
    return false;
}

const char *tipsy_column_name(tipsy_field field) {
    static const char *const names[TIPSY_FIELDS] = {
        "mass",      "position", "position",    "position",  "velocity", "velocity",       "velocity",
        "softening", "density",  "temperature", "softening", "metals",   "formation_time", "potential",
    };
    return names[field];
}

size_t tipsy_component(tipsy_field field) {
    return field >= TIPSY_X && field <= TIPSY_VZ ? (size_t)(field - TIPSY_X) % 3 : 0;
}

void tipsy_find_columns(const snapshot_header *header, int columns[TIPSY_FIELDS]) {
    for (tipsy_field field = 0; field < TIPSY_FIELDS; field++)
        columns[field] = column_named(header, tipsy_column_name(field));
}

size_t tipsy_field_bytes(tipsy_layout layout, tipsy_field field) {
    bool is_position = field >= TIPSY_X && field <= TIPSY_Z, is_velocity = field >= TIPSY_VX && field <= TIPSY_VZ;
    return (is_position && layout.double_positions) || (is_velocity && layout.double_velocities) ? 8 : 4;
}

size_t tipsy_record_bytes(tipsy_layout layout, int family) {
    return 4 * tipsy_families[family].field_count + 12 * (size_t)(layout.double_positions + layout.double_velocities);
}

bool tipsy_byte_order(const unsigned char *start, bool *big_endian) {
    *big_endian = start[12] == 0;
    uint64_t dimensions = load_unsigned(start + 12, 4, *big_endian);
    return dimensions >= 1 && dimensions <= 3;
}

double *tipsy_value(const tipsy_input *input, tipsy_field field, body_rows *rows, size_t row) {
    int column = input->columns[field];
    return (double *)rows->columns[column] + row * column_width(column) + tipsy_component(field);
}
