// Reading binary Tipsy. Nothing in the file states its layout: the size tells, and the first records settle ties.
#include "core/portable.h"
#include "formats/bytes.h"
#include "formats/tipsy.h"

#include <inttypes.h>

enum { SAMPLED_RECORDS = 64, BONSAI_WIDE_ID_VERSION = 2 };

typedef struct tipsy_record {
    double values[TIPSY_FIELDS];
    uint64_t last_word, last_two_words;
} tipsy_record;

// Of record `index` in the family; family TIPSY_FAMILIES gives the file's size.
static uint64_t record_offset(const tipsy_input *input, tipsy_layout layout, int family, uint64_t index) {
    uint64_t offset = layout.padded ? TIPSY_PADDED_BYTES : TIPSY_HEADER_BYTES;
    for (int earlier = 0; earlier < family; earlier++)
        offset += input->counts[earlier] * tipsy_record_bytes(layout, earlier);
    return index ? offset + index * tipsy_record_bytes(layout, family) : offset;
}

// From where the file stands.
static bool read_record(tipsy_input *input, tipsy_layout layout, int family, tipsy_record *record) {
    unsigned char bytes[TIPSY_LONGEST_RECORD], *next = bytes;
    if (fread_unlocked(bytes, tipsy_record_bytes(layout, family), 1, input->file.stream) != 1)
        return false;
    for (size_t i = 0; i < tipsy_families[family].field_count; i++) {
        tipsy_field field = tipsy_families[family].fields[i];
        record->values[field] = load_real(next, tipsy_field_bytes(layout, field), layout.big_endian);
        next += tipsy_field_bytes(layout, field);
    }
    record->last_word = load_unsigned(next - 4, 4, layout.big_endian);
    record->last_two_words = load_unsigned(next - 8, 8, layout.big_endian);
    return true;
}

// How the first records of each family look under some layout.
typedef struct tipsy_sample {
    size_t count, odd_masses, odd_motions;
    uint64_t least_last_word, largest_last_word;
} tipsy_sample;

static bool is_plausible(double value, double limit) {
    return value == 0 || (fabs(value) < limit && fabs(value) > 1 / limit);
}

static void add_to_sample(tipsy_sample *sample, const tipsy_record *record) {
    sample->count++;
    sample->odd_masses += !(record->values[TIPSY_MASS] > 1e-30);
    for (int axis = 0; axis < 3; axis++)
        sample->odd_motions +=
            !is_plausible(record->values[TIPSY_X + axis], 1e60) || !is_plausible(record->values[TIPSY_VX + axis], 1e18);
    sample->least_last_word = MIN(sample->least_last_word, record->last_word);
    sample->largest_last_word = MAX(sample->largest_last_word, record->last_word);
}

static tipsy_sample take_sample(tipsy_input *input, tipsy_layout layout) {
    tipsy_sample sample = {.least_last_word = UINT64_MAX};
    for (int family = 0; family < TIPSY_FAMILIES; family++) {
        if (input_seek(&input->file, record_offset(input, layout, family, 0)))
            break;
        tipsy_record record = {0};
        for (uint64_t i = 0; i < MIN(input->counts[family], SAMPLED_RECORDS); i++)
            if (read_record(input, layout, family, &record))
                add_to_sample(&sample, &record);
    }
    return sample;
}

static tumble_status read_header(tipsy_input *input, snapshot_header *header) {
    unsigned char bytes[TIPSY_HEADER_BYTES];
    TRY(input_read_at(&input->file, 0, sizeof bytes, bytes));
    bool big_endian;
    REQUIRE(tipsy_byte_order(bytes, &big_endian),
            "it is not Tipsy: the header's number of dimensions is not 1, 2 or 3");
    input->layout.big_endian = big_endian;
    header->def.time = load_real(bytes, 8, big_endian);
    uint64_t total = load_unsigned(bytes + 8, 4, big_endian), *counts = input->counts;
    for (int family = 0; family < TIPSY_FAMILIES; family++)
        counts[family] = load_unsigned(bytes + 16 + 4 * family, 4, big_endian);
    REQUIRE(total == counts[0] + counts[1] + counts[2],
            "the Tipsy header is inconsistent: it claims %" PRIu64 " particles, but %" PRIu64 " gas, %" PRIu64
            " dark and %" PRIu64 " star",
            total, counts[0], counts[1], counts[2]);
    header->def.count = total;
    return TUMBLE_OK;
}

static tumble_status refuse_size(const tipsy_input *input, uint64_t count) {
    uint64_t usual = record_offset(input, (tipsy_layout){.padded = true}, TIPSY_FAMILIES, 0);
    return FAIL(TUMBLE_BAD_INPUT,
                "the file is %s: its Tipsy header claims %" PRIu64 " particles, which take %" PRIu64
                " bytes as floats, but it has %" PRIu64,
                input->file.size < usual ? "cut short" : "cut short or inconsistent", count, usual, input->file.size);
}

static tumble_status find_layout_by_size(tipsy_input *input, uint64_t count) {
    tipsy_layout *layout = &input->layout;
    for (int choice = 0; choice < 6; choice++) {
        layout->padded = choice % 2 == 0;
        layout->double_positions = choice >= 2;
        layout->double_velocities = choice >= 4;
        if (record_offset(input, *layout, TIPSY_FAMILIES, 0) == input->file.size)
            return TUMBLE_OK;
    }
    return refuse_size(input, count);
}

// Doubles read as floats, and floats as doubles, have wild exponents.
static void settle_which_are_double(tipsy_input *input) {
    tipsy_layout other = input->layout;
    if (other.double_positions == other.double_velocities)
        return;
    other.double_positions = false;
    other.double_velocities = true;
    if (take_sample(input, input->layout).odd_motions > 0 && take_sample(input, other).odd_motions == 0)
        input->layout = other;
}

// A padded file without its last four bytes has the size of an unpadded one, but shows potentials for masses.
static bool lacks_last_word(tipsy_input *input) {
    tipsy_layout padded = input->layout;
    padded.padded = true;
    tipsy_sample as_found = take_sample(input, input->layout), as_padded = take_sample(input, padded);
    return !input->layout.padded && as_found.odd_masses + 1 >= MAX(as_found.count, 2) && as_padded.odd_masses == 0;
}

static tumble_status find_ids(tipsy_input *input) {
    tipsy_sample sample = take_sample(input, input->layout);
    unsigned char padding[4] = {0};
    if (input->layout.padded)
        TRY(input_read_at(&input->file, TIPSY_HEADER_BYTES, sizeof padding, padding));
    bool is_version_2 = load_unsigned(padding, 4, false) == BONSAI_WIDE_ID_VERSION && !input->layout.big_endian;
    bool vary =
        sample.least_last_word < sample.largest_last_word || (sample.count == 1 && sample.largest_last_word > 0);
    if (is_version_2 && input->counts[TIPSY_GAS] == 0 && sample.largest_last_word < 2 * TIPSY_SLOT_ID_LIMIT)
        input->id_bytes = 8;
    else if (vary && sample.largest_last_word < TIPSY_SLOT_ID_LIMIT)
        input->id_bytes = 4;
    return TUMBLE_OK;
}

tumble_status tipsy_binary_open(tipsy_input *input, snapshot_header *header) {
    TRY(read_header(input, header));
    TRY(find_layout_by_size(input, header->def.count));
    settle_which_are_double(input);
    REQUIRE(!lacks_last_word(input), "the file is cut short: its last particle lacks 4 bytes");
    TRY(find_ids(input));
    tipsy_layout layout = input->layout;
    (void)snprintf(header->layout, sizeof header->layout, "%s-endian, %s header, %s positions, %s velocities%s",
                   layout.big_endian ? "big" : "little", layout.padded ? "padded" : "unpadded",
                   layout.double_positions ? "double" : "float", layout.double_velocities ? "double" : "float",
                   input->id_bytes ? ", Bonsai ids" : "");
    return TUMBLE_OK;
}

tumble_status tipsy_binary_read(tipsy_input *input, int family, uint64_t first, body_rows *rows) {
    TRY(input_seek(&input->file, record_offset(input, input->layout, family, first)));
    uint64_t *ids = rows->columns[COLUMN_SOURCE_ID];
    for (size_t row = 0; row < rows->count; row++) {
        tipsy_record record = {0};
        REQUIRE(read_record(input, input->layout, family, &record), "particle %" PRIu64 " cannot be read",
                rows->first + row);
        for (size_t i = 0; i < tipsy_families[family].field_count; i++) {
            tipsy_field field = tipsy_families[family].fields[i];
            if (input->columns[field] != NO_COLUMN)
                *tipsy_value(input, field, rows, row) = record.values[field];
        }
        if (input->id_bytes)
            ids[row] = input->id_bytes == 8 ? record.last_two_words : record.last_word;
    }
    return TUMBLE_OK;
}
