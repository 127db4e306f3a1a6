// What LAMMPS's two kinds of file share, and telling them apart.
#include "formats/lammps.h"

#include "core/memory.h"

// clang-format off
const lammps_heading lammps_headings[LAMMPS_HEADINGS] = {
    {"tumble_type", COLUMN_TYPE, 0, LAMMPS_AS_IS},

    {"id", COLUMN_SOURCE_ID, 0, LAMMPS_AS_IS}, {"type", COLUMN_TYPE, 0, LAMMPS_AS_IS},
#define VECTOR(x, y, z, column, meaning) {x, column, 0, meaning}, {y, column, 1, meaning}, {z, column, 2, meaning}
    VECTOR("x", "y", "z", COLUMN_POSITION, LAMMPS_AS_IS),
    VECTOR("vx", "vy", "vz", COLUMN_VELOCITY, LAMMPS_AS_IS),
    {"mass", COLUMN_MASS, 0, LAMMPS_AS_IS}, {"radius", COLUMN_RADIUS, 0, LAMMPS_AS_IS},
    VECTOR("omegax", "omegay", "omegaz", COLUMN_SPIN, LAMMPS_AS_IS),
    VECTOR("quatw", "quati", "quatj", COLUMN_ORIENTATION, LAMMPS_AS_IS), {"quatk", COLUMN_ORIENTATION, 3, LAMMPS_AS_IS},
    VECTOR("ax", "ay", "az", COLUMN_ACCELERATION, LAMMPS_AS_IS),
    {"potential", COLUMN_POTENTIAL, 0, LAMMPS_AS_IS}, {"softening", COLUMN_SOFTENING, 0, LAMMPS_AS_IS},

    {"diameter", COLUMN_RADIUS, 0, LAMMPS_DIAMETER},
    VECTOR("xs", "ys", "zs", COLUMN_POSITION, LAMMPS_SCALED),
    VECTOR("xu", "yu", "zu", COLUMN_POSITION, LAMMPS_AS_IS),
    VECTOR("xsu", "ysu", "zsu", COLUMN_POSITION, LAMMPS_SCALED),
};
// clang-format on

const lammps_heading *lammps_heading_named(const char *name) {
    for (size_t i = 0; i < LAMMPS_HEADINGS; i++)
        if (strcmp(name, lammps_headings[i].name) == 0)
            return &lammps_headings[i];
    return NULL;
}

// A data file's first line may be anything, and a later one counts the atoms. Alone, that could be a CSV's title.
bool lammps_starts(const char *text) {
    if (strncmp(text + strspn(text, "\xef\xbb\xbf \t\r\n"), "ITEM:", strlen("ITEM:")) == 0)
        return true;
    bool is_counted = false, has_more = false;
    while (*text) {
        text += strspn(text, " \t\r\n");
        size_t digits = strspn(text, "0123456789");
        const char *word = text + digits + strspn(text + digits, " \t");
        is_counted = is_counted || (digits > 0 && strncmp(word, "atoms", strlen("atoms")) == 0);
        has_more = has_more || strncmp(word, "atom types", strlen("atom types")) == 0 ||
                   strncmp(text, "Atoms", strlen("Atoms")) == 0;
        text += strcspn(text, "\r\n");
    }
    return is_counted && has_more;
}

typedef struct either_state {
    const format_reader *kind;
    void *state;
} either_state;

static tumble_status choose_kind(either_state *either, text_line *line, const char *path) {
    TRY(line_open(line, path));
    TRY(line_read_filled(line));
    either->kind = line_says(line, 0, "ITEM:") ? &lammps_dump_reader : &lammps_data_reader;
    either->state = memory_allocate(1, either->kind->state_bytes, "a reader");
    return either->state ? TUMBLE_OK : TUMBLE_NO_MEMORY;
}

static tumble_status open_either(void *opaque, snapshot_header *header) {
    either_state *either = opaque;
    text_line line;
    tumble_status status = choose_kind(either, &line, header->path);
    input_close(&line.file);
    return status ? status : either->kind->open(either->state, header);
}

static tumble_status read_either(void *opaque, const snapshot_header *header, body_rows *rows) {
    either_state *either = opaque;
    return either->kind->read(either->state, header, rows);
}

static void close_either(void *opaque) {
    either_state *either = opaque;
    if (either->state)
        either->kind->close(either->state);
    free(either->state);
}

const format_reader lammps_reader = {sizeof(either_state), open_either, read_either, close_either};
