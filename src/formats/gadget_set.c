// A Gadget snapshot as a set of files, NAME.0, NAME.1... or NAME.0.hdf5..., most often a set of one.
// Opening checks every file; reading then has one open at a time.
#include "core/memory.h"
#include "core/portable.h"
#include "formats/gadget.h"

#include <inttypes.h>
#include <unistd.h>

tumble_status gadget_first_file(const char *path, char **first) {
    static const char *const endings[] = {"", ".0", ".0.hdf5"};
    size_t bytes = strlen(path) + sizeof ".0.hdf5";
    TRY(ALLOCATE(*first, bytes, "a file name"));
    for (size_t i = 0; i <= COUNT_OF(endings); i++) {
        (void)snprintf(*first, bytes, "%s%s", path, endings[i % COUNT_OF(endings)]);
        if (access(*first, F_OK) == 0)
            break;
    }
    return TUMBLE_OK;
}

// The dot before the file's number, which is the last part of its name or the last but one. NULL if it has none.
static const char *find_number(const char *path) {
    const char *end = path + strlen(path);
    for (int part = 0; part < 2; part++) {
        const char *dot = memrchr(path, '.', (size_t)(end - path));
        if (!dot || strchr(dot, '/'))
            break;
        if (end > dot + 1 && dot + 1 + strspn(dot + 1, "0123456789") == end)
            return dot;
        end = dot;
    }
    return NULL;
}

static tumble_status name_file(gadget_set *set) {
    free(set->path);
    size_t bytes = strlen(set->given_path) + 24;
    TRY(ALLOCATE(set->path, bytes, "a file name"));
    const char *dot = set->files > 1 ? find_number(set->given_path) : NULL;
    if (dot)
        (void)snprintf(set->path, bytes, "%.*s.%" PRIu64 "%s", (int)(dot - set->given_path), set->given_path, set->file,
                       dot + 1 + strspn(dot + 1, "0123456789"));
    else
        (void)snprintf(set->path, bytes, "%s", set->given_path);
    return TUMBLE_OK;
}

static tumble_status blame_file(const gadget_set *set, tumble_status status) {
    return header_blame(&(snapshot_header){.path = set->path}, status);
}

static tumble_status open_file(gadget_set *set, uint64_t file) {
    set->container->close(set->state);
    memset(set->state, 0, set->container->state_bytes);
    set->gadget = (gadget_header){0};
    set->file = file;
    set->read_from_file = 0;
    TRY(name_file(set));
    TRY(blame_file(set, set->container->open(set->state, set->path, &set->gadget, set->header)));
    for (int type = 0; type < MAX_TYPES; type++) {
        const char *fault = column_fault(COLUMN_MASS, set->gadget.masses[type]);
        REQUIRE(!fault || set->gadget.counts[type] == 0, "%s: the header's mass for type %d is %s", set->path, type,
                fault);
    }
    return TUMBLE_OK;
}

// Initial conditions often have junk for the number of files, and zeros or junk for the totals' high words.
static bool is_part_of_set(const gadget_header *gadget) {
    bool has_totals = false, holds_all = true;
    for (int type = 0; type < MAX_TYPES; type++) {
        has_totals |= (uint32_t)gadget->totals[type] != 0;
        holds_all &= (uint32_t)gadget->totals[type] == (uint32_t)gadget->counts[type];
    }
    return gadget->files > 1 && has_totals && !holds_all;
}

static tumble_status check_set(gadget_set *set, uint64_t counts[MAX_TYPES]) {
    const gadget_header given = set->gadget;
    REQUIRE(find_number(set->given_path),
            "its header says it is one of %" PRIu64
            " files, but its name has no number, as in NAME.0, to find the rest by",
            given.files);
    set->files = given.files;
    for (uint64_t file = 0; file < set->files; file++) {
        TRY(open_file(set, file));
        REQUIRE(!(set->gadget.common.time < given.common.time || set->gadget.common.time > given.common.time),
                "%s is from another time than the rest of its set", set->path);
        for (int type = 0; type < MAX_TYPES; type++)
            counts[type] += set->gadget.counts[type];
    }
    for (int type = 0; type < MAX_TYPES; type++)
        REQUIRE((uint32_t)counts[type] == (uint32_t)given.totals[type],
                "the set is inconsistent: its header claims %" PRIu64 " particles of type %d, but its %" PRIu64
                " files hold %" PRIu64,
                given.totals[type], type, set->files, counts[type]);
    TRY(open_file(set, 0));
    char *layout = set->header->layout;
    (void)snprintf(layout + strlen(layout), sizeof set->header->layout - strlen(layout), ", %" PRIu64 " files",
                   set->files);
    return TUMBLE_OK;
}

tumble_status gadget_set_open(gadget_set *set, const gadget_container *container, snapshot_header *header) {
    *set = (gadget_set){.container = container, .header = header, .files = 1};
    TRY(gadget_first_file(header->path, &set->given_path));
    set->state = memory_allocate(1, container->state_bytes, "a reader");
    if (!set->state)
        return TUMBLE_NO_MEMORY;
    header_add(header, COLUMN_TYPE);
    header_add(header, COLUMN_MASS);
    TRY(open_file(set, 0));
    uint64_t counts[MAX_TYPES] = {0};
    if (is_part_of_set(&set->gadget))
        TRY(check_set(set, counts));
    else
        memcpy(counts, set->gadget.counts, sizeof counts);

    tumble_snapshot_def def = set->gadget.common;
    def.size = sizeof def;
    def.format = header->def.format;
    def.columns = header->def.columns;
    for (int type = 0; type < MAX_TYPES; type++)
        def.count += counts[type];
    header->def = def;
    header->has_time = true;
    return TUMBLE_OK;
}

// Finds the type of the open file's next particle, and how many of that type are already read.
static bool locate(const gadget_set *set, uint32_t *type, uint64_t *first) {
    *first = set->read_from_file;
    for (*type = 0; *type < MAX_TYPES; *first -= set->gadget.counts[(*type)++])
        if (*first < set->gadget.counts[*type])
            return true;
    return false;
}

tumble_status gadget_set_read(void *state, const snapshot_header *header, body_rows *rows) {
    (void)header;
    gadget_set *set = state;
    uint32_t type;
    uint64_t first;
    while (!locate(set, &type, &first)) {
        REQUIRE(set->file + 1 < set->files, "the files changed while they were being read");
        TRY(open_file(set, set->file + 1));
    }
    rows->count = MIN(rows->count, set->gadget.counts[type] - first);
    rows_set_type(rows, type);
    for (size_t row = 0; row < rows->count; row++)
        ((double *)rows->columns[COLUMN_MASS])[row] = set->gadget.masses[type];
    set->read_from_file += rows->count;
    return blame_file(set, set->container->read(set->state, &set->gadget, type, first, rows));
}

void gadget_set_close(void *state) {
    gadget_set *set = state;
    if (set->state)
        set->container->close(set->state);
    free(set->state);
    free(set->given_path);
    free(set->path);
}
