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

// Assimp passes over a vertex that it cannot read, which would shift every later index.
static tumble_status check_vertex(const char *words, size_t line) {
    int count = 0;
    for (; *words == ' '; count++) {
        char word[400] = {0};
        size_t length = strcspn(++words, " \n");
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

static tumble_status check_face(const char *words, size_t line) {
    int count = 0;
    for (; *words != '\n'; words++)
        count += *words == ' ';
    REQUIRE(count >= 3 || words[-1] == '\\', "line %zu: a face needs three vertices or more", line);
    return TUMBLE_OK;
}

static bool starts_with_word(const char *text, const char *word) {
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && (text[length] == ' ' || text[length] == '\n');
}

static tumble_status prepare_obj(mesh_bytes *content) {
    TRY(tidy_text(content, true));
    size_t line = 1, faces = 0;
    for (char *text = content->bytes; *text; text = strchr(text, '\n') + 1, line++) {
        if (starts_with_word(text, "v")) {
            TRY(check_vertex(text + 1, line));
        } else if (starts_with_word(text, "f")) {
            TRY(check_face(text + 1, line));
            faces++;
        } else if (starts_with_word(text, "mtllib") || starts_with_word(text, "usemtl")) {
            *text = '#'; // or Assimp would open other files
        }
    }
    REQUIRE(faces > 0, "read as OBJ, it has no faces");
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
    size_t line = 1;
    for (char *text = content->bytes; *text; text++)
        *text = *text >= 'A' && *text <= 'Z' ? (char)(*text - 'A' + 'a') : (*text & 0x80) ? '_' : *text;
    REQUIRE(strncmp(content->bytes + strspn(content->bytes, "\n"), "solid", 5) == 0,
            "read as STL text, it does not start with 'solid'");
    REQUIRE(strstr(content->bytes, "endsolid"), "read as STL text, it has no 'endsolid'; is it cut short?");
    for (const char *text = content->bytes; *text; text = strchr(text, '\n') + 1, line++)
        if (starts_with_word(text, "vertex"))
            TRY(check_vertex(text + strlen("vertex"), line));
    return TUMBLE_OK;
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
    if (format != TUMBLE_MESH_PLY)
        return (format == TUMBLE_MESH_OBJ ? prepare_obj : prepare_stl)(content);
    if (!strstr(content->bytes, "format binary")) {
        TRY(tidy_text(content, false));
        drop_blank_lines(content);
    }
    return ply_check(content);
}
