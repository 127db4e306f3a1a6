// Splitting CSV into records, as RFC 4180 has it, but with any separator and spaces around fields.
#include "formats/csv.h"

#include <inttypes.h>

typedef struct splitter {
    csv_record *record;
    input_file *file;
    int letter; // the next one
    size_t length;
} splitter;

static tumble_status advance(splitter *split) {
    split->record->next_line += split->letter == '\n';
    split->letter = input_letter(split->file);
    return split->letter > 0 ? TUMBLE_OK : input_check_letter(split->file, split->letter, split->record->next_line);
}

static tumble_status append(splitter *split, int letter) {
    REQUIRE(split->length < CSV_RECORD_BYTES,
            "line %" PRIu64 ": the row is over %d bytes long, or a quote is not closed", split->record->line,
            CSV_RECORD_BYTES);
    split->record->text[split->length++] = (char)letter;
    return TUMBLE_OK;
}

static bool is_blank(int letter) {
    return letter == ' ' || letter == '\t';
}

static bool at_row_end(const splitter *split) {
    return split->letter == '\n' || split->letter == EOF;
}

static bool at_separator(const splitter *split) {
    return split->record->separator == ' ' ? is_blank(split->letter) : split->letter == split->record->separator;
}

static tumble_status skip_blanks(splitter *split) {
    while (is_blank(split->letter) && (split->record->separator == ' ' || !at_separator(split)))
        TRY(advance(split));
    return TUMBLE_OK;
}

static tumble_status read_quoted(splitter *split) {
    for (;;) {
        TRY(advance(split));
        REQUIRE(split->letter != EOF, "line %" PRIu64 ": a quote is not closed", split->record->line);
        if (split->letter == '"') {
            TRY(advance(split));
            if (split->letter != '"')
                return TUMBLE_OK;
        }
        TRY(append(split, split->letter));
    }
}

static tumble_status read_field(splitter *split) {
    csv_record *record = split->record;
    REQUIRE(record->count < CSV_MAX_FIELDS, "line %" PRIu64 ": it has more than %d fields", record->line,
            CSV_MAX_FIELDS);
    char *field = record->fields[record->count++] = record->text + split->length;
    if (split->letter == '"' && !record->is_comment)
        TRY(read_quoted(split));
    size_t quoted_length = split->length;
    while (!at_row_end(split) && !at_separator(split)) {
        TRY(append(split, split->letter));
        TRY(advance(split));
    }
    while (split->length > quoted_length && is_blank(record->text[split->length - 1]))
        split->length--;
    TRY(append(split, '\0'));
    if (*field)
        record->filled = record->count;
    return TUMBLE_OK;
}

tumble_status csv_record_rewind(csv_record *record, input_file *file) {
    record->next_line = 1;
    return input_rewind_text(file);
}

tumble_status csv_record_read(csv_record *record, input_file *file) {
    splitter split = {.record = record, .file = file};
    record->line = record->next_line;
    record->count = record->filled = 0;
    TRY(advance(&split));
    record->at_end = split.letter == EOF;
    TRY(skip_blanks(&split));
    record->is_comment = split.letter == '#';
    for (;;) {
        TRY(read_field(&split));
        if (at_row_end(&split))
            break;
        TRY(advance(&split));
        TRY(skip_blanks(&split));
    }
    record->next_line++;
    return TUMBLE_OK;
}
