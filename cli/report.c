// Errors, exit statuses and the pieces of JSON output.
#include "command.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

int report_error(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fflush(stdout);
    (void)fputs("tumble: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return exit_status;
}

int report_status(tumble_status status) {
    if (status == TUMBLE_OK)
        return EXIT_DONE;
    bool users_to_fix = status == TUMBLE_BAD_INPUT || status == TUMBLE_NO_DEVICE;
    return report_error(users_to_fix ? EXIT_BAD_INPUT : EXIT_FAILED, "%s", tumble_last_error());
}

void print_json_string(const char *text) {
    putchar('"');
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next == '"' || *next == '\\')
            printf("\\%c", *next);
        else if (*next < ' ')
            printf("\\u%04x", *next);
        else
            putchar(*next);
    }
    putchar('"');
}

void print_json_number(double number) {
    char text[32] = "null";
    for (int digits = 15; digits <= 17 && isfinite(number); digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    printf("%s", text);
}

void print_json_vector(const char *key, const double *vector) {
    printf("\"%s\": [", key);
    for (int axis = 0; axis < 3; axis++) {
        print_json_number(vector[axis]);
        (void)fputs(axis < 2 ? ", " : "]", stdout);
    }
}

void print_json_bounds(const double *min, const double *max) {
    (void)fputs(", \"bounds\": {", stdout);
    print_json_vector("min", min);
    (void)fputs(", ", stdout);
    print_json_vector("max", max);
    putchar('}');
}

void print_bytes(uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = (double)bytes / 1024;
    size_t unit = 0;
    for (; size >= 1024; unit++)
        size /= 1024;
    printf("%.1f %s", size, units[unit]);
}
