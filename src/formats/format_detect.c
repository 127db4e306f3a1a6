// Telling a snapshot's format from its first bytes.
#include "core/portable.h"
#include "formats/bytes.h"
#include "formats/gadget.h"
#include "formats/hdf5_file.h"
#include "formats/input_file.h"
#include "formats/lammps.h"
#include "formats/tipsy.h"

#include <stdlib.h>

enum { START_BYTES = 4096 };

typedef struct file_start {
    unsigned char bytes[START_BYTES + 1]; // padded with zeros
    size_t count;
} file_start;

static tumble_status read_start(const char *path, file_start *start) {
    input_file file;
    tumble_status status = input_open(&file, path);
    start->count = MIN(file.size, START_BYTES);
    if (!status)
        status = input_read_at(&file, 0, start->count, start->bytes);
    input_close(&file);
    return status;
}

// The signature may follow a user block of 512 bytes, or a power of two times that.
static bool is_hdf5(const file_start *start) {
    for (size_t offset = 0; offset < START_BYTES; offset = MAX(2 * offset, 512))
        if (memcmp(start->bytes + offset, "\x89HDF\r\n\x1a\n", 8) == 0)
            return true;
    return false;
}

static tumble_status detect_hdf5(const char *path, tumble_format *format) {
    hdf5_file *file;
    TRY(hdf5_open(path, &file));
    bool is_vtk = hdf5_has(file, "/VTKHDF"), is_gadget = hdf5_has(file, "/Header");
    hdf5_close(file);
    REQUIRE(is_vtk || is_gadget, "%s: it is HDF5, but not a snapshot: it has neither /VTKHDF nor Gadget's /Header",
            path);
    *format = is_vtk ? TUMBLE_FORMAT_VTKHDF : TUMBLE_FORMAT_GADGET_HDF5;
    return TUMBLE_OK;
}

static bool holds_either_way(const unsigned char *bytes, uint32_t value) {
    return load_unsigned(bytes, 4, false) == value || load_unsigned(bytes, 4, true) == value;
}

// Only Gadget's header block has a signature. Weaker signs come later, so that a damaged file still reaches the reader
// that can say what is wrong with it.
static tumble_format detect_binary(const file_start *start) {
    bool opens_as_gadget = holds_either_way(start->bytes, GADGET_HEADER_BYTES);
    if (memcmp(start->bytes + 4, "HEAD", 4) == 0 ||
        (opens_as_gadget && holds_either_way(start->bytes + 4 + GADGET_HEADER_BYTES, GADGET_HEADER_BYTES)))
        return TUMBLE_FORMAT_GADGET;
    bool big_endian;
    if (tipsy_byte_order(start->bytes, &big_endian))
        return TUMBLE_FORMAT_TIPSY;
    return opens_as_gadget ? TUMBLE_FORMAT_GADGET : TUMBLE_FORMAT_AUTO;
}

// Whether a word of the line is that one letter, in either case.
static bool names_column(const char *line, size_t length, char letter) {
    for (size_t i = 1; i < length; i++)
        if ((line[i] | ' ') == letter && strchr("#\",;| \t", line[i - 1]) && strchr("\",;|([ \t\r\n", line[i + 1]))
            return true;
    return false;
}

// ASCII Tipsy starts with whole numbers, and CSV with names, perhaps in a comment.
static tumble_format detect_text(const char *text) {
    text += strspn(text, "\xef\xbb\xbf \t\r\n");
    for (; *text == '#'; text += strspn(text, " \t\r\n")) {
        size_t length = strcspn(text, "\r\n");
        if (names_column(text, length, 'x') && names_column(text, length, 'y'))
            return TUMBLE_FORMAT_CSV;
        text += length;
    }
    for (int count = 0; count < 3; count++) {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || !strchr(" \t\r\n,;", text[digits]))
            return TUMBLE_FORMAT_CSV;
        text += digits + strspn(text + digits, " \t\r\n,;");
    }
    return TUMBLE_FORMAT_TIPSY;
}

static tumble_status detect(const char *path, tumble_format *format) {
    file_start start = {0};
    TRY(read_start(path, &start));
    if (is_hdf5(&start))
        return detect_hdf5(path, format);
    bool is_text = !memchr(start.bytes, 0, start.count);
    tumble_format by_extension = TUMBLE_FORMAT_AUTO;
    (void)tumble_format_from_extension(path, &by_extension);
    if (!is_text)
        *format = detect_binary(&start);
    else if (lammps_starts((const char *)start.bytes))
        *format = TUMBLE_FORMAT_LAMMPS;
    else
        *format = by_extension == TUMBLE_FORMAT_CSV ? by_extension : detect_text((const char *)start.bytes);
    if (!*format && by_extension)
        *format = format_entry_of(by_extension)->family;
    REQUIRE(*format, "%s: it is not Tipsy, Gadget, VTKHDF or UTF-8 text; it may be compressed or cut short", path);
    return TUMBLE_OK;
}

tumble_status tumble_format_from_content(const char *path, tumble_format *format) {
    REQUIRE(path && format, "the path, or the place for the result, is NULL");
    char *first_file;
    TRY(gadget_first_file(path, &first_file));
    tumble_status status = detect(first_file, format);
    free(first_file);
    return status;
}
