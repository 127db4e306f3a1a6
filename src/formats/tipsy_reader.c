// Reading Tipsy of any kind, with its ids.
#include "core/portable.h"
#include "formats/tipsy.h"

typedef struct tipsy_state {
    tipsy_input input;
    tipsy_ids ids;
    bool is_ascii;
} tipsy_state;

// A binary header always has zero bytes, in its number of dimensions if nowhere else.
static tumble_status detect_ascii(input_file *file, bool *is_ascii) {
    char start[TIPSY_HEADER_BYTES];
    size_t count = MIN(file->size, sizeof start);
    TRY(input_read_at(file, 0, count, start));
    *is_ascii = !memchr(start, 0, count);
    return TUMBLE_OK;
}

static bool is_in_file(const tipsy_input *input, tipsy_field field) {
    if ((field == TIPSY_POTENTIAL && input->id_bytes > 0) || (field == TIPSY_SOFTENING && input->id_bytes > 4))
        return false;
    for (int family = 0; family < TIPSY_FAMILIES; family++)
        if (input->counts[family] > 0 && tipsy_family_has(family, field))
            return true;
    return field <= TIPSY_VZ;
}

static tumble_status open_tipsy(void *opaque, snapshot_header *header) {
    tipsy_state *state = opaque;
    tipsy_input *input = &state->input;
    TRY(input_open(&input->file, header->path));
    TRY(detect_ascii(&input->file, &state->is_ascii));
    TRY(state->is_ascii ? tipsy_ascii_open(input, header) : tipsy_binary_open(input, header));
    TRY(tipsy_ids_open(&state->ids, header));
    header->has_time = true;
    header_add(header, COLUMN_TYPE);
    if (input->id_bytes || state->ids.file.stream)
        header_add(header, COLUMN_SOURCE_ID);
    for (tipsy_field field = 0; field < TIPSY_FIELDS; field++)
        if (is_in_file(input, field))
            TRY(header_add_named(header, tipsy_column_name(field), NULL));
    tipsy_find_columns(header, input->columns);
    return TUMBLE_OK;
}

static tumble_status read_tipsy(void *opaque, const snapshot_header *header, body_rows *rows) {
    (void)header;
    tipsy_state *state = opaque;
    tipsy_input *input = &state->input;
    int family = 0;
    uint64_t first = rows->first;
    while (first >= input->counts[family])
        first -= input->counts[family++];
    rows->count = MIN(rows->count, input->counts[family] - first);
    rows_set_type(rows, tipsy_families[family].type);
    TRY(state->is_ascii ? tipsy_ascii_read(input, family, rows) : tipsy_binary_read(input, family, first, rows));
    return tipsy_ids_read(&state->ids, rows);
}

static void close_tipsy(void *opaque) {
    tipsy_state *state = opaque;
    input_close(&state->input.file);
    tipsy_ids_close(&state->ids);
}

const format_reader tipsy_reader = {sizeof(tipsy_state), open_tipsy, read_tipsy, close_tipsy};
