#include "formats/mesh_prepare.h"

#include "formats/text.h"

#include <math.h>

enum { STL_HEADER_BYTES = 84, STL_TRIANGLE_BYTES = 50 };

// Leaves single spaces between words, none around them, and '\n' after every line. Line numbers are kept.
static tumble_status tidy_text(mesh_bytes *content, bool has_comments) {
    REQUIRE(!memchr(content->bytes, 0, content->length),
            "it holds a zero byte, so it is not plain text; save it as UTF-8");
    char *start = content->bytes, *to = start;
    const char *from = start + (strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    start[content->length] = '\n';
    for (bool is_in_comment = false; *from; from++) {
        bool ends_line = *from == '\n' || *from == '\r', is_blank = *from == ' ' || *from == '\t';
        is_in_comment = !ends_line && (is_in_comment || (has_comments && *from == '#'));
        if (ends_line) {
            from += from[0] == '\r' && from[1] == '\n';
            to -= to > start && to[-1] == ' ';
            *to++ = '\n';
        } else if (!is_in_comment && !(is_blank && (to == start || to[-1] == ' ' || to[-1] == '\n'))) {
            *to++ = is_blank ? ' ' : *from;
        }
    }
    *to = '\0';
    content->length = (size_t)(to - start);
    return TUMBLE_OK;
}

tumble_status check_vertex(const char *words, size_t line) {
    int count = 0;
    for (; *(words += strspn(words, " ")) != '\n'; count++) {
        char word[400] = {0};
        size_t length = strcspn(words, " \n");
        double value;
        memcpy(word, words, length < sizeof word ? length : 0);
        REQUIRE(text_to_double(word, &value) && isfinite(value), "line %zu: '%.40s' is not a finite number", line,
                word);
        words += length;
    }
    REQUIRE(count == 3 || count == 4 || count == 6, "line %zu: a vertex needs x, y and z, but this has %d numbers",
            line, count);
    return TUMBLE_OK;
}

bool starts_with_word(const char *text, const char *word) {
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && (text[length] == ' ' || text[length] == '\n');
}

// Normals are not needed, and those of slivers are often written as junk, such as -1.#IND.
static tumble_status blank_normal(char *words, size_t line) {
    bool is_whole = starts_with_word(words, " normal");
    words += is_whole ? strlen(" normal") : 0;
    for (int axis = 0; axis < 3 && is_whole; axis++) {
        is_whole = *words == ' ';
        size_t length = is_whole ? strcspn(++words, " \n") : 0;
        memset(words, '0', length);
        words += length;
    }
    REQUIRE(is_whole, "line %zu: a facet must start with 'facet normal' and three numbers", line);
    return TUMBLE_OK;
}

// A name may hold keywords, unless the whole solid is on its line. Gives the length to pass over.
static size_t hide_name(char *text) {
    size_t keyword = strcspn(text, " \n"), length = strcspn(text, "\n");
    if (memmem(text, length, "endfacet", strlen("endfacet")))
        return 0;
    for (size_t i = keyword + 1; i < length; i++)
        text[i] = i == keyword + 1 ? '_' : ' ';
    return length;
}

static tumble_status check_facets(char *text) {
    size_t line = 1, corners = 3;
    for (char *word = text; *word; word += strcspn(word, " \n"), line += *word++ == '\n') {
        bool starts_line = word == text || word[-1] == '\n', is_facet = starts_with_word(word, "facet");
        if (is_facet || starts_with_word(word, "endsolid"))
            REQUIRE(corners == 3, "line %zu: the facet before this has %zu vertices, not three", line, corners);
        if (starts_line && (starts_with_word(word, "solid") || starts_with_word(word, "endsolid"))) {
            word += hide_name(word);
        } else if (is_facet) {
            TRY(blank_normal(word + strlen("facet"), line));
            corners = 0;
        } else if (starts_with_word(word, "vertex")) {
            TRY(starts_line ? check_vertex(word + strlen("vertex"), line) : TUMBLE_OK);
            corners++;
        }
    }
    REQUIRE(corners == 3, "the last facet has %zu vertices, not three", corners);
    return TUMBLE_OK;
}

// A binary file's header may start with "solid" too, so its length decides.
static tumble_status prepare_stl(mesh_bytes *content) {
    if (content->length >= STL_HEADER_BYTES && memchr(content->bytes, 0, content->length)) {
        uint32_t count;
        memcpy(&count, content->bytes + STL_HEADER_BYTES - sizeof count, sizeof count);
        size_t needed = STL_HEADER_BYTES + (size_t)count * STL_TRIANGLE_BYTES;
        REQUIRE(needed <= content->length,
                "read as binary STL, it is cut short: it has %zu bytes, and its %u triangles need %zu", content->length,
                count, needed);
        content->length = needed;
        return TUMBLE_OK;
    }
    TRY(tidy_text(content, false));
    for (char *text = content->bytes; *text; text++)
        *text = *text >= 'A' && *text <= 'Z' ? (char)(*text - 'A' + 'a') : (*text & 0x80) ? '_' : *text;
    REQUIRE(strncmp(content->bytes + strspn(content->bytes, "\n"), "solid", 5) == 0,
            "read as STL text, it does not start with 'solid'");
    REQUIRE(strstr(content->bytes, "endsolid"), "read as STL text, it has no 'endsolid'; is it cut short?");
    return check_facets(content->bytes);
}

static bool ply_is_binary(const mesh_bytes *content) {
    return strstr(content->bytes, "\nformat binary") != NULL;
}

static void drop_blank_lines(mesh_bytes *content) {
    size_t kept = 0;
    for (size_t i = 0; i < content->length; i++)
        if (content->bytes[i] != '\n' || (kept > 0 && content->bytes[kept - 1] != '\n'))
            content->bytes[kept++] = content->bytes[i];
    content->bytes[content->length = kept] = '\0';
}

tumble_status mesh_prepare(mesh_bytes *content, tumble_mesh_format format) {
    if (format == TUMBLE_MESH_COLLADA)
        return collada_check(content);
    if (format == TUMBLE_MESH_STL)
        return prepare_stl(content);
    if (format == TUMBLE_MESH_PLY && ply_is_binary(content))
        return ply_check(content, false);
    TRY(tidy_text(content, format == TUMBLE_MESH_OBJ));
    if (format == TUMBLE_MESH_OBJ)
        return obj_check(content);
    drop_blank_lines(content);
    return ply_check(content, true);
}
