// Reading ASCII Tipsy: total, gas and star counts, dimensions and time, then each field for every family that has it.
// Opening checks every number and notes where each list starts; reading goes back to them.
#include "formats/tipsy.h"

#include <inttypes.h>

static tumble_status read_header(tipsy_input *input, snapshot_header *header, uint64_t *dimensions) {
    word_reader *words = &input->words;
    uint64_t total, *counts = input->counts;
    TRY(words_read_whole(words, "Tipsy particle count", &total));
    TRY(words_read_whole(words, "Tipsy gas count", &counts[TIPSY_GAS]));
    TRY(words_read_whole(words, "Tipsy star count", &counts[TIPSY_STAR]));
    REQUIRE(counts[TIPSY_GAS] <= total && counts[TIPSY_STAR] <= total - counts[TIPSY_GAS],
            "line %" PRIu64
            ": read as ASCII Tipsy, the header is inconsistent: it has more gas and stars than particles "
            "(a CSV file needs a header row that names x, y and z)",
            words->line);
    REQUIRE(total <= input->file.size / 2,
            "line %" PRIu64 ": the file is cut short: its Tipsy header claims %" PRIu64
            " particles, but it has only %" PRIu64 " bytes",
            words->line, total, input->file.size);
    counts[TIPSY_DARK] = total - counts[TIPSY_GAS] - counts[TIPSY_STAR];
    header->def.count = total;
    TRY(words_read_whole(words, "Tipsy number of dimensions", dimensions));
    REQUIRE(*dimensions >= 1 && *dimensions <= 3, "line %" PRIu64 ": Tipsy has 1 to 3 dimensions, not %" PRIu64,
            words->line, *dimensions);
    return words_read_real(words, "time", &header->def.time);
}

static tumble_status read_value(word_reader *words, tipsy_field field, double *value) {
    const char *name = tipsy_column_name(field);
    TRY(words_read_real(words, name, value));
    int column = standard_column_named(name);
    REQUIRE(column == NO_COLUMN || !column_fault(column, *value), "line %" PRIu64 ": the %s '%s' is %s", words->line,
            name, words->word, column_fault(column, *value));
    return TUMBLE_OK;
}

tumble_status tipsy_ascii_open(tipsy_input *input, snapshot_header *header) {
    word_reader *words = &input->words;
    uint64_t dimensions;
    TRY(words_start(words, &input->file));
    TRY(read_header(input, header, &dimensions));
    for (tipsy_field field = 0; field < TIPSY_FIELDS; field++)
        for (int family = 0; family < TIPSY_FAMILIES; family++) {
            if (!tipsy_family_has(family, field) || tipsy_component(field) >= dimensions)
                continue;
            input->runs[field][family] = words_place(words);
            double value;
            for (uint64_t i = 0; i < input->counts[family]; i++)
                TRY(read_value(words, field, &value));
        }
    TRY(words_next(words));
    REQUIRE(!words->word[0],
            "line %" PRIu64 ": the file holds more values than its Tipsy header claims; it must hold one time, and "
            "use decimal points, not commas",
            words->line);
    (void)snprintf(header->layout, sizeof header->layout, "ASCII");
    return TUMBLE_OK;
}

tumble_status tipsy_ascii_read(tipsy_input *input, int family, body_rows *rows) {
    for (tipsy_field field = 0; field < TIPSY_FIELDS; field++) {
        word_place *run = &input->runs[field][family];
        if (run->line == 0)
            continue;
        TRY(words_go_to(&input->words, *run));
        for (size_t row = 0; row < rows->count; row++)
            TRY(read_value(&input->words, field, tipsy_value(input, field, rows, row)));
        *run = words_place(&input->words);
    }
    return TUMBLE_OK;
}
