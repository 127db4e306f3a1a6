// Tipsy: a header, then gas, dark and star particles, each family with its own fields.
#pragma once

#include "formats/format.h"
#include "formats/words.h"

enum { TIPSY_GAS, TIPSY_DARK, TIPSY_STAR, TIPSY_FAMILIES };

// In the order of ASCII files, which list one field at a time.
typedef enum tipsy_field {
    TIPSY_MASS,
    TIPSY_X,
    TIPSY_Y,
    TIPSY_Z,
    TIPSY_VX,
    TIPSY_VY,
    TIPSY_VZ,
    TIPSY_SOFTENING,
    TIPSY_DENSITY,
    TIPSY_TEMPERATURE,
    TIPSY_SMOOTHING, // Gasoline, ChaNGa and pynbody all take it as the gas's softening
    TIPSY_METALS,
    TIPSY_FORMATION_TIME,
    TIPSY_POTENTIAL,
    TIPSY_FIELDS,
} tipsy_field;

typedef struct tipsy_family {
    uint32_t type;
    size_t field_count;
    tipsy_field fields[12]; // in the order of a binary record
} tipsy_family;

extern const tipsy_family tipsy_families[TIPSY_FAMILIES];

bool tipsy_family_has(int family, tipsy_field field);
const char *tipsy_column_name(tipsy_field field);
size_t tipsy_component(tipsy_field field);

// The header's column for each field, or NO_COLUMN.
void tipsy_find_columns(const snapshot_header *header, int columns[TIPSY_FIELDS]);

enum { TIPSY_HEADER_BYTES = 28, TIPSY_PADDED_BYTES = 32, TIPSY_LONGEST_RECORD = 72 };

// Bonsai and NVIDIA's sample keep an id in the potential's place. Below this it reads as a float under 1e-19.
#define TIPSY_SLOT_ID_LIMIT (UINT64_C(1) << 29)

typedef struct tipsy_layout {
    bool big_endian, padded, double_positions, double_velocities;
} tipsy_layout;

size_t tipsy_field_bytes(tipsy_layout layout, tipsy_field field);
size_t tipsy_record_bytes(tipsy_layout layout, int family);

// Tells by the number of dimensions, in the first 16 bytes. False if that is 1 to 3 in neither order.
bool tipsy_byte_order(const unsigned char *start, bool *big_endian);

// Reading (tipsy_binary.c, tipsy_ascii.c)

typedef struct tipsy_input {
    input_file file;
    uint64_t counts[TIPSY_FAMILIES];
    int columns[TIPSY_FIELDS];
    // Binary files:
    tipsy_layout layout;
    size_t id_bytes; // at the end of each record: 0, 4, or 8 in Bonsai's second version
    // ASCII files:
    word_reader words;
    word_place runs[TIPSY_FIELDS][TIPSY_FAMILIES]; // where each list goes on; line 0 if it is absent
} tipsy_input;

// Opening fills in `counts`, the time and the layout's description. Reading takes rows of one family, in order.
tumble_status tipsy_binary_open(tipsy_input *input, snapshot_header *header);
tumble_status tipsy_binary_read(tipsy_input *input, int family, uint64_t first, body_rows *rows);
tumble_status tipsy_ascii_open(tipsy_input *input, snapshot_header *header);
tumble_status tipsy_ascii_read(tipsy_input *input, int family, body_rows *rows);

// Where a field of that row goes. Its column must exist.
double *tipsy_value(const tipsy_input *input, tipsy_field field, body_rows *rows, size_t row);

// The ids that other Tipsy programs keep in FILE.iord (tipsy_ids.c)

typedef struct tipsy_ids {
    char *path;
    input_file file; // has no stream when there is no such file
    word_reader words;
    size_t id_bytes; // 0 for text
    bool big_endian;
} tipsy_ids;

tumble_status tipsy_ids_open(tipsy_ids *ids, const snapshot_header *header);
tumble_status tipsy_ids_read(tipsy_ids *ids, body_rows *rows);
void tipsy_ids_close(tipsy_ids *ids);

// Writes the file or, unless it is `wanted` and says more than each body's place, removes any earlier one.
tumble_status tipsy_ids_write(const snapshot_header *header, body_spool *spool, bool wanted);
