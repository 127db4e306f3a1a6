// Reading the last frame of a LAMMPS text dump, of style atom or custom.
#include "formats/lammps.h"
#include "formats/text.h"

#include <inttypes.h>
#include <math.h>

typedef struct dump_frame {
    uint64_t step, count;
    bool has_count, has_time, has_box, periodic[3];
    double time, min[3], max[3];
    double leans[3][3];  // how far each edge of the box goes along the other axes
    word_place headings; // the line "ITEM: ATOMS ..."
} dump_frame;

typedef struct dump_field {
    lammps_heading heading; // its column is NO_COLUMN when it is ignored
    bool is_text;
} dump_field;

typedef struct dump_state {
    text_line line;
    dump_frame frame;
    size_t field_count;
    dump_field fields[TEXT_LINE_WORDS];
    bool is_scaled;
} dump_state;

static tumble_status read_value_line(text_line *line) {
    TRY(line_read_filled(line));
    REQUIRE(!line->at_end, "line %" PRIu64 ": the file is cut short: it ends inside a frame", line->number);
    return TUMBLE_OK;
}

// Each line has an edge, and a coordinate of the corner from which they start.
static tumble_status read_edges(text_line *line, dump_frame *frame) {
    for (size_t edge = 0; edge < 3; edge++) {
        TRY(read_value_line(line));
        for (size_t axis = 0; axis < 3; axis++)
            TRY(line_finite(line, axis, "edge", &frame->leans[edge][axis]));
        TRY(line_finite(line, 3, "origin", &frame->min[edge]));
        frame->max[edge] = frame->min[edge] + frame->leans[edge][edge];
        frame->leans[edge][edge] = 0;
    }
    return TUMBLE_OK;
}

// A tilted box is given by the upright one around it.
static tumble_status read_bounds(text_line *line, bool is_tilted, dump_frame *frame) {
    double *const tilts[3] = {&frame->leans[1][0], &frame->leans[2][0], &frame->leans[2][1]};
    for (size_t axis = 0; axis < 3; axis++) {
        TRY(read_value_line(line));
        TRY(line_finite(line, 0, "lower bound", &frame->min[axis]));
        TRY(line_finite(line, 1, "upper bound", &frame->max[axis]));
        if (is_tilted)
            TRY(line_finite(line, 2, "tilt", tilts[axis]));
    }
    for (size_t axis = 0; axis < 2; axis++) {
        frame->min[axis] -= fmin(0, frame->leans[1][axis]) + fmin(0, frame->leans[2][axis]);
        frame->max[axis] -= fmax(0, frame->leans[1][axis]) + fmax(0, frame->leans[2][axis]);
    }
    return TUMBLE_OK;
}

static tumble_status read_box(text_line *line, dump_frame *frame) {
    bool is_general = line_says(line, 3, "abc origin"), is_tilted = line_says(line, 3, "xy xz yz");
    for (size_t axis = 0; axis < 3; axis++)
        frame->periodic[axis] = line_says(line, (is_general ? 5 : is_tilted ? 6 : 3) + axis, "pp");
    frame->has_box = true;
    return is_general ? read_edges(line, frame) : read_bounds(line, is_tilted, frame);
}

static tumble_status read_item(text_line *line, dump_frame *frame) {
    REQUIRE(line_says(line, 0, "ITEM:"),
            "line %" PRIu64 ": a line that starts with 'ITEM:' should be here, not '%.40s'; is the number of atoms "
            "too low?",
            line->number, line->words[0]);
    if (line_says(line, 1, "BOX BOUNDS"))
        return read_box(line, frame);
    bool is_step = line_says(line, 1, "TIMESTEP"), is_time = line_says(line, 1, "TIME");
    bool is_count = line_says(line, 1, "NUMBER OF ATOMS");
    REQUIRE(is_step || is_time || is_count || line_says(line, 1, "UNITS"),
            "line %" PRIu64 ": this item is not one of a dump of atoms", line->number);
    TRY(read_value_line(line));
    frame->has_count = frame->has_count || is_count;
    frame->has_time = frame->has_time || is_time;
    if (is_time)
        return line_finite(line, 0, "time", &frame->time);
    if (is_step || is_count)
        return line_whole(line, 0, is_step ? "step" : "number of atoms", UINT64_MAX,
                          is_step ? &frame->step : &frame->count);
    return TUMBLE_OK;
}

// From a frame's first line to the next one's.
static tumble_status pass_frame(text_line *line, dump_frame *frame) {
    *frame = (dump_frame){0};
    while (!line_says(line, 0, "ITEM: ATOMS")) {
        TRY(read_item(line, frame));
        TRY(read_value_line(line));
    }
    REQUIRE(frame->has_count, "line %" PRIu64 ": the frame has no 'ITEM: NUMBER OF ATOMS'", line->number);
    frame->headings = line_place(line);
    size_t columns = line->count - 2;
    for (uint64_t atom = 0; atom < frame->count; atom++) {
        TRY(line_read_filled(line));
        REQUIRE(!line->at_end && !line_says(line, 0, "ITEM:"),
                "line %" PRIu64 ": the frame is cut short: it has %" PRIu64 " lines for %" PRIu64 " atoms",
                line->number, atom, frame->count);
        REQUIRE(line->count == columns, "line %" PRIu64 ": it has %zu values for %zu columns; is it cut short?",
                line->number, line->count, columns);
    }
    return line_read_filled(line);
}

// Labels, such as `element`, show in the first row.
static tumble_status find_text_fields(dump_state *state) {
    text_line *line = &state->line;
    TRY(line_go_to(line, state->frame.headings));
    TRY(line_read(line));
    TRY(line_read_filled(line));
    double number;
    for (size_t i = 0; i < line->count; i++)
        state->fields[i].is_text = !text_to_double(line->words[i], &number);
    return line_go_to(line, state->frame.headings);
}

static dump_field *field_holding(dump_state *state, const lammps_heading *wanted) {
    for (dump_field *field = state->fields; field < state->fields + state->field_count; field++)
        if (field->heading.column == wanted->column && field->heading.component == wanted->component)
            return field;
    return NULL;
}

static tumble_status add_extra(dump_field *field, const char *name, snapshot_header *header) {
    if (field->is_text || lammps_heading_named(name) || standard_column_named(name) != NO_COLUMN)
        return TUMBLE_OK;
    TRY(header_add_named(header, name, &field->heading.column));
    field->heading.name = column_name(header, field->heading.column);
    return TUMBLE_OK;
}

// A vector's z may be missing, as in a dump of a flat simulation.
static tumble_status read_headings(dump_state *state, snapshot_header *header) {
    text_line *line = &state->line;
    TRY(line_read(line));
    state->field_count = line->count - 2;
    for (size_t i = 0; i < state->field_count; i++) {
        state->fields[i].heading.column = NO_COLUMN;
        TRY(add_extra(&state->fields[i], line->words[2 + i], header));
    }
    int axes = 0, scaled_axes = 0;
    for (const lammps_heading *heading = lammps_headings; heading < lammps_headings + LAMMPS_HEADINGS; heading++)
        for (size_t i = 0; i < state->field_count; i++) {
            if (!line_says(line, 2 + i, heading->name) || field_holding(state, heading))
                continue;
            state->fields[i].heading = *heading;
            header_add(header, heading->column);
            axes += heading->column == COLUMN_POSITION;
            scaled_axes += heading->meaning == LAMMPS_SCALED;
        }
    REQUIRE(field_holding(state, lammps_heading_named("x")) && field_holding(state, lammps_heading_named("y")),
            "line %" PRIu64 ": the columns must include x y z, xs ys zs, xu yu zu or xsu ysu zsu", line->number);
    state->is_scaled = scaled_axes > 0;
    REQUIRE(!state->is_scaled || (scaled_axes == axes && state->frame.has_box),
            "line %" PRIu64 ": scaled positions need 'ITEM: BOX BOUNDS', and cannot be mixed with plain ones",
            line->number);
    return TUMBLE_OK;
}

static void describe(const dump_frame *frame, uint64_t frames, snapshot_header *header) {
    tumble_snapshot_def *def = &header->def;
    def->count = frame->count;
    def->step = frame->step;
    def->time = frame->time;
    header->has_time = frame->has_time;
    bool is_upright = true;
    for (size_t i = 0; i < 9; i++)
        is_upright = is_upright && frame->leans[i / 3][i % 3] == 0;
    for (size_t axis = 0; axis < 3 && is_upright; axis++) {
        def->box_min[axis] = frame->min[axis];
        def->box_max[axis] = frame->max[axis];
        def->periodic[axis] = frame->periodic[axis];
    }
    int length = snprintf(header->layout, sizeof header->layout, "dump of step %" PRIu64, frame->step);
    if (frames > 1)
        (void)snprintf(header->layout + length, sizeof header->layout - (size_t)length,
                       ", the last of %" PRIu64 " frames", frames);
}

static tumble_status open_dump(void *opaque, snapshot_header *header) {
    dump_state *state = opaque;
    TRY(line_open(&state->line, header->path));
    TRY(line_read_filled(&state->line));
    uint64_t frames = 0;
    for (; !state->line.at_end; frames++)
        TRY(pass_frame(&state->line, &state->frame));
    describe(&state->frame, frames, header);
    TRY(find_text_fields(state));
    return read_headings(state, header);
}

static tumble_status read_field(const text_line *line, size_t word, const lammps_heading *heading, body_rows *rows,
                                size_t row) {
    int column = heading->column;
    void *values = rows->columns[column];
    if (column == COLUMN_SOURCE_ID)
        return line_whole(line, word, "id", TUMBLE_NO_SOURCE_ID - 1, (uint64_t *)values + row);
    if (column == COLUMN_TYPE) {
        uint64_t type;
        TRY(line_whole(line, word, "type", UINT32_MAX, &type));
        ((uint32_t *)values)[row] = (uint32_t)type;
        return TUMBLE_OK;
    }
    double *value = (double *)values + row * column_width(column) + heading->component;
    if (column >= FIRST_EXTRA)
        return line_number(line, word, heading->name, value);
    TRY((column_fault(column, -1) ? line_size : line_finite)(line, word, heading->name, value));
    *value /= heading->meaning == LAMMPS_DIAMETER ? 2 : 1;
    return TUMBLE_OK;
}

static void unscale(const dump_frame *frame, double at[3]) {
    const double x = at[0], y = at[1], z = at[2];
    for (size_t axis = 0; axis < 3; axis++) {
        double lean = x * frame->leans[0][axis] + y * frame->leans[1][axis] + z * frame->leans[2][axis];
        at[axis] = frame->min[axis] + at[axis] * (frame->max[axis] - frame->min[axis]) + lean;
    }
}

static tumble_status read_dump(void *opaque, const snapshot_header *header, body_rows *rows) {
    (void)header;
    dump_state *state = opaque;
    for (size_t row = 0; row < rows->count; row++) {
        TRY(read_value_line(&state->line));
        for (size_t i = 0; i < state->field_count; i++)
            if (state->fields[i].heading.column != NO_COLUMN)
                TRY(read_field(&state->line, i, &state->fields[i].heading, rows, row));
        if (state->is_scaled)
            unscale(&state->frame, (double *)rows->columns[COLUMN_POSITION] + 3 * row);
    }
    return TUMBLE_OK;
}

static void close_dump(void *opaque) {
    dump_state *state = opaque;
    input_close(&state->line.file);
}

const format_reader lammps_dump_reader = {sizeof(dump_state), open_dump, read_dump, close_dump};
