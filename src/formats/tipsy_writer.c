// Writing Tipsy, binary and ASCII.
#include "formats/atomic_file.h"
#include "formats/bytes.h"
#include "formats/text.h"
#include "formats/tipsy.h"

#include <inttypes.h>

typedef struct tipsy_output {
    atomic_file file;
    body_spool *spool;
    int columns[TIPSY_FIELDS];
    tipsy_layout layout;
    bool ids_in_slot;
    int family;        // being written
    tipsy_field field; // being written, in ASCII
} tipsy_output;

static tumble_status shelve_by_family(uint32_t type, uint32_t *shelf) {
    *shelf = type == TUMBLE_TYPE_GAS ? TIPSY_GAS : type == TUMBLE_TYPE_STAR ? TIPSY_STAR : TIPSY_DARK;
    return TUMBLE_OK;
}

static tumble_status print_values(void *context, const body_rows *rows) {
    const tipsy_output *output = context;
    int column = output->columns[output->field];
    for (size_t row = 0; row < rows->count; row++) {
        text_write_double(output->file.stream, rows_value(rows, column, row, tipsy_component(output->field)));
        (void)fputc('\n', output->file.stream);
        TRY(atomic_file_check(&output->file));
    }
    return TUMBLE_OK;
}

static tumble_status write_ascii(tipsy_output *output, const snapshot_header *header) {
    const spool_shelf *shelves = output->spool->shelves;
    char time[NUMBER_TEXT_BYTES];
    (void)fprintf(output->file.stream, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n3\n%s\n", header->def.count,
                  shelves[TIPSY_GAS].count, shelves[TIPSY_STAR].count, text_from_double(header->def.time, time));
    for (output->field = 0; output->field < TIPSY_FIELDS; output->field++)
        for (int family = 0; family < TIPSY_FAMILIES; family++)
            if (tipsy_family_has(family, output->field))
                TRY(spool_visit(output->spool, (uint32_t)family, output->columns[output->field], print_values, output));
    return TUMBLE_OK;
}

static tumble_status write_records(void *context, const body_rows *rows) {
    tipsy_output *output = context;
    const tipsy_family *family = &tipsy_families[output->family];
    bool big_endian = output->layout.big_endian;
    for (size_t row = 0; row < rows->count; row++) {
        unsigned char record[TIPSY_LONGEST_RECORD], *next = record;
        for (size_t i = 0; i < family->field_count; i++) {
            tipsy_field field = family->fields[i];
            size_t bytes = tipsy_field_bytes(output->layout, field);
            store_real(next, bytes, big_endian, rows_value(rows, output->columns[field], row, tipsy_component(field)));
            next += bytes;
        }
        if (output->ids_in_slot)
            store_unsigned(next - 4, 4, big_endian, ((const uint64_t *)rows->columns[COLUMN_ID])[row]);
        TRY(atomic_file_write(&output->file, record, (size_t)(next - record)));
    }
    return TUMBLE_OK;
}

static tumble_status check_floats_will_do(const tipsy_output *output) {
    for (tipsy_field field = 0; field < TIPSY_FIELDS; field++) {
        const char *fault = float_fit_fault(&output->spool->fit, output->columns[field]);
        bool can_be_double = field >= TIPSY_X && field <= TIPSY_VZ;
        REQUIRE(!fault || tipsy_field_bytes(output->layout, field) == 8,
                "a %s %s; use the format %stipsy-ascii or gadget-hdf5", tipsy_column_name(field), fault,
                can_be_double ? "tipsy-double, " : "");
    }
    return TUMBLE_OK;
}

static tumble_status write_binary(tipsy_output *output, const snapshot_header *header) {
    TRY(check_floats_will_do(output));
    bool big_endian = output->layout.big_endian;
    unsigned char bytes[TIPSY_PADDED_BYTES] = {0};
    store_real(bytes, 8, big_endian, header->def.time);
    store_unsigned(bytes + 8, 4, big_endian, header->def.count);
    store_unsigned(bytes + 12, 4, big_endian, 3);
    for (int family = 0; family < TIPSY_FAMILIES; family++)
        store_unsigned(bytes + 16 + 4 * family, 4, big_endian, output->spool->shelves[family].count);
    TRY(atomic_file_write(&output->file, bytes, sizeof bytes));
    for (output->family = 0; output->family < TIPSY_FAMILIES; output->family++)
        TRY(spool_visit(output->spool, (uint32_t)output->family, ALL_COLUMNS, write_records, output));
    return TUMBLE_OK;
}

static tumble_status write_files(tipsy_output *output, const snapshot_header *header) {
    const body_spool *spool = output->spool;
    tumble_format format = header->def.format;
    bool is_bonsai = format == TUMBLE_FORMAT_TIPSY_BONSAI, is_double = format == TUMBLE_FORMAT_TIPSY_DOUBLE;
    output->layout = (tipsy_layout){!is_bonsai, true, is_double, is_double};
    bool slot_is_free = spool->id_column == COLUMN_SOURCE_ID && !header_has(header, COLUMN_POTENTIAL);
    output->ids_in_slot = (is_bonsai || slot_is_free) && spool->largest_id < TIPSY_SLOT_ID_LIMIT;
    tipsy_find_columns(header, output->columns);
    if (output->columns[TIPSY_SMOOTHING] == NO_COLUMN)
        output->columns[TIPSY_SMOOTHING] = column_named(header, "smoothing_length");

    TRY(atomic_file_open(&output->file, header->path));
    TRY(format == TUMBLE_FORMAT_TIPSY_ASCII ? write_ascii(output, header) : write_binary(output, header));
    // The ids come first, so that a snapshot is never seen without them.
    (void)fflush(output->file.stream);
    TRY(atomic_file_check(&output->file));
    TRY(tipsy_ids_write(header, output->spool, !(is_bonsai && output->ids_in_slot)));
    return atomic_file_commit(&output->file);
}

static tumble_status write_tipsy(const snapshot_header *header, body_spool *spool) {
    REQUIRE(header->def.count <= INT32_MAX, "Tipsy holds at most %d particles", INT32_MAX);
    tipsy_output output = {.spool = spool};
    tumble_status status = write_files(&output, header);
    atomic_file_abandon(&output.file);
    return status;
}

const sorted_writer tipsy_writer = {shelve_by_family, write_tipsy};
