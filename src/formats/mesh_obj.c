// Checking an OBJ file's vertices and faces, and blanking all else that Assimp could stumble on.
#include "formats/mesh_prepare.h"

#include "core/memory.h"

// Texture and normal indices are blanked. A negative index counts back from the latest vertex.
static tumble_status check_indices(char *words, size_t line, long long before, long long total, int *count) {
    for (*count = 0; *(words += strspn(words, " ")) != '\n'; ++*count) {
        char *end, *word_end = words + strcspn(words, " \n");
        long long index = strtoll(words, &end, 10);
        REQUIRE((end == word_end || *end == '/') && index != 0 && index >= -before && index <= total,
                "line %zu: the index '%.*s' is not one of the %lld vertices", line,
                (int)(word_end - words < 40 ? word_end - words : 40), words, index < 0 ? before : total);
        memset(end, ' ', (size_t)(word_end - end));
        words = word_end;
    }
    return TUMBLE_OK;
}

// Gives how many lines a backslash has added to this one.
static size_t join_lines(char *text) {
    size_t joined = 0;
    for (char *end; (end = strchr(text, '\n')) > text && end[-1] == '\\' && end[1]; text = end, joined++)
        end[-1] = end[0] = ' ';
    return joined;
}

// Assimp does not count a word such as .5 as a number.
static tumble_status add_leading_zeros(mesh_bytes *content) {
    size_t missing = 0;
    for (const char *at = content->bytes; (at = strstr(at, " .")); at++)
        missing++;
    if (!missing)
        return TUMBLE_OK;
    char *longer, *to;
    TRY(ALLOCATE(longer, content->length + missing + MESH_SPARE_BYTES, "a mesh file"));
    to = longer;
    for (const char *from = content->bytes; *from; from++)
        if ((*to++ = *from) == ' ' && from[1] == '.')
            *to++ = '0';
    free(content->bytes);
    *content = (mesh_bytes){longer, content->length + missing};
    return TUMBLE_OK;
}

tumble_status obj_check(mesh_bytes *content) {
    long long total = 0, before = 0;
    size_t line = 1, faces = 0;
    for (const char *text = content->bytes; *text; text = strchr(text, '\n') + 1)
        total += starts_with_word(text, "v");
    for (char *text = content->bytes; *text; text = strchr(text, '\n') + 1, line++) {
        line += join_lines(text);
        int corners;
        if (starts_with_word(text, "v")) {
            TRY(check_vertex(text + 1, line));
            before++;
        } else if (starts_with_word(text, "f")) {
            TRY(check_indices(text + 1, line, before, total, &corners));
            REQUIRE(corners >= 3, "line %zu: a face needs three vertices or more", line);
            faces++;
        } else if (*text != '\n' && !starts_with_word(text, "o") && !starts_with_word(text, "g")) {
            memset(text, ' ', strcspn(text, "\n"));
            *text = '#';
        }
    }
    REQUIRE(faces > 0, "read as OBJ, it has no faces");
    return add_leading_zeros(content);
}
