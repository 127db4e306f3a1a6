// Writing binary Gadget, as one little-endian file.
#include "formats/atomic_file.h"
#include "formats/bytes.h"
#include "formats/gadget.h"

typedef struct gadget_output {
    atomic_file file;
    body_spool *spool;
    gadget_header gadget;
    bool labelled;
    bool written[GADGET_BLOCKS];
    int columns[GADGET_BLOCKS];
    size_t real_bytes;
    int block; // being written
} gadget_output;

static tumble_status shelve_by_type(uint32_t type, uint32_t *shelf) {
    REQUIRE(type < GADGET_TYPES, "binary Gadget has the types 0 to %d, and no place for type %u", GADGET_TYPES - 1,
            type);
    *shelf = type;
    return TUMBLE_OK;
}

static bool has_values(const gadget_output *output, int block) {
    int column = output->columns[block];
    for (uint32_t type = 0; column != NO_COLUMN && type < GADGET_TYPES; type++)
        if (gadget_block_covers(&gadget_blocks[block], &output->gadget, type) &&
            output->spool->shelves[type].holds[column])
            return true;
    return false;
}

// Format 1 is read by position, so each block that a reader expects before a written one is written too, as zeros.
static void choose_blocks(gadget_output *output) {
    int count = output->labelled ? GADGET_BLOCKS : GADGET_UNLABELLED_BLOCKS, last = 0;
    uint64_t *flags = &output->gadget.common.gadget_flags;
    for (int block = 0; block < count; block++) {
        // Gadget insists on the gas's internal energy.
        output->written[block] = block <= GADGET_ENERGY_BLOCK || has_values(output, block);
        *flags |= output->written[block] ? gadget_blocks[block].flag : 0;
        last = output->written[block] ? block : last;
    }
    for (int block = 0; block < count; block++) {
        bool is_told_by_size = gadget_blocks[block].types == GADGET_ALL &&
                               !(block == GADGET_POTENTIAL_BLOCK && last >= GADGET_ENTROPY_RATE_BLOCK);
        bool is_expected =
            !output->labelled && block < last && !(gadget_blocks[block].flag & ~*flags) && !is_told_by_size;
        output->written[block] = (output->written[block] || is_expected) &&
                                 gadget_block_values(&gadget_blocks[block], &output->gadget, GADGET_TYPES) > 0;
    }
}

// Readers tell doubles by a block's size, so they are the safe way out when floats will not do.
static size_t choose_real_bytes(const gadget_output *output, tumble_format format) {
    for (int block = 0; block < GADGET_BLOCKS; block++)
        if (output->written[block] && float_fit_fault(&output->spool->fit, output->columns[block]))
            return sizeof(double);
    return format == TUMBLE_FORMAT_GADGET_DOUBLE || format == TUMBLE_FORMAT_GADGET_2_DOUBLE ? sizeof(double)
                                                                                            : sizeof(float);
}

static size_t value_bytes(const gadget_output *output) {
    if (output->columns[output->block] == COLUMN_ID)
        return output->spool->largest_id > UINT32_MAX ? 8 : 4;
    return output->real_bytes;
}

static tumble_status write_mark(gadget_output *output, uint64_t mark) {
    unsigned char bytes[4];
    store_unsigned(bytes, sizeof bytes, false, mark);
    return atomic_file_write(&output->file, bytes, sizeof bytes);
}

static tumble_status open_record(gadget_output *output, const char *label, uint64_t bytes) {
    REQUIRE(bytes + 8 <= UINT32_MAX, "binary Gadget holds at most 4 GiB a block; use the format gadget-hdf5");
    if (output->labelled) {
        TRY(write_mark(output, 8));
        TRY(atomic_file_write(&output->file, label, 4));
        TRY(write_mark(output, bytes + 8));
        TRY(write_mark(output, 8));
    }
    return write_mark(output, bytes);
}

static tumble_status write_values(void *context, const body_rows *rows) {
    gadget_output *output = context;
    int column = output->columns[output->block];
    size_t size = value_bytes(output), width = gadget_blocks[output->block].width;
    for (size_t row = 0; row < rows->count; row++) {
        unsigned char bytes[3 * sizeof(double)];
        if (column == COLUMN_ID)
            store_unsigned(bytes, size, false, ((const uint64_t *)rows->columns[column])[row]);
        for (size_t i = 0; column != COLUMN_ID && i < width; i++)
            store_real(bytes + i * size, size, false, rows_value(rows, column, row, i));
        TRY(atomic_file_write(&output->file, bytes, width * size));
    }
    return TUMBLE_OK;
}

static tumble_status write_block(gadget_output *output) {
    const gadget_block *block = &gadget_blocks[output->block];
    uint64_t bytes = gadget_block_values(block, &output->gadget, GADGET_TYPES) * value_bytes(output);
    TRY(open_record(output, block->label, bytes));
    for (uint32_t type = 0; type < GADGET_TYPES; type++)
        if (gadget_block_covers(block, &output->gadget, type))
            TRY(spool_visit(output->spool, type, output->columns[output->block], write_values, output));
    return write_mark(output, bytes);
}

static tumble_status write_file(gadget_output *output, const char *path) {
    unsigned char bytes[GADGET_HEADER_BYTES];
    gadget_header_store(&output->gadget, bytes);
    TRY(atomic_file_open(&output->file, path));
    TRY(open_record(output, "HEAD", sizeof bytes));
    TRY(atomic_file_write(&output->file, bytes, sizeof bytes));
    TRY(write_mark(output, sizeof bytes));
    for (output->block = 0; output->block < GADGET_BLOCKS; output->block++)
        if (output->written[output->block])
            TRY(write_block(output));
    return atomic_file_commit(&output->file);
}

static tumble_status write_gadget(const snapshot_header *header, body_spool *spool) {
    tumble_format format = header->def.format;
    gadget_output output = {.spool = spool, .gadget = gadget_header_of(header, spool)};
    output.labelled = format == TUMBLE_FORMAT_GADGET_2 || format == TUMBLE_FORMAT_GADGET_2_DOUBLE;
    for (int block = 0; block < GADGET_BLOCKS; block++) {
        const char *name = gadget_blocks[block].column;
        output.columns[block] =
            standard_column_named(name) == COLUMN_SOURCE_ID ? COLUMN_ID : column_named(header, name);
    }
    output.columns[GADGET_ENERGY_BLOCK] = gadget_energy_column(header);
    choose_blocks(&output);
    output.real_bytes = choose_real_bytes(&output, format);
    tumble_status status = write_file(&output, header->path);
    atomic_file_abandon(&output.file);
    return status;
}

const sorted_writer gadget_writer = {shelve_by_type, write_gadget};
