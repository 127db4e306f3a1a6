// Walks a PLY file's elements without keeping them. Assimp pads a short file with made-up values, or never returns.
#include "core/memory.h"
#include "formats/mesh_prepare.h"
#include "formats/text.h"

#include <stdio.h>

typedef struct ply_body {
    const char *at, *end;
    bool is_text, is_big_endian;
} ply_body;

enum { MOST_PROPERTIES = 256, WORD_BYTES = 64 };

typedef struct ply_element {
    char name[WORD_BYTES];
    uint64_t count;
    size_t property_count;
    struct {
        size_t length_bytes, value_bytes; // only a list has a length
    } properties[MOST_PROPERTIES];
} ply_element;

// Zero for a name that is not a type.
static size_t bytes_of_type(const char *name) {
    static const char *const names[] = {" char uchar int8 uint8 ", " short ushort int16 uint16 ",
                                        " int uint int32 uint32 float float32 ", " double float64 "};
    char spaced[WORD_BYTES + 2];
    (void)snprintf(spaced, sizeof spaced, " %s ", name);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(names[i], spaced))
            return (size_t)1 << i;
    return 0;
}

// `whole` gets the value if it is a count.
static bool take_value(ply_body *body, size_t bytes, uint64_t *whole) {
    size_t length = body->is_text ? strcspn(body->at, " \n") : bytes;
    if (length == 0 || length > (size_t)(body->end - body->at))
        return false;
    const char *start = body->at;
    body->at += length + (body->is_text && start[length] == ' ');
    *whole = 0;
    if (!body->is_text) {
        for (size_t i = 0; i < bytes; i++)
            *whole = *whole << 8 | (uint8_t)start[body->is_big_endian ? i : bytes - 1 - i];
        return true;
    }
    char word[WORD_BYTES] = {0};
    double value;
    memcpy(word, start, length < sizeof word ? length : 0);
    return text_to_unsigned(word, whole) || text_to_double(word, &value);
}

static tumble_status walk_element(ply_body *body, const ply_element *element) {
    REQUIRE(element->count == 0 || element->property_count > 0, "the element '%s' has no properties", element->name);
    for (size_t row = 0; row < element->count; row++) {
        bool is_whole = true;
        for (size_t i = 0; is_whole && i < element->property_count; i++) {
            uint64_t length = 1, unused;
            if (element->properties[i].length_bytes)
                is_whole = take_value(body, element->properties[i].length_bytes, &length);
            for (; is_whole && length > 0; length--)
                is_whole = take_value(body, element->properties[i].value_bytes, &unused);
        }
        REQUIRE(is_whole, "%s %zu of %zu is cut short, or is not all numbers", element->name, row + 1,
                (size_t)element->count);
        if (body->is_text)
            body->at = strchr(body->at, '\n') + 1;
    }
    return TUMBLE_OK;
}

static tumble_status read_header_line(const char *line, ply_body *body, ply_element *element) {
    char words[4][WORD_BYTES] = {{0}};
    (void)sscanf(line, "%63s %63s %63s %63s", words[0], words[1], words[2], words[3]);
    if (strcmp(words[0], "format") == 0) {
        REQUIRE(body->is_text == (strcmp(words[1], "ascii") == 0),
                "the header's '%s' is not ascii, binary_little_endian or binary_big_endian, or is its second format",
                line);
        body->is_big_endian = strcmp(words[1], "binary_big_endian") == 0;
    } else if (strcmp(words[0], "element") == 0) {
        TRY(walk_element(body, element));
        *element = (ply_element){0};
        memcpy(element->name, words[1], WORD_BYTES);
        REQUIRE(text_to_unsigned(words[2], &element->count), "the header's '%s' has no count", line);
    } else if (strcmp(words[0], "property") == 0) {
        bool is_list = strcmp(words[1], "list") == 0;
        size_t length_bytes = is_list ? bytes_of_type(words[2]) : 0, bytes = bytes_of_type(words[is_list ? 3 : 1]);
        REQUIRE(bytes && (length_bytes || !is_list), "the header's '%s' has an unknown type", line);
        REQUIRE(element->property_count < MOST_PROPERTIES, "an element has over %d properties", MOST_PROPERTIES);
        element->properties[element->property_count].length_bytes = length_bytes;
        element->properties[element->property_count++].value_bytes = bytes;
    }
    return TUMBLE_OK;
}

tumble_status ply_check(const mesh_bytes *content, bool is_text) {
    const char *header_end = strstr(content->bytes, "\nend_header");
    const char *last_newline = header_end ? strchr(header_end + 1, '\n') : NULL;
    REQUIRE(strncmp(content->bytes, "ply", 3) == 0 && last_newline,
            "read as PLY, it has no header from 'ply' to 'end_header'");
    ply_body body = {.at = last_newline + 1, .end = content->bytes + content->length, .is_text = is_text};
    ply_element element = {0};
    for (const char *text = content->bytes; text < header_end; text = strchr(text, '\n') + 1) {
        char line[4 * WORD_BYTES];
        (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "\r\n"), text);
        TRY(read_header_line(line, &body, &element));
    }
    return walk_element(&body, &element);
}
