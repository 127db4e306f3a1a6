// Reading one binary Gadget file: Fortran records, each framed by its size. Format 2 puts a label before each.
#include "core/portable.h"
#include "formats/bytes.h"
#include "formats/gadget.h"
#include "formats/input_file.h"

#include <inttypes.h>
#include <math.h>

enum { MARK_BYTES = 4, LABEL_RECORD_BYTES = 8, MOST_RECORDS = 1000 };

typedef struct found_block {
    uint64_t offset;
    size_t value_bytes; // 0 if it is absent
    int column;
} found_block;

typedef struct gadget_file {
    input_file file;
    bool big_endian, labelled;
    found_block blocks[GADGET_BLOCKS];
    unsigned char buffer[CHUNK_ROWS * 3 * sizeof(double)];
} gadget_file;

typedef struct gadget_record {
    char label[5];
    uint64_t offset, bytes;
} gadget_record;

static tumble_status read_mark(gadget_file *state, uint64_t offset, uint64_t *mark) {
    unsigned char bytes[MARK_BYTES];
    TRY(input_read_at(&state->file, offset, sizeof bytes, bytes));
    *mark = load_unsigned(bytes, sizeof bytes, state->big_endian);
    return TUMBLE_OK;
}

static tumble_status read_frame(gadget_file *state, uint64_t *next, gadget_record *record) {
    uint64_t closing;
    TRY(read_mark(state, *next, &record->bytes));
    record->offset = *next + MARK_BYTES;
    TRY(read_mark(state, record->offset + record->bytes, &closing));
    REQUIRE(closing == record->bytes,
            "the file is inconsistent: the block at byte %" PRIu64 " starts with the size %" PRIu64
            ", but ends with %" PRIu64,
            *next, record->bytes, closing);
    *next = record->offset + record->bytes + MARK_BYTES;
    return TUMBLE_OK;
}

static tumble_status read_record(gadget_file *state, uint64_t *next, gadget_record *record) {
    *record = (gadget_record){0};
    if (state->labelled) {
        TRY(read_frame(state, next, record));
        REQUIRE(record->bytes == LABEL_RECORD_BYTES,
                "the file is inconsistent: the block at byte %" PRIu64 " has no label", record->offset - MARK_BYTES);
        TRY(input_read_at(&state->file, record->offset, 4, record->label));
        for (int i = 0; i < 4; i++)
            record->label[i] = record->label[i] ? record->label[i] : ' ';
    }
    return read_frame(state, next, record);
}

static tumble_status read_header(gadget_file *state, uint64_t *next, gadget_header *gadget) {
    unsigned char bytes[GADGET_HEADER_BYTES];
    TRY(input_read_at(&state->file, 0, MARK_BYTES, bytes));
    state->big_endian = load_unsigned(bytes, MARK_BYTES, true) <= GADGET_HEADER_BYTES;
    uint64_t first_mark = load_unsigned(bytes, MARK_BYTES, state->big_endian);
    state->labelled = first_mark == LABEL_RECORD_BYTES;
    REQUIRE(state->labelled || first_mark == GADGET_HEADER_BYTES, "it is not Gadget: it does not start with a header");
    gadget_record record;
    TRY(read_record(state, next, &record));
    REQUIRE(record.bytes == sizeof bytes, "its Gadget header has %" PRIu64 " bytes, not %zu", record.bytes,
            sizeof bytes);
    TRY(input_read_at(&state->file, record.offset, sizeof bytes, bytes));
    gadget_header_load(gadget, bytes, state->big_endian);
    return TUMBLE_OK;
}

static uint64_t count_values(int block, const gadget_header *gadget) {
    return gadget_block_values(&gadget_blocks[block], gadget, GADGET_TYPES);
}

// The block that a label names, or GADGET_BLOCKS.
static int block_labelled(const gadget_record *record) {
    int block = 0;
    while (block < GADGET_BLOCKS && strcmp(record->label, gadget_blocks[block].label) != 0)
        block++;
    return block;
}

// Format 1 has only order and size to go by: the record is the first block from `block` on that it could be.
static int block_in_place(const gadget_file *state, const gadget_header *gadget, const gadget_record *record,
                          int block) {
    for (; block < GADGET_UNLABELLED_BLOCKS; block++) {
        uint64_t values = count_values(block, gadget), flag = gadget_blocks[block].flag;
        if (values == 0 || (flag & ~gadget->common.gadget_flags))
            continue;
        if (block < GADGET_NEEDED_BLOCKS || record->bytes == values * state->blocks[1].value_bytes)
            return block;
    }
    return GADGET_BLOCKS;
}

// Time steps come last, and may have the size and place of rates of entropy. But Gadget makes each by halving the
// length of the run, so they differ only in their exponents. Potentials can too, in level layers, and keep their place.
static tumble_status spot_time_steps(gadget_file *state, const gadget_header *gadget, const gadget_record *record,
                                     int *block) {
    uint64_t values = count_values(GADGET_STEP_BLOCK, gadget);
    size_t size = state->blocks[1].value_bytes, count = MIN(values, CHUNK_ROWS);
    if (*block != GADGET_ENTROPY_RATE_BLOCK || record->bytes != values * size)
        return TUMBLE_OK;
    TRY(input_read_at(&state->file, record->offset, count * size, state->buffer));
    int exponent;
    double fraction = frexp(load_real(state->buffer, size, state->big_endian), &exponent);
    bool are_steps = fraction > 0;
    for (size_t i = 1; i < count && are_steps; i++)
        are_steps = frexp(load_real(state->buffer + i * size, size, state->big_endian), &exponent) == fraction;
    *block = are_steps ? GADGET_STEP_BLOCK : *block;
    return TUMBLE_OK;
}

static tumble_status take_block(gadget_file *state, const gadget_header *gadget, const gadget_record *record, int block,
                                snapshot_header *header) {
    uint64_t values = count_values(block, gadget);
    bool fits = record->bytes == 4 * values || record->bytes == 8 * values;
    REQUIRE(fits || block >= GADGET_NEEDED_BLOCKS || values == 0,
            "the file is inconsistent: its header claims %" PRIu64 " particles with a %s, but that block has %" PRIu64
            " bytes",
            values / gadget_blocks[block].width, gadget_blocks[block].column, record->bytes);
    if (!fits || values == 0)
        return TUMBLE_OK;
    state->blocks[block] = (found_block){record->offset, record->bytes / values, NO_COLUMN};
    return header_add_named(header, gadget_block_column(block, gadget), &state->blocks[block].column);
}

static tumble_status find_blocks(gadget_file *state, uint64_t next, const gadget_header *gadget,
                                 snapshot_header *header) {
    int expected = 0;
    for (int records = 0; next < state->file.size; records++) {
        REQUIRE(records < MOST_RECORDS, "it has more than %d blocks", MOST_RECORDS);
        gadget_record record;
        TRY(read_record(state, &next, &record));
        if (record.bytes == 0)
            continue;
        int block = state->labelled ? block_labelled(&record) : block_in_place(state, gadget, &record, expected);
        if (!state->labelled && next == state->file.size)
            TRY(spot_time_steps(state, gadget, &record, &block));
        if (block < GADGET_BLOCKS)
            TRY(take_block(state, gadget, &record, block, header));
        expected = block + 1;
    }
    for (int block = 0; block < GADGET_NEEDED_BLOCKS; block++)
        REQUIRE(state->blocks[block].value_bytes || count_values(block, gadget) == 0,
                "the file is cut short: it lacks the %s block that its Gadget header calls for",
                gadget_blocks[block].column);
    return TUMBLE_OK;
}

static tumble_status open_file(void *opaque, const char *path, gadget_header *gadget, snapshot_header *header) {
    gadget_file *state = opaque;
    uint64_t next = 0;
    TRY(input_open(&state->file, path));
    TRY(read_header(state, &next, gadget));
    uint64_t claimed = count_values(0, gadget) / 3;
    REQUIRE(claimed <= state->file.size / 28,
            "the file is cut short: its Gadget header claims %" PRIu64 " particles, but it has only %" PRIu64 " bytes",
            claimed, state->file.size);
    TRY(find_blocks(state, next, gadget, header));
    (void)snprintf(header->layout, sizeof header->layout, "format %d, %s-endian, %s, %d-bit ids",
                   state->labelled ? 2 : 1, state->big_endian ? "big" : "little",
                   state->blocks[0].value_bytes == 8 ? "double" : "float", state->blocks[2].value_bytes == 8 ? 64 : 32);
    return TUMBLE_OK;
}

static tumble_status read_values(gadget_file *state, const found_block *found, uint64_t first, size_t count,
                                 void *values) {
    size_t size = found->value_bytes;
    TRY(input_read_at(&state->file, found->offset + first * size, count * size, state->buffer));
    for (size_t i = 0; i < count; i++) {
        if (found->column == COLUMN_SOURCE_ID)
            ((uint64_t *)values)[i] = load_unsigned(state->buffer + i * size, size, state->big_endian);
        else
            ((double *)values)[i] = load_real(state->buffer + i * size, size, state->big_endian);
    }
    return TUMBLE_OK;
}

static tumble_status read_file(void *opaque, const gadget_header *gadget, uint32_t type, uint64_t first,
                               body_rows *rows) {
    gadget_file *state = opaque;
    for (int i = 0; i < GADGET_BLOCKS; i++) {
        const gadget_block *block = &gadget_blocks[i];
        const found_block *found = &state->blocks[i];
        if (found->value_bytes && gadget_block_covers(block, gadget, type) && rows->columns[found->column])
            TRY(read_values(state, found, gadget_block_values(block, gadget, type) + first * block->width,
                            rows->count * block->width, rows->columns[found->column]));
    }
    return TUMBLE_OK;
}

static void close_file(void *opaque) {
    input_close(&((gadget_file *)opaque)->file);
}

static tumble_status open_gadget(void *state, snapshot_header *header) {
    static const gadget_container container = {sizeof(gadget_file), open_file, read_file, close_file};
    return gadget_set_open(state, &container, header);
}

const format_reader gadget_reader = {sizeof(gadget_set), open_gadget, gadget_set_read, gadget_set_close};
