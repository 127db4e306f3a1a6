// Writing a LAMMPS text dump of one frame. Its box and ids depend on every body, so they are spooled first.
#include "core/portable.h"
#include "formats/atomic_file.h"
#include "formats/lammps.h"
#include "formats/text.h"

#include <inttypes.h>
#include <math.h>

typedef struct dump_output {
    atomic_file file;
    const snapshot_header *header;
    body_spool *spool;
    double min[3], max[3]; // of the spheres
    bool counts_from_zero; // LAMMPS's ids start at 1
    bool has_type_zero;    // and so do its types, so that one becomes the next above the highest
    uint64_t highest_type;
} dump_output;

static tumble_status shelve_together(uint32_t type, uint32_t *shelf) {
    (void)type;
    *shelf = 0;
    return TUMBLE_OK;
}

static uint32_t type_at(const body_rows *rows, size_t row) {
    const uint32_t *types = rows->columns[COLUMN_TYPE];
    return types ? types[row] : TUMBLE_TYPE_DARK;
}

static tumble_status survey(void *context, const body_rows *rows) {
    dump_output *output = context;
    for (size_t row = 0; row < rows->count; row++) {
        output->counts_from_zero |= ((const uint64_t *)rows->columns[COLUMN_ID])[row] == 0;
        output->has_type_zero |= type_at(rows, row) == 0;
        output->highest_type = MAX(output->highest_type, type_at(rows, row));
        double radius = rows_value(rows, COLUMN_RADIUS, row, 0);
        for (size_t axis = 0; axis < 3; axis++) {
            double at = rows_value(rows, COLUMN_POSITION, row, axis);
            bool is_first = rows->first + row == 0;
            output->min[axis] = is_first ? at - radius : fmin(output->min[axis], at - radius);
            output->max[axis] = is_first ? at + radius : fmax(output->max[axis], at + radius);
        }
    }
    return TUMBLE_OK;
}

static bool has_box(const tumble_snapshot_def *def, size_t axis) {
    return def->box_min[axis] < def->box_max[axis] && isfinite(def->box_max[axis] - def->box_min[axis]);
}

// LAMMPS loses atoms on or beyond a bound that is not periodic, and needs a box with some width.
static void write_bounds(const dump_output *output, size_t axis) {
    const tumble_snapshot_def *def = &output->header->def;
    double min = output->min[axis], max = output->max[axis];
    double margin = max > min ? 1e-6 * fmax(fabs(min), fabs(max)) : 0.5 * fmax(1, fabs(min));
    min -= margin;
    max += margin;
    if (has_box(def, axis)) {
        min = def->box_min[axis];
        max = def->box_max[axis];
    }
    char low[NUMBER_TEXT_BYTES], high[NUMBER_TEXT_BYTES];
    (void)fprintf(output->file.stream, "%s %s\n", text_from_double(min, low), text_from_double(max, high));
}

static bool is_written(const dump_output *output, int column) {
    if (column == COLUMN_ORIENTATION)
        return spool_holds(output->spool, column);
    return column < COLUMN_POSITION || header_has(output->header, column);
}

static tumble_status write_header(const dump_output *output) {
    const snapshot_header *header = output->header;
    const tumble_snapshot_def *def = &header->def;
    FILE *stream = output->file.stream;
    char time[NUMBER_TEXT_BYTES];
    // Some readers know nothing of this item, so it is left out where it says nothing.
    if (def->time != 0)
        (void)fprintf(stream, "ITEM: TIME\n%s\n", text_from_double(def->time, time));
    (void)fprintf(stream, "ITEM: TIMESTEP\n%" PRIu64 "\nITEM: NUMBER OF ATOMS\n%" PRIu64 "\nITEM: BOX BOUNDS",
                  def->step, def->count);
    for (size_t axis = 0; axis < 3; axis++)
        (void)fputs(def->periodic[axis] && has_box(def, axis) ? " pp" : " ff", stream);
    (void)fputc('\n', stream);
    for (size_t axis = 0; axis < 3; axis++)
        write_bounds(output, axis);
    (void)fputs("ITEM: ATOMS", stream);
    for (size_t i = LAMMPS_FIRST_WRITTEN; i < LAMMPS_END_OF_WRITTEN; i++)
        if (is_written(output, lammps_headings[i].column))
            (void)fprintf(stream, " %s", lammps_headings[i].name);
    for (uint32_t i = 0; i < header->extras.count; i++) {
        const char *name = header->extras.names[i];
        REQUIRE(!lammps_heading_named(name), "a dump gives the extra column '%s' another meaning; use another format",
                name);
        (void)fputc(' ', stream);
        for (; *name; name++)
            (void)fputc((unsigned char)*name <= ' ' || *name == '#' ? '_' : *name, stream);
    }
    if (output->has_type_zero)
        (void)fprintf(stream, " %s", lammps_headings[LAMMPS_OWN_TYPE].name);
    (void)fputc('\n', stream);
    return atomic_file_check(&output->file);
}

static void write_value(FILE *stream, double value) {
    (void)fputc(' ', stream);
    text_write_double(stream, value);
}

static tumble_status write_atoms(void *context, const body_rows *rows) {
    const dump_output *output = context;
    FILE *stream = output->file.stream;
    const uint64_t *ids = rows->columns[COLUMN_ID];
    for (size_t row = 0; row < rows->count; row++) {
        uint32_t type = type_at(rows, row);
        (void)fprintf(stream, "%" PRIu64 " %" PRIu64, ids[row] + output->counts_from_zero,
                      type ? type : output->highest_type + 1);
        for (const lammps_heading *heading = lammps_headings; heading < lammps_headings + LAMMPS_END_OF_WRITTEN;
             heading++)
            if (heading->column >= COLUMN_POSITION && is_written(output, heading->column))
                write_value(stream, rows_value(rows, heading->column, row, heading->component));
        for (int column = FIRST_EXTRA; column < header_column_count(output->header); column++)
            write_value(stream, rows_value(rows, column, row, 0));
        if (output->has_type_zero)
            (void)fprintf(stream, " %" PRIu32, type);
        (void)fputc('\n', stream);
        TRY(atomic_file_check(&output->file));
    }
    return TUMBLE_OK;
}

static tumble_status write_frame(dump_output *output) {
    TRY(spool_visit(output->spool, 0, ALL_COLUMNS, survey, output));
    TRY(atomic_file_open(&output->file, output->header->path));
    TRY(write_header(output));
    TRY(spool_visit(output->spool, 0, ALL_COLUMNS, write_atoms, output));
    return atomic_file_commit(&output->file);
}

static tumble_status write_dump(const snapshot_header *header, body_spool *spool) {
    // Tumble's own ids always move up by one, so that a grain keeps its id in a run's dumps when grain 0 is removed.
    dump_output output = {.header = header, .spool = spool, .counts_from_zero = spool->id_column != COLUMN_SOURCE_ID};
    tumble_status status = write_frame(&output);
    atomic_file_abandon(&output.file);
    return status;
}

const sorted_writer lammps_writer = {shelve_together, write_dump};
