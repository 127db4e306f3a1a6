// FILE.iord: a count, then an id for each particle in file order, as text or as binary integers.
#include "core/memory.h"
#include "formats/atomic_file.h"
#include "formats/bytes.h"
#include "formats/tipsy.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static tumble_status make_path(const snapshot_header *header, char **path) {
    size_t bytes = strlen(header->path) + sizeof ".iord";
    TRY(ALLOCATE(*path, bytes, "a file name"));
    (void)snprintf(*path, bytes, "%s.iord", header->path);
    return TUMBLE_OK;
}

static tumble_status blame(const tipsy_ids *ids, tumble_status status) {
    if (status)
        error_prefix("its ids in %s", ids->path);
    return status;
}

static tumble_status read_count(tipsy_ids *ids, uint64_t expected) {
    TRY(input_open(&ids->file, ids->path));
    unsigned char start[4] = {0};
    if (ids->file.size >= sizeof start)
        TRY(input_read_at(&ids->file, 0, sizeof start, start));
    ids->big_endian = load_unsigned(start, 4, true) == expected;
    if (expected > 0 && load_unsigned(start, 4, ids->big_endian) == expected) {
        ids->id_bytes = ids->file.size == 4 + 8 * expected ? 8 : 4;
        REQUIRE(ids->file.size == 4 + ids->id_bytes * expected, "the file is cut short or inconsistent");
        return TUMBLE_OK;
    }
    uint64_t count;
    TRY(words_start(&ids->words, &ids->file));
    TRY(words_read_whole(&ids->words, "count", &count));
    REQUIRE(count == expected, "line 1: it counts %" PRIu64 " particles, not %" PRIu64, count, expected);
    return TUMBLE_OK;
}

tumble_status tipsy_ids_open(tipsy_ids *ids, const snapshot_header *header) {
    TRY(make_path(header, &ids->path));
    return access(ids->path, F_OK) == 0 ? blame(ids, read_count(ids, header->def.count)) : TUMBLE_OK;
}

static tumble_status read_id(tipsy_ids *ids, uint64_t *id) {
    if (!ids->id_bytes)
        return words_read_whole(&ids->words, "particle id", id);
    unsigned char bytes[8];
    REQUIRE(fread(bytes, ids->id_bytes, 1, ids->file.stream) == 1, "the file is cut short");
    *id = load_unsigned(bytes, ids->id_bytes, ids->big_endian);
    return TUMBLE_OK;
}

tumble_status tipsy_ids_read(tipsy_ids *ids, body_rows *rows) {
    for (size_t row = 0; ids->file.stream && row < rows->count; row++)
        TRY(blame(ids, read_id(ids, (uint64_t *)rows->columns[COLUMN_SOURCE_ID] + row)));
    return TUMBLE_OK;
}

void tipsy_ids_close(tipsy_ids *ids) {
    input_close(&ids->file);
    free(ids->path);
}

typedef struct id_order {
    uint64_t place;
    bool differs;
} id_order;

static tumble_status compare_with_places(void *context, const body_rows *rows) {
    id_order *order = context;
    for (size_t row = 0; row < rows->count; row++)
        order->differs |= ((const uint64_t *)rows->columns[COLUMN_ID])[row] != order->place++;
    return TUMBLE_OK;
}

static tumble_status print_ids(void *context, const body_rows *rows) {
    const atomic_file *file = context;
    for (size_t row = 0; row < rows->count; row++)
        (void)fprintf(file->stream, "%" PRIu64 "\n", ((const uint64_t *)rows->columns[COLUMN_ID])[row]);
    return atomic_file_check(file);
}

static tumble_status write_ids(atomic_file *file, const char *path, body_spool *spool, bool wanted) {
    id_order order = {0};
    for (uint32_t family = 0; wanted && family < TIPSY_FAMILIES; family++)
        TRY(spool_visit(spool, family, COLUMN_ID, compare_with_places, &order));
    if (!order.differs)
        return unlink(path) == 0 || errno == ENOENT ? TUMBLE_OK : write_failure(path, errno);
    TRY(atomic_file_open(file, path));
    (void)fprintf(file->stream, "%" PRIu64 "\n", spool->header->def.count);
    for (uint32_t family = 0; family < TIPSY_FAMILIES; family++)
        TRY(spool_visit(spool, family, COLUMN_ID, print_ids, file));
    return atomic_file_commit(file);
}

tumble_status tipsy_ids_write(const snapshot_header *header, body_spool *spool, bool wanted) {
    char *path;
    TRY(make_path(header, &path));
    atomic_file file = {0};
    tumble_status status = write_ids(&file, path, spool, wanted);
    atomic_file_abandon(&file);
    free(path);
    return status;
}
