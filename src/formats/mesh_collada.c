// Checking a Collada file. Assimp expands nodes that instance others without bound, so a loop would crash it.
#include "core/memory.h"
#include "core/name_list.h"
#include "formats/mesh_prepare.h"
#include "formats/xml.h"

#include <inttypes.h>

enum { MOST_NODES = 1000000 };

// The nodes by one of their attributes.
typedef struct node_index {
    name_list labels;
    const xml_element **nodes;
    size_t capacity;
} node_index;

typedef struct node_survey {
    node_index by_id, by_name;
    size_t expanded;
} node_survey;

static bool is_node(const xml_element *element) {
    return strcmp(element->name, "node") == 0 || strcmp(element->name, "visual_scene") == 0;
}

static tumble_status index_nodes(node_index *index, const xml_element *element, const char *attribute) {
    const char *label = is_node(element) ? xml_attribute(element, attribute) : NULL;
    if (label) {
        TRY(memory_grow((void *)&index->nodes, &index->capacity, (size_t)index->labels.count + 1, sizeof(void *),
                        "a mesh's nodes"));
        index->nodes[index->labels.count] = element;
        TRY(name_list_add(&index->labels, label));
    }
    EACH_ELEMENT (child, element)
        TRY(index_nodes(index, child, attribute));
    return TUMBLE_OK;
}

static const xml_element *instanced_by(const node_survey *survey, const xml_element *element) {
    const char *url = strcmp(element->name, "instance_node") == 0 ? xml_attribute(element, "url") : NULL;
    uint32_t found;
    if (!url || *url != '#')
        return NULL;
    if (name_list_find(&survey->by_id.labels, url + 1, &found))
        return survey->by_id.nodes[found];
    return name_list_find(&survey->by_name.labels, url + 1, &found) ? survey->by_name.nodes[found] : NULL;
}

static tumble_status expand(node_survey *survey, const xml_element *element, int depth) {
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

static tumble_status check_nodes(node_survey *survey, const xml_element *root) {
    REQUIRE(strcmp(root->name, "COLLADA") == 0, "its outermost element is not <COLLADA>");
    TRY(index_nodes(&survey->by_id, root, "id"));
    TRY(index_nodes(&survey->by_name, root, "name"));
    EACH_ELEMENT (library, root)
        TRY(expand(survey, library, 0));
    return TUMBLE_OK;
}

tumble_status collada_check(const mesh_bytes *content) {
    xml_element *root;
    node_survey survey = {0};
    tumble_status status = xml_parse(content->bytes, content->length, &root);
    if (!status)
        status = check_nodes(&survey, root);
    name_list_free(&survey.by_id.labels);
    name_list_free(&survey.by_name.labels);
    free((void *)survey.by_id.nodes);
    free((void *)survey.by_name.nodes);
    xml_free(root);
    return status;
}
