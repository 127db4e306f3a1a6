// A path is read as a CSV snapshot with a row for each pose, so the same spellings pass.
#include "formats/motion_path.h"

#include "core/memory.h"
#include "core/quaternion.h"
#include "formats/csv.h"
#include "formats/snapshot_reader.h"

static tumble_status add_pose(const tumble_chunk *chunk, size_t index, size_t time_column, double *rows, size_t count) {
    double *row = rows + PATH_COLUMNS * count;
    row[0] = chunk->extras[time_column][index];
    REQUIRE(count == 0 || row[0] > row[-PATH_COLUMNS], "the time, %g, must be later than the %g before it", row[0],
            row[-PATH_COLUMNS]);
    memcpy(row + 1, chunk->positions + 3 * index, 3 * sizeof *row);
    quaternion turn = chunk->orientations ? quaternion_load(chunk->orientations + 4 * index) : quaternion_identity();
    REQUIRE(isnormal(quaternion_length(turn)), "a quaternion of length %g is no rotation", quaternion_length(turn));
    quaternion_store(row + 4, quaternion_normalised(turn));
    return TUMBLE_OK;
}

static tumble_status read_poses(tumble_reader *reader, double **rows, size_t *count) {
    const snapshot_header *header = reader_header(reader);
    size_t time_column = 0;
    while (time_column < header->extras.count && !csv_name_means(header->extras.names[time_column], "time"))
        time_column++;
    REQUIRE(header->def.count > 0, "it has no rows");
    REQUIRE(time_column < header->extras.count, "a path needs a column of numbers named 'time'");
    TRY(ALLOCATE(*rows, PATH_COLUMNS * header->def.count, "a path"));
    tumble_chunk chunk = tumble_default_chunk();
    do {
        TRY(tumble_reader_next(reader, &chunk));
        for (size_t i = 0; i < chunk.count; i++, ++*count)
            if (add_pose(&chunk, i, time_column, *rows, *count)) {
                error_prefix("row %zu below the header", *count + 1);
                return TUMBLE_BAD_INPUT;
            }
    } while (chunk.count);
    return TUMBLE_OK;
}

tumble_status motion_path_read(const char *path, double **rows, size_t *count) {
    tumble_reader *reader;
    *rows = NULL;
    *count = 0;
    TRY(reader_open(path, TUMBLE_FORMAT_CSV, "time", &reader));
    tumble_status status = header_blame(reader_header(reader), read_poses(reader, rows, count));
    tumble_reader_close(reader);
    if (status) {
        free(*rows);
        *rows = NULL;
    }
    return status;
}
