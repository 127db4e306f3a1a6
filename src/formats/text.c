#include "formats/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static locale_t c_locale;

static void make_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t use_c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, make_c_locale);
    return uselocale(c_locale);
}

// Half a double's spacing is under 12 in the 17th digit, so 15 digits can only do if the last two are near 00.
static bool might_shorten(const char *seventeen_digits) {
    int count = 0, last_two = 0;
    for (const char *at = seventeen_digits + strspn(seventeen_digits, "-0."); *at && *at != 'e'; at++)
        if (*at != '.' && ++count > 15)
            last_two += (*at - '0') * (count == 16 ? 10 : 1);
    return last_two > 0 && (last_two <= 12 || last_two >= 88);
}

const char *text_from_double(double value, char text[NUMBER_TEXT_BYTES]) {
    if (fabs(value) < 1e15 && value == trunc(value)) {
        (void)snprintf(text, NUMBER_TEXT_BYTES, "%s%" PRIu64, signbit(value) ? "-" : "", (uint64_t)fabs(value));
        return text;
    }
    locale_t hosts = use_c_locale();
    (void)snprintf(text, NUMBER_TEXT_BYTES, "%.17g", value);
    if (might_shorten(text)) {
        char shorter[NUMBER_TEXT_BYTES];
        (void)snprintf(shorter, sizeof shorter, "%.15g", value);
        if (strtod(shorter, NULL) == value)
            memcpy(text, shorter, strlen(shorter) + 1);
    }
    (void)uselocale(hosts);
    return text;
}

bool text_to_double(const char *text, double *value) {
    char *end;
    locale_t hosts = use_c_locale();
    *value = strtod(text, &end);
    (void)uselocale(hosts);
    return end != text && *end == '\0' && !strpbrk(text, "xX");
}

const char *text_number_fault(const char *text) {
    for (; *text; text++)
        if (*text & 0x80)
            return "not a plain number: it has a character outside ASCII, such as a long minus or a non-breaking space";
    return "not a plain number";
}

bool text_to_unsigned(const char *text, uint64_t *value) {
    if (*text && text[strspn(text, "0123456789")] == '\0') {
        errno = 0;
        *value = strtoull(text, NULL, 10);
        return errno == 0;
    }
    double number;
    if (!text_to_double(text, &number) || !(number >= 0 && number < 0x1p53) || number != trunc(number))
        return false;
    *value = (uint64_t)number;
    return true;
}

void text_write_double(FILE *stream, double value) {
    char text[NUMBER_TEXT_BYTES];
    (void)fputs(text_from_double(value, text), stream);
}

// The apostrophe is among them so that guarding can be undone.
static bool needs_guard(const char *text) {
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@\t\r\n'", first);
}

void text_write_csv(FILE *stream, const char *text) {
    bool quoted = strpbrk(text, ",;\"\t\r\n #|") != NULL;
    if (quoted)
        (void)fputc('"', stream);
    if (needs_guard(text))
        (void)fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"')
            (void)fputc('"', stream);
        (void)fputc(*text, stream);
    }
    if (quoted)
        (void)fputc('"', stream);
}

const char *text_unguard_csv(const char *field) {
    return *field == '\'' && needs_guard(field + 1) ? field + 1 : field;
}

void text_write_json(FILE *stream, const char *text) {
    (void)fputc('"', stream);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            (void)fprintf(stream, "\\%c", *text);
        else if ((unsigned char)*text < ' ')
            (void)fprintf(stream, "\\u%04x", (unsigned)*text);
        else
            (void)fputc(*text, stream);
    }
    (void)fputc('"', stream);
}
