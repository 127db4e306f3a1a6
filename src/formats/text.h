// Numbers and names in text files, whatever locale the host program has set.
#pragma once

#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { NUMBER_TEXT_BYTES = 32 };

// Returns the thread's locale, to hand back to uselocale().
locale_t use_c_locale(void);

// Short text that reads back as exactly `value`. Returns `text`.
const char *text_from_double(double value, char text[NUMBER_TEXT_BYTES]);

// Whether the whole of `text` is a decimal number. "nan", "inf" and numbers past double's range count, so that callers
// can refuse them by name.
bool text_to_double(const char *text, double *value);

// Completes "'TEXT' is ..." for text that is no number, and may look like one.
const char *text_number_fault(const char *text);

// Also takes whole numbers written as "12.0" or "1.2e1".
bool text_to_unsigned(const char *text, uint64_t *value);

void text_write_double(FILE *stream, double value);

// One CSV field, quoted if need be. Text that a spreadsheet would run as a formula gains a leading apostrophe.
void text_write_csv(FILE *stream, const char *text);

// Skips that apostrophe in a field that has been read and unquoted.
const char *text_unguard_csv(const char *field);

// A JSON string, with its quotes.
void text_write_json(FILE *stream, const char *text);
