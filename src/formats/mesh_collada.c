// Checking a Collada file for what would hang or crash Assimp: nodes that instance each other without end, indices
// that are not whole numbers, and accessors that read past their arrays.
#include "core/memory.h"
#include "core/name_list.h"
#include "formats/mesh_prepare.h"
#include "formats/text.h"
#include "formats/xml.h"

#include <inttypes.h>

enum { MOST_NODES = 1000000, MOST_INPUTS = 64 };

// Elements by one of their attributes.
typedef struct element_index {
    name_list labels;
    const xml_element **elements;
    size_t capacity;
} element_index;

typedef struct collada_survey {
    element_index by_id, by_name, arrays;
    size_t expanded;
} collada_survey;

static bool is_node(const xml_element *element) {
    return xml_is(element, "node") || xml_is(element, "visual_scene");
}

static bool is_array(const xml_element *element) {
    return xml_is(element, "float_array");
}

static tumble_status index_elements(element_index *index, const xml_element *element,
                                    bool (*belongs)(const xml_element *), const char *attribute) {
    const char *label = belongs(element) ? xml_attribute(element, attribute) : NULL;
    if (label) {
        TRY(memory_grow((void *)&index->elements, &index->capacity, (size_t)index->labels.count + 1, sizeof(void *),
                        "a mesh's elements"));
        index->elements[index->labels.count] = element;
        TRY(name_list_add(&index->labels, label));
    }
    EACH_ELEMENT (child, element)
        TRY(index_elements(index, child, belongs, attribute));
    return TUMBLE_OK;
}

static const xml_element *instanced_by(const collada_survey *survey, const xml_element *element) {
    const char *url = xml_is(element, "instance_node") ? xml_attribute(element, "url") : NULL;
    uint32_t found;
    if (!url || *url != '#')
        return NULL;
    if (name_list_find(&survey->by_id.labels, url + 1, &found))
        return survey->by_id.elements[found];
    return name_list_find(&survey->by_name.labels, url + 1, &found) ? survey->by_name.elements[found] : NULL;
}

static tumble_status expand(collada_survey *survey, const xml_element *element, int depth) {
    REQUIRE(depth <= XML_MAX_DEPTH, "line %" PRIu64 ": a node instances itself, or lies more than %d deep",
            element->line, XML_MAX_DEPTH);
    EACH_ELEMENT (child, element) {
        REQUIRE(++survey->expanded <= MOST_NODES, "line %" PRIu64 ": its nodes expand to more than %d elements",
                child->line, MOST_NODES);
        const xml_element *inner = is_node(child) ? child : instanced_by(survey, child);
        if (inner)
            TRY(expand(survey, inner, depth + 1));
    }
    return TUMBLE_OK;
}

static tumble_status read_count(const xml_element *element, const char *name, uint64_t fallback, uint64_t *count) {
    const char *text = xml_attribute(element, name);
    *count = fallback;
    REQUIRE(!text || (text_to_unsigned(text, count) && *count <= INT32_MAX && !strpbrk(text, "eE")),
            "line %" PRIu64 ": %s=\"%.40s\" is not a whole number, or is too large", element->line, name, text);
    return TUMBLE_OK;
}

static tumble_status check_accessor(const collada_survey *survey, const xml_element *accessor) {
    const char *url = xml_attribute(accessor, "source");
    uint64_t count, stride, offset, held, width = 0;
    uint32_t array;
    REQUIRE(url && *url == '#' && name_list_find(&survey->arrays.labels, url + 1, &array),
            "line %" PRIu64 ": the accessor's source is not a <float_array> of this file", accessor->line);
    TRY(read_count(accessor, "count", 0, &count));
    TRY(read_count(accessor, "stride", 1, &stride));
    TRY(read_count(accessor, "offset", 0, &offset));
    TRY(read_count(survey->arrays.elements[array], "count", 0, &held));
    EACH_ELEMENT (parameter, accessor)
        width++;
    REQUIRE(!count || offset + (count - 1) * stride + (width ? width : 1) <= held,
            "line %" PRIu64 ": the accessor reads past the %" PRIu64 " numbers of its array", accessor->line, held);
    return TUMBLE_OK;
}

// What a <triangles>, <polylist> or the like has shown so far.
typedef struct primitive_list {
    uint64_t count, stride, index_lists;
    const xml_element *corner_counts;
    bool has_vertices;
} primitive_list;

static tumble_status check_indices(const primitive_list *list, const xml_element *indices) {
    const xml_element *parent = indices->parent, *corners = list->corner_counts;
    REQUIRE(list->has_vertices, "line %" PRIu64 ": <p> needs an <input> of VERTEX before it", indices->line);
    REQUIRE(!xml_is(parent, "polylist") || (corners && corners->word_count == list->count),
            "line %" PRIu64 ": <p> needs a <vcount> of %" PRIu64 " numbers before it", indices->line, list->count);
    double least = xml_is(parent, "lines") || xml_is(parent, "linestrips") ? 2 : 3;
    double needed = (double)list->stride * (corners                       ? corners->word_sum
                                            : xml_is(parent, "triangles") ? 3 * (double)list->count
                                                                          : least);
    REQUIRE(needed <= (double)indices->word_count, "line %" PRIu64 ": <p> holds %" PRIu64 " indices, and needs %.0f",
            indices->line, indices->word_count, needed);
    return TUMBLE_OK;
}

// Assimp makes room for what the counts claim before it reads an index, and aborts if a list is missing.
static tumble_status check_primitives(const xml_element *primitives) {
    primitive_list list = {0};
    uint64_t offset, indices = 0;
    TRY(read_count(primitives, "count", 0, &list.count));
    EACH_ELEMENT (child, primitives) {
        TRY(read_count(child, "offset", 0, &offset));
        REQUIRE(offset < MOST_INPUTS, "line %" PRIu64 ": the offset is over the limit of %d", child->line,
                MOST_INPUTS - 1);
        const char *semantic = xml_attribute(child, "semantic");
        list.has_vertices |= xml_is(child, "input") && semantic && strcmp(semantic, "VERTEX") == 0;
        list.stride = offset < list.stride ? list.stride : offset + 1;
        list.corner_counts = xml_is(child, "vcount") ? child : list.corner_counts;
        if (xml_is(child, "p") && (list.count || child->word_count)) {
            TRY(check_indices(&list, child));
            list.index_lists++, indices += child->word_count;
        }
    }
    bool has_one_list = xml_is(primitives, "triangles") || xml_is(primitives, "polylist");
    uint64_t lists = has_one_list ? list.count > 0 : xml_is(primitives, "polygons") ? list.count : list.index_lists;
    REQUIRE(list.count <= indices && list.index_lists == lists,
            "line %" PRIu64 ": the <p> lists of this <%s> do not match its count of %" PRIu64, primitives->line,
            primitives->name, list.count);
    return TUMBLE_OK;
}

static tumble_status check_numbers(const collada_survey *survey, const xml_element *element, bool is_in_mesh) {
    const char *name = element->name;
    bool holds_indices = strcmp(name, "p") == 0 || strcmp(name, "v") == 0 || strcmp(name, "vcount") == 0;
    REQUIRE(!holds_indices || !element->has_other_letters, "line %" PRIu64 ": <%s> must hold whole numbers alone",
            element->line, name);
    uint64_t count = 0;
    if (is_array(element))
        TRY(read_count(element, "count", 0, &count));
    REQUIRE(count <= element->word_count,
            "line %" PRIu64 ": the array holds %" PRIu64 " numbers, but its count is %" PRIu64, element->line,
            element->word_count, count);
    if (is_in_mesh && strcmp(name, "accessor") == 0)
        TRY(check_accessor(survey, element));
    if (element->parent && xml_is(element->parent, "mesh"))
        TRY(check_primitives(element));
    EACH_ELEMENT (child, element)
        TRY(check_numbers(survey, child, is_in_mesh || strcmp(name, "mesh") == 0));
    return TUMBLE_OK;
}

static tumble_status check_file(collada_survey *survey, const xml_element *root) {
    REQUIRE(strcmp(root->name, "COLLADA") == 0, "its outermost element is not <COLLADA>");
    TRY(index_elements(&survey->by_id, root, is_node, "id"));
    TRY(index_elements(&survey->by_name, root, is_node, "name"));
    TRY(index_elements(&survey->arrays, root, is_array, "id"));
    EACH_ELEMENT (library, root)
        TRY(expand(survey, library, 0));
    return check_numbers(survey, root, false);
}

tumble_status collada_check(const mesh_bytes *content) {
    xml_element *root;
    collada_survey survey = {0};
    tumble_status status = xml_parse(content->bytes, content->length, &root);
    if (!status)
        status = check_file(&survey, root);
    element_index *indices[] = {&survey.by_id, &survey.by_name, &survey.arrays};
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        name_list_free(&indices[i]->labels);
        free((void *)indices[i]->elements);
    }
    xml_free(root);
    return status;
}
