#include "scene/run/report/history.h"

#include "core/memory.h"
#include "formats/csv.h"
#include "formats/text.h"

#include <math.h>
#include <string.h>

enum { TIME_COLUMN = 1, MOST_COLUMNS = 64, ABSENT = MOST_COLUMNS };

// Where a table has the columns that are not simply plotted.
typedef struct layout {
    uint32_t world, name, rank, kinetic, total;
    uint32_t first_value, fields;
} layout;

static uint32_t column_of(const history *self, const char *heading) {
    uint32_t column;
    return name_list_find(&self->headings, heading, &column) ? column : ABSENT;
}

static layout layout_of(const history *self) {
    layout own = {column_of(self, "world"), column_of(self, "name"), column_of(self, "rank"),
                  column_of(self, "kinetic"), .total = column_of(self, TOTAL_ENERGY)};
    own.first_value = TIME_COLUMN + 1 + (own.world != ABSENT) + (own.name != ABSENT) + (own.rank != ABSENT);
    own.fields = self->headings.count - (own.total != ABSENT);
    return own;
}

static tumble_status read_headings(history *self, const csv_record *record) {
    REQUIRE(record->count > TIME_COLUMN && record->count < MOST_COLUMNS &&
                strcmp(record->fields[TIME_COLUMN], "time") == 0,
            "its first line is not the header that the run wrote");
    for (size_t i = 0; i < record->count; i++)
        TRY(name_list_add(&self->headings, record->fields[i]));
    return column_of(self, "kinetic") == ABSENT ? TUMBLE_OK : name_list_add(&self->headings, TOTAL_ENERGY);
}

// Leaves `*found` NULL when there is no room for another.
static tumble_status find_subject(history *self, layout own, char *const *fields, size_t most_subjects,
                                  history_subject **found) {
    char title[512] = "";
    int used = own.name != ABSENT   ? snprintf(title, sizeof title, "%.400s", text_unguard_csv(fields[own.name]))
               : own.rank != ABSENT ? snprintf(title, sizeof title, "rank %.20s", fields[own.rank])
                                    : 0;
    if (own.world != ABSENT)
        (void)snprintf(title + used, sizeof title - (size_t)used, "%sworld %.20s", used ? ", " : "", fields[own.world]);
    for (*found = self->subjects; *found < self->subjects + self->subject_count; ++*found)
        if (strcmp((*found)->title, title) == 0)
            return TUMBLE_OK;
    if (self->subject_count >= most_subjects) {
        self->has_others = true;
        *found = NULL;
        return TUMBLE_OK;
    }
    if (!(*found)->curves)
        TRY(ALLOCATE((*found)->curves, self->headings.count, "the report's plots"));
    TRY(memory_copy_text(title, &(*found)->title));
    self->subject_count++;
    return TUMBLE_OK;
}

static double number_in(const char *field, bool *is_whole) {
    double value;
    bool is_number = text_to_double(field, &value);
    *is_whole &= is_number;
    return is_number ? value : NAN;
}

static void add_row(history_subject *subject, layout own, char *const *fields, bool *is_whole) {
    double time = number_in(fields[TIME_COLUMN], is_whole), energy = 0;
    for (uint32_t column = own.first_value; column < own.fields; column++) {
        double value = number_in(fields[column], is_whole);
        curve_add(&subject->curves[column], (curve_point){time, value});
        if (column >= own.kinetic && column < own.kinetic + 3) // with the rotational and the potential
            energy += value;
    }
    if (own.total != ABSENT)
        curve_add(&subject->curves[own.total], (curve_point){time, energy});
}

static tumble_status read_rows(history *self, input_file *file, csv_record *record, size_t most_subjects) {
    record->separator = ',';
    TRY(self->headings.count ? input_seek(file, self->bytes_read) : csv_record_rewind(record, file));
    if (!self->headings.count) {
        TRY(csv_record_read(record, file));
        TRY(read_headings(self, record));
    }
    bool is_whole = true;
    for (layout own = layout_of(self);;) {
        history_subject *subject = NULL;
        TRY(csv_record_read(record, file));
        if (record->at_end)
            return is_whole ? TUMBLE_OK : FAIL(TUMBLE_BAD_INPUT, "it has been changed since the run wrote it");
        is_whole &= record->count == own.fields;
        if (record->count == own.fields)
            TRY(find_subject(self, own, record->fields, most_subjects, &subject));
        if (subject)
            add_row(subject, own, record->fields, &is_whole);
    }
}

tumble_status history_catch_up(history *self, const char *path, size_t most_subjects) {
    input_file file;
    csv_record *record = NULL;
    tumble_status status = input_open(&file, path);
    if (!status && !(status = ALLOCATE(record, 1, "the report's plots")) &&
        (status = read_rows(self, &file, record, most_subjects)))
        error_prefix("%s", path);
    self->bytes_read = file.size;
    input_close(&file);
    free(record);
    return status;
}

void history_free(history *self) {
    for (size_t i = 0; i < HISTORY_MOST_SUBJECTS; i++)
        free(self->subjects[i].title), free(self->subjects[i].curves);
    name_list_free(&self->headings);
}

const curve *history_curve(const history *self, const history_subject *subject, const char *heading) {
    uint32_t column = column_of(self, heading);
    return column != ABSENT && subject->curves[column].rows ? &subject->curves[column] : NULL;
}
