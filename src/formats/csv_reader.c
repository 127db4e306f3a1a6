// Reading CSV. Opening goes through the file once, to check it and to learn its rows, groups and decimal mark.
#include "core/memory.h"
#include "formats/csv.h"
#include "formats/text.h"

#include <inttypes.h>
#include <math.h>

enum { ROWS_ABOVE_HEADER = 100 };

typedef struct csv_field {
    int column; // NO_COLUMN when it is ignored, and for an extra until the whole file has shown it to be numbers
    size_t component;
    bool has_text, has_number, is_needed;
    decimal_marks marks;
} csv_field;

typedef struct csv_state {
    input_file file;
    csv_record record;
    name_list names;
    csv_field fields[CSV_MAX_FIELDS];
    decimal_marks marks; // of Tumble's own columns
} csv_state;

// NumPy writes the header as a comment.
static void uncomment(csv_record *record) {
    if (!record->is_comment)
        return;
    record->fields[0] += strspn(record->fields[0], "# \t");
    if (record->separator == ' ' && !*record->fields[0]) {
        memmove((void *)record->fields, (void *)(record->fields + 1), --record->count * sizeof *record->fields);
        record->filled--;
    }
}

static int count_axes(const csv_record *record) {
    unsigned axes = 0;
    for (size_t i = 0; i < record->filled; i++) {
        const csv_heading *heading = csv_heading_named(record->fields[i]);
        if (heading && heading->column == COLUMN_POSITION)
            axes |= 1U << heading->component;
    }
    return __builtin_popcount(axes);
}

// The header is the first row that names x, y and z under some separator. Whatever is above it is a title.
static tumble_status find_header(csv_state *state) {
    csv_record *record = &state->record;
    uint64_t nearest_line = 0;
    tumble_status unreadable = TUMBLE_OK;
    for (const char *separator = ",;\t| "; *separator; separator++) {
        record->separator = *separator;
        TRY(csv_record_rewind(record, &state->file));
        for (int row = 0; row <= ROWS_ABOVE_HEADER && !(unreadable = csv_record_read(record, &state->file)); row++) {
            uncomment(record);
            int axes = count_axes(record);
            if (axes == 3)
                return TUMBLE_OK;
            nearest_line = axes > 0 && !nearest_line ? record->line : nearest_line;
        }
    }
    REQUIRE(!nearest_line, "line %" PRIu64 ": the header must name all of the columns x, y and z", nearest_line);
    TRY(unreadable);
    return FAIL(TUMBLE_BAD_INPUT, "line 1: read as CSV, it has no header row that names the columns x, y and z");
}

static int field_holding(const csv_state *state, size_t field_count, int column, size_t component) {
    for (size_t i = 0; i < field_count; i++)
        if (state->fields[i].column == column && state->fields[i].component == component)
            return (int)i;
    return -1;
}

static tumble_status read_headings(csv_state *state, snapshot_header *header) {
    const csv_record *record = &state->record;
    for (size_t i = 0; i < record->filled; i++) {
        const char *name = text_unguard_csv(record->fields[i]);
        const csv_heading *heading = csv_heading_named(name);
        TRY(name_list_add(&state->names, name));
        state->fields[i].column = heading ? heading->column : NO_COLUMN;
        state->fields[i].is_needed = header->needed_extra && csv_name_means(name, header->needed_extra);
        if (!heading)
            continue;
        int twin = field_holding(state, i, heading->column, heading->component);
        REQUIRE(twin < 0, "line %" PRIu64 ": the columns '%s' and '%s' mean the same; rename one", record->line,
                state->names.names[twin], name);
        state->fields[i].component = heading->component;
        header_add(header, heading->column);
    }
    for (const csv_heading *heading = csv_headings; heading < csv_headings + CSV_HEADINGS; heading++)
        REQUIRE(!header_has(header, heading->column) ||
                    field_holding(state, record->filled, heading->column, heading->component) >= 0,
                "line %" PRIu64 ": the %s lacks its column '%s'", record->line, column_name(header, heading->column),
                heading->name);
    return TUMBLE_OK;
}

// Most have a mark, as #N/A and #REF! do. The others, such as #NV and ####, show by the rest of the row.
static bool starts_with_error_cell(const csv_state *state) {
    const csv_record *record = &state->record;
    const char *word = record->fields[0] + 1;
    if (!csv_is_error_cell(record->fields[0]))
        return false;
    if (strcspn(word, "/!?") < strcspn(word, " \t") && !strchr("/!?", *word))
        return true;
    return record->count >= state->names.count &&
           (csv_starts_as_number(record->fields[1]) || *record->fields[1] == '#');
}

// A group's name, or another column's text, may start with '#' too.
static bool is_comment(const csv_state *state) {
    if (!state->record.is_comment || starts_with_error_cell(state))
        return false;
    int first_column = state->fields[0].column;
    bool may_be_text = first_column == NO_COLUMN || first_column == COLUMN_GROUP;
    return !may_be_text || state->record.count != state->names.count;
}

static tumble_status read_data_record(csv_state *state) {
    csv_record *record = &state->record;
    do
        TRY(csv_record_read(record, &state->file));
    while (!record->at_end && (record->filled == 0 || is_comment(state)));
    if (record->at_end)
        return TUMBLE_OK;
    REQUIRE(record->count >= state->names.count,
            "line %" PRIu64 ": it has %zu fields, but the header has %u; is the row cut short?", record->line,
            record->count, state->names.count);
    REQUIRE(record->filled <= state->names.count, "line %" PRIu64 ": it has %zu fields, but the header has %u%s",
            record->line, record->filled, state->names.count,
            record->separator == ',' ? "; write numbers with a decimal point and no commas, and quote text" : "");
    return TUMBLE_OK;
}

static tumble_status refuse_field(const csv_state *state, size_t field, const char *fault) {
    const csv_record *record = &state->record;
    REQUIRE(*record->fields[field], "line %" PRIu64 ": %s is empty", record->line, state->names.names[field]);
    return FAIL(TUMBLE_BAD_INPUT, "line %" PRIu64 ": %s '%.60s' is %s", record->line, state->names.names[field],
                record->fields[field], fault);
}

static tumble_status parse_real(csv_state *state, size_t field, double *value) {
    const char *text = state->record.fields[field];
    int column = state->fields[field].column;
    if (column >= FIRST_EXTRA && csv_is_missing(text)) {
        *value = NAN;
        return TUMBLE_OK;
    }
    decimal_marks *marks = column >= FIRST_EXTRA ? &state->fields[field].marks : &state->marks;
    if (!csv_parse_number(text, state->record.line, marks, value))
        return refuse_field(state, field, text_number_fault(text));
    return column_fault(column, *value) ? refuse_field(state, field, column_fault(column, *value)) : TUMBLE_OK;
}

static tumble_status parse_whole(const csv_state *state, size_t field, uint64_t *value) {
    const char *text = state->record.fields[field];
    int column = state->fields[field].column;
    *value = TUMBLE_NO_SOURCE_ID;
    if (column == COLUMN_SOURCE_ID && !*text)
        return TUMBLE_OK;
    if (!text_to_unsigned(text, value) || (column == COLUMN_TYPE && *value > UINT32_MAX))
        return refuse_field(state, field, "not a whole number of 0 or more, or is too large");
    return TUMBLE_OK;
}

static tumble_status survey_field(csv_state *state, snapshot_header *header, size_t index) {
    csv_field *field = &state->fields[index];
    const char *text = state->record.fields[index];
    double real;
    uint64_t whole;
    if (field->column == COLUMN_GROUP) {
        text = text_unguard_csv(text);
        return name_list_find(&header->groups, text, NULL) ? TUMBLE_OK : name_list_add(&header->groups, text);
    }
    if (field->column != NO_COLUMN)
        return field->column >= COLUMN_POSITION ? parse_real(state, index, &real) : parse_whole(state, index, &whole);
    if ((field->is_needed || !csv_is_missing(text)) && !field->has_text) {
        field->has_number = csv_parse_number(text, state->record.line, &field->marks, &real);
        field->has_text = !field->has_number;
        if (field->is_needed && (field->has_text || !isfinite(real)))
            return refuse_field(state, index, field->has_text ? text_number_fault(text) : "not a finite number");
    }
    return TUMBLE_OK;
}

// Other columns become extras if they hold only numbers.
static tumble_status add_extras(csv_state *state, snapshot_header *header) {
    for (uint32_t i = 0; i < state->names.count; i++) {
        csv_field *field = &state->fields[i];
        const char *name = state->names.names[i];
        if (field->column != NO_COLUMN || !field->has_number || !*name)
            continue;
        // A single column named "velocity" or "spin" is not the vector.
        char renamed[32];
        if (standard_column_named(name) != NO_COLUMN && snprintf(renamed, sizeof renamed, "%s_value", name) > 0)
            name = renamed;
        REQUIRE(!name_list_find(&header->extras, name, NULL), "two columns are named '%s'; rename one", name);
        TRY(csv_check_marks(&field->marks, &state->marks));
        TRY(header_add_named(header, name, &field->column));
    }
    return TUMBLE_OK;
}

static void describe_layout(const csv_state *state, snapshot_header *header) {
    const char *names[] = {[','] = "commas", [';'] = "semicolons", ['\t'] = "tabs", ['|'] = "bars", [' '] = "spaces"};
    (void)snprintf(header->layout, sizeof header->layout, "separated by %s%s", names[(int)state->record.separator],
                   state->marks.comma ? ", with decimal commas" : "");
}

static tumble_status open_csv(void *opaque, snapshot_header *header) {
    csv_state *state = opaque;
    TRY(input_open(&state->file, header->path));
    TRY(find_header(state));
    TRY(read_headings(state, header));
    off_t first_row = ftello(state->file.stream);
    uint64_t first_line = state->record.next_line;
    for (;; header->def.count++) {
        TRY(read_data_record(state));
        if (state->record.at_end)
            break;
        for (size_t field = 0; field < state->names.count; field++)
            TRY(survey_field(state, header, field));
    }
    TRY(csv_check_marks(&state->marks, &state->marks));
    TRY(add_extras(state, header));
    describe_layout(state, header);
    state->record.next_line = first_line;
    return input_seek(&state->file, (uint64_t)first_row);
}

static tumble_status read_field(csv_state *state, const snapshot_header *header, size_t index, body_rows *rows,
                                size_t row) {
    int column = state->fields[index].column;
    void *values = rows->columns[column];
    if (column >= COLUMN_POSITION)
        return parse_real(state, index, (double *)values + row * column_width(column) + state->fields[index].component);
    if (column == COLUMN_GROUP) {
        REQUIRE(
            name_list_find(&header->groups, text_unguard_csv(state->record.fields[index]), (uint32_t *)values + row),
            "the file changed while it was being read");
        return TUMBLE_OK;
    }
    uint64_t whole;
    TRY(parse_whole(state, index, &whole));
    if (column == COLUMN_TYPE)
        ((uint32_t *)values)[row] = (uint32_t)whole;
    else
        ((uint64_t *)values)[row] = whole;
    return TUMBLE_OK;
}

static tumble_status read_csv(void *opaque, const snapshot_header *header, body_rows *rows) {
    csv_state *state = opaque;
    for (size_t row = 0; row < rows->count; row++) {
        TRY(read_data_record(state));
        REQUIRE(!state->record.at_end, "the file changed while it was being read");
        for (size_t field = 0; field < state->names.count; field++)
            if (state->fields[field].column != NO_COLUMN)
                TRY(read_field(state, header, field, rows, row));
    }
    return TUMBLE_OK;
}

static void close_csv(void *opaque) {
    csv_state *state = opaque;
    input_close(&state->file);
    name_list_free(&state->names);
}

const format_reader csv_reader = {sizeof(csv_state), open_csv, read_csv, close_csv};
