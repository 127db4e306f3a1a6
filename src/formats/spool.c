// A shelf is a series of batches: a count, then each column's values.
#include "formats/spool.h"

#include "core/memory.h"
#include "core/portable.h"
#include "formats/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

tumble_status spool_begin(body_spool *spool, const snapshot_header *header, spool_shelving shelve) {
    spool->header = header;
    spool->shelve = shelve;
    snapshot_header with_ids = *header;
    header_add(&with_ids, COLUMN_ID);
    return rows_allocate(&spool->rows, &with_ids);
}

void spool_free(body_spool *spool) {
    for (int shelf = 0; shelf < MAX_TYPES; shelf++)
        if (spool->shelves[shelf].stream)
            (void)fclose(spool->shelves[shelf].stream);
    rows_free(&spool->rows);
}

// Beside the snapshot, since /tmp is often memory. It has no name, so a killed process leaves nothing.
static tumble_status open_shelf(spool_shelf *shelf, const char *snapshot) {
    const char *slash = strrchr(snapshot, '/');
    char *path;
    if (asprintf(&path, "%.*s.spool-XXXXXX", slash ? (int)(slash + 1 - snapshot) : 0, snapshot) < 0)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory for a file name");
    int descriptor = mkostemp(path, O_CLOEXEC);
    shelf->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    tumble_status status = shelf->stream ? TUMBLE_OK : write_failure(snapshot, errno);
    if (descriptor >= 0)
        (void)unlink(path);
    if (descriptor >= 0 && status)
        (void)close(descriptor);
    free(path);
    return status;
}

static void survey_ids(id_survey *survey, const uint64_t *ids, size_t count, uint64_t first) {
    for (size_t row = 0; row < count; row++) {
        uint64_t id = ids ? ids[row] : first + row;
        if (id == TUMBLE_NO_SOURCE_ID)
            continue;
        survey->unordered |= survey->count++ > 0 && id <= survey->largest;
        survey->largest = MAX(survey->largest, id);
    }
}

static bool differs_from_default(const body_rows *rows, int column) {
    size_t width = column_width(column);
    for (size_t i = 0; i < rows->count * width; i++)
        if (column == COLUMN_GROUP ? ((const uint32_t *)rows->columns[column])[i] != 0
                                   : ((const double *)rows->columns[column])[i] != column_default(column, i % width))
            return true;
    return false;
}

static void survey_batch(spool_shelf *shelf, const body_rows *batch) {
    for (int column = 0; column < MAX_COLUMNS; column++)
        if (batch->columns[column] && (column >= COLUMN_POSITION || column == COLUMN_GROUP) && !shelf->holds[column])
            shelf->holds[column] = differs_from_default(batch, column);
    if (shelf->count == 0)
        shelf->mass = rows_value(batch, COLUMN_MASS, 0, 0);
    for (size_t row = 0; row < batch->count; row++)
        shelf->masses_differ |= rows_value(batch, COLUMN_MASS, row, 0) != shelf->mass;
    shelf->count += batch->count;
}

static tumble_status write_batch(body_spool *spool, spool_shelf *shelf) {
    const body_rows *batch = &spool->rows;
    if (!shelf->stream)
        TRY(open_shelf(shelf, spool->header->path));
    survey_batch(shelf, batch);
    (void)fwrite(&batch->count, sizeof batch->count, 1, shelf->stream);
    for (int column = 0; column < MAX_COLUMNS; column++)
        if (batch->columns[column])
            (void)fwrite(batch->columns[column], column_bytes(column), batch->count, shelf->stream);
    return fflush(shelf->stream) != 0 || ferror(shelf->stream) ? write_failure(spool->header->path, errno) : TUMBLE_OK;
}

static void gather(body_rows *batch, const body_rows *rows, const uint16_t *picked) {
    for (int column = 0; column < MAX_COLUMNS; column++) {
        size_t bytes = column_bytes(column);
        for (size_t i = 0; rows->columns[column] && i < batch->count; i++)
            memcpy((char *)batch->columns[column] + i * bytes, (char *)rows->columns[column] + picked[i] * bytes,
                   bytes);
    }
    for (size_t i = 0; !rows->columns[COLUMN_ID] && i < batch->count; i++)
        ((uint64_t *)batch->columns[COLUMN_ID])[i] = rows->first + picked[i];
}

tumble_status spool_add(body_spool *spool, const body_rows *rows) {
    _Static_assert(CHUNK_ROWS <= UINT16_MAX, "rows are picked by 16-bit indices");
    const uint32_t *types = rows->columns[COLUMN_TYPE];
    uint8_t shelves[CHUNK_ROWS];
    for (size_t row = 0; row < rows->count; row++) {
        uint32_t shelf;
        TRY(spool->shelve(types ? types[row] : TUMBLE_TYPE_DARK, &shelf));
        shelves[row] = (uint8_t)shelf;
    }
    survey_ids(&spool->ids, rows->columns[COLUMN_ID], rows->count, rows->first);
    if (rows->columns[COLUMN_SOURCE_ID])
        survey_ids(&spool->source_ids, rows->columns[COLUMN_SOURCE_ID], rows->count, 0);
    float_fit_add(&spool->fit, rows);
    for (int shelf = 0; shelf < MAX_TYPES; shelf++) {
        uint16_t picked[CHUNK_ROWS];
        spool->rows.count = 0;
        for (size_t row = 0; row < rows->count; row++)
            if (shelves[row] == shelf)
                picked[spool->rows.count++] = (uint16_t)row;
        if (spool->rows.count == 0)
            continue;
        gather(&spool->rows, rows, picked);
        TRY(write_batch(spool, &spool->shelves[shelf]));
    }
    return TUMBLE_OK;
}

bool spool_holds(const body_spool *spool, int column) {
    for (int shelf = 0; shelf < MAX_TYPES && column != NO_COLUMN; shelf++)
        if (spool->shelves[shelf].holds[column])
            return true;
    return false;
}

static bool read_batch(FILE *stream, body_rows *batch, int wanted) {
    if (fread(&batch->count, sizeof batch->count, 1, stream) != 1)
        return false;
    for (int column = 0; column < MAX_COLUMNS; column++) {
        if (!batch->columns[column])
            continue;
        size_t bytes = batch->count * column_bytes(column);
        bool is_wanted =
            wanted == ALL_COLUMNS || column == wanted || (wanted == COLUMN_ID && column == COLUMN_SOURCE_ID);
        if (is_wanted ? fread(batch->columns[column], 1, bytes, stream) != bytes
                      : fseeko(stream, (off_t)bytes, SEEK_CUR) != 0)
            return false;
    }
    return true;
}

// `place` is that of the batch's first body in the file.
static void put_chosen_ids(body_spool *spool, uint64_t place) {
    uint64_t *ids = spool->rows.columns[COLUMN_ID];
    const uint64_t *source_ids = spool->rows.columns[COLUMN_SOURCE_ID];
    for (size_t row = 0; row < spool->rows.count; row++) {
        if (spool->id_column == NO_COLUMN)
            ids[row] = place + row;
        else if (spool->id_column == COLUMN_SOURCE_ID)
            ids[row] =
                source_ids[row] != TUMBLE_NO_SOURCE_ID ? source_ids[row] : spool->source_ids.largest + 1 + place + row;
    }
}

static tumble_status visit_shelf(body_spool *spool, uint32_t index, int column, bool raw, spool_visitor visit,
                                 void *context) {
    const spool_shelf *shelf = &spool->shelves[index];
    body_rows *batch = &spool->rows;
    uint64_t earlier = 0;
    for (uint32_t i = 0; i < index; i++)
        earlier += spool->shelves[i].count;
    for (batch->first = 0; batch->first < shelf->count; batch->first += batch->count) {
        if ((batch->first == 0 && fseeko(shelf->stream, 0, SEEK_SET) != 0) || !read_batch(shelf->stream, batch, column))
            return write_failure(spool->header->path, errno);
        if (!raw && (column == COLUMN_ID || column == ALL_COLUMNS))
            put_chosen_ids(spool, earlier + batch->first);
        TRY(visit(context, batch));
    }
    return TUMBLE_OK;
}

tumble_status spool_visit(body_spool *spool, uint32_t shelf, int column, spool_visitor visit, void *context) {
    return visit_shelf(spool, shelf, column, false, visit, context);
}

tumble_status spool_visit_raw(body_spool *spool, int column, spool_visitor visit, void *context) {
    for (uint32_t shelf = 0; shelf < MAX_TYPES; shelf++)
        TRY(visit_shelf(spool, shelf, column, true, visit, context));
    return TUMBLE_OK;
}
