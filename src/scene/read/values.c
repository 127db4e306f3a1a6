#include "scene/read/values.h"

#include "formats/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static tumble_status refuse_value(const node *value, const char *expected) {
    REQUIRE_AT(value, value->kind != NODE_LIST, "expected %s, not a list of %u", expected, value->count);
    REQUIRE_AT(value, value->kind != NODE_MAP, "expected %s, not a mapping", expected);
    REQUIRE_AT(value, !node_is_null(value), "expected %s, but there is no value", expected);
    return REFUSE_AT(value, "expected %s, not '%.100s'", expected, value->text);
}

static tumble_status respell(node *value, const char *text) {
    value->quoted = false;
    if (strcmp(value->text, text) == 0)
        return TUMBLE_OK;
    return document_keep_text(value->document, text, strlen(text), &value->text);
}

// YAML 1.1 readers take "1e-05" for text, and need "1.0e-05".
static tumble_status respell_number(node *value, double number) {
    char digits[NUMBER_TEXT_BYTES], text[NUMBER_TEXT_BYTES + 4];
    const char *exponent = strchr(text_from_double(number, digits), 'e');
    if (!exponent)
        return respell(value, digits);
    bool has_sign = exponent[1] == '-' || exponent[1] == '+';
    (void)snprintf(text, sizeof text, "%.*s%se%s%s", (int)(exponent - digits), digits, strchr(digits, '.') ? "" : ".0",
                   has_sign ? "" : "+", exponent + 1);
    return respell(value, text);
}

tumble_status value_number(node *value, number_range range, double *number) {
    if (value->kind != NODE_SCALAR || !text_to_double(value->text, number) || !isfinite(*number))
        return refuse_value(value, "a finite number");
    REQUIRE_AT(value, range != NOT_NEGATIVE || *number >= 0, "must not be negative, but is %s", value->text);
    REQUIRE_AT(value, range != POSITIVE || *number > 0, "must be positive, but is %s", value->text);
    REQUIRE_AT(value, range != FRACTION || (*number >= 0 && *number <= 1), "must be from 0 to 1, but is %s",
               value->text);
    REQUIRE_AT(value, range != POISSON_RATIO || (*number > -1 && *number <= 0.5),
               "must be above -1 and at most 0.5, but is %s", value->text);
    return respell_number(value, *number);
}

tumble_status value_count(node *value, uint64_t least, uint64_t most, uint64_t *count) {
    char text[96];
    if (value->kind != NODE_SCALAR || !text_to_unsigned(value->text, count) || *count < least || *count > most) {
        (void)snprintf(text, sizeof text, "a whole number from %" PRIu64 " to %" PRIu64, least, most);
        return refuse_value(value, text);
    }
    (void)snprintf(text, sizeof text, "%" PRIu64, *count);
    return respell(value, text);
}

tumble_status value_vector(node *value, size_t width, double *numbers) {
    if (value->kind != NODE_LIST || value->count != width)
        return refuse_value(value, width == 4 ? "four numbers, [w, x, y, z]" : "three numbers, [x, y, z]");
    EACH_CHILD (component, value)
        TRY(value_number(component, ANY_NUMBER, numbers++));
    return TUMBLE_OK;
}

// Choices and flags are read in any letter case.
static word_text in_lower_case(const char *text) {
    word_text lower = {""};
    for (size_t i = 0; text[i] && i + 1 < sizeof lower.text; i++)
        lower.text[i] = text[i] >= 'A' && text[i] <= 'Z' ? (char)(text[i] - 'A' + 'a') : text[i];
    return lower;
}

tumble_status value_choice(node *value, const char *choices, int *position) {
    word_text word = in_lower_case(value->text);
    *position = value->kind == NODE_SCALAR ? words_find(choices, word.text) : -1;
    if (*position >= 0)
        return respell(value, word.text);
    char expected[sizeof(word_text) + 16];
    (void)snprintf(expected, sizeof expected, "one of %s", words_with_commas(choices).text);
    return refuse_value(value, expected);
}

tumble_status value_text(node *value, const char **text) {
    if (value->kind != NODE_SCALAR || node_is_null(value) || !*value->text)
        return refuse_value(value, "text");
    value->quoted = true;
    *text = value->text;
    return TUMBLE_OK;
}

static tumble_status parse_default(const node *map, const char *fallback, node **value) {
    TRY(document_parse(map->document, (document_source){map->source, fallback, strlen(fallback), false}, value));
    (*value)->line = map->line;
    return TUMBLE_OK;
}

// Each is kept under its own text.
static tumble_status take_spare_default(node *spares, const char *fallback, node **value) {
    const char *key;
    *value = node_find(spares, fallback);
    if (*value)
        return TUMBLE_OK;
    TRY(document_keep_text(spares->document, fallback, strlen(fallback), &key));
    TRY(parse_default(spares, fallback, value));
    node_append(spares, key, *value);
    return TUMBLE_OK;
}

tumble_status take_value(node *map, const char *key, const char *fallback, node **value) {
    *value = node_find(map, key);
    if (!*value && fallback && map->document->spare_defaults)
        return take_spare_default(map->document->spare_defaults, fallback, value);
    if (*value) {
        node_replace(*value, NULL);
    } else {
        REQUIRE_AT(map, fallback, "the key '%s' is missing", key);
        TRY(parse_default(map, fallback, value));
    }
    node_append(map, key, *value);
    (*value)->used = true;
    return TUMBLE_OK;
}

tumble_status take_map(node *map, const char *key, const char *fallback, const char *known_keys, node **inner) {
    TRY(take_value(map, key, fallback, inner));
    return keys_expect(*inner, known_keys);
}

tumble_status take_list(node *map, const char *key, const char *fallback, size_t least, size_t most, node **list) {
    TRY(take_value(map, key, fallback, list));
    if ((*list)->kind != NODE_LIST)
        return refuse_value(*list, "a list");
    REQUIRE_AT(*list, (*list)->count >= least, "needs at least %zu %s", least, least == 1 ? "entry" : "entries");
    REQUIRE_AT(*list, (*list)->count <= most, "has %u entries, more than the limit of %zu", (*list)->count, most);
    return TUMBLE_OK;
}

tumble_status take_number(node *map, const char *key, const char *fallback, number_range range, double *number) {
    node *value;
    TRY(take_value(map, key, fallback, &value));
    return value_number(value, range, number);
}

tumble_status take_number_if_given(node *map, const char *key, number_range range, double *number) {
    return node_find(map, key) ? take_number(map, key, REQUIRED, range, number) : TUMBLE_OK;
}

tumble_status take_number_or_keep(node *map, const char *key, number_range range, double *number) {
    char fallback[NUMBER_TEXT_BYTES];
    return take_number(map, key, text_from_double(*number, fallback), range, number);
}

tumble_status take_count(node *map, const char *key, const char *fallback, uint64_t least, uint64_t most,
                         uint64_t *count) {
    node *value;
    TRY(take_value(map, key, fallback, &value));
    return value_count(value, least, most, count);
}

tumble_status take_vector(node *map, const char *key, const char *fallback, size_t width, double *numbers) {
    node *value;
    TRY(take_value(map, key, fallback, &value));
    return value_vector(value, width, numbers);
}

tumble_status take_choice(node *map, const char *key, const char *fallback, const char *choices, int *position) {
    node *value;
    TRY(take_value(map, key, fallback, &value));
    return value_choice(value, choices, position);
}

tumble_status take_flag(node *map, const char *key, const char *fallback, bool *flag) {
    node *value;
    TRY(take_value(map, key, fallback, &value));
    word_text word = in_lower_case(value->text);
    *flag = words_find("true yes on", word.text) >= 0;
    if (!*flag && words_find("false no off", word.text) < 0)
        return refuse_value(value, "true or false");
    return respell(value, *flag ? "true" : "false");
}

tumble_status take_text(node *map, const char *key, const char **text) {
    node *value;
    TRY(take_value(map, key, REQUIRED, &value));
    return value_text(value, text);
}

tumble_status take_at_most_one(const node *map, const char *key, const char *other_key) {
    const node *other = node_find(map, other_key);
    REQUIRE_AT(other, !other || !node_find(map, key), "give '%s' or '%s', not both", key, other_key);
    return TUMBLE_OK;
}
