// Reading a LAMMPS data file of atom_style sphere. Opening checks it all and finds the two sections that matter.
#include "core/memory.h"
#include "core/random.h"
#include "formats/lammps.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

// id type diameter density x y z, then perhaps image flags; and id vx vy vz wx wy wz.
enum { ATOM_VALUES = 7, IMAGE_FLAGS = 3, VELOCITY_VALUES = 7 };
static const char *const image_names[IMAGE_FLAGS] = {"ix", "iy", "iz"};

typedef struct data_section {
    word_place start;  // line 0 when the file has none
    uint64_t id_order; // a hash
} data_section;

typedef struct velocity_line {
    uint64_t id;
    word_place place;
} velocity_line;

typedef struct data_state {
    text_line line, velocity_line;
    data_section atoms, velocities;
    bool has_images;
    name_list labels; // of atom types
    uint64_t *labelled_types;
    size_t label_capacity;
    velocity_line *by_id; // only when the two sections differ in order
} data_state;

typedef struct atom_values {
    uint64_t id, type;
    double radius, mass, position[3], images[IMAGE_FLAGS];
} atom_values;

static tumble_status parse_type(const data_state *state, uint64_t *type) {
    uint32_t label;
    if (!name_list_find(&state->labels, state->line.words[1], &label))
        return line_whole(&state->line, 1, "atom type", UINT32_MAX, type);
    *type = state->labelled_types[label];
    return TUMBLE_OK;
}

static tumble_status parse_atom(const data_state *state, atom_values *atom) {
    const text_line *line = &state->line;
    bool has_images = state->has_images;
    REQUIRE(line->count == ATOM_VALUES + (has_images ? IMAGE_FLAGS : 0U),
            "line %" PRIu64 ": it has %zu values; atom_style sphere has id, type, diameter, density, x, y and z, and "
            "three image flags on all lines or none",
            line->number, line->count);
    double diameter, density;
    TRY(line_whole(line, 0, "atom id", TUMBLE_NO_SOURCE_ID - 1, &atom->id));
    TRY(parse_type(state, &atom->type));
    TRY(line_size(line, 2, "diameter", &diameter));
    TRY(line_size(line, 3, "density", &density));
    for (size_t axis = 0; axis < 3; axis++) {
        TRY(line_finite(line, 4 + axis, "position", &atom->position[axis]));
        if (has_images)
            TRY(line_finite(line, ATOM_VALUES + axis, "image flag", &atom->images[axis]));
    }
    atom->radius = diameter / 2;
    // A point particle's density is its mass.
    atom->mass = diameter > 0 ? density * 4 * M_PI / 3 * atom->radius * atom->radius * atom->radius : density;
    return TUMBLE_OK;
}

static tumble_status parse_velocity(const text_line *line, uint64_t *id, double velocity[3], double spin[3]) {
    REQUIRE(line->count == VELOCITY_VALUES,
            "line %" PRIu64 ": it has %zu values; a sphere's velocity has id, vx, vy, vz, wx, wy and wz", line->number,
            line->count);
    TRY(line_whole(line, 0, "atom id", UINT64_MAX, id));
    for (size_t axis = 0; axis < 3; axis++) {
        TRY(line_finite(line, 1 + axis, "velocity", &velocity[axis]));
        TRY(line_finite(line, 4 + axis, "spin", &spin[axis]));
    }
    return TUMBLE_OK;
}

static bool is_keyword(const text_line *line) {
    return line->count > 0 && isalpha((unsigned char)line->words[0][0]);
}

static bool starts_section(const text_line *line, const char *name) {
    return line->count == 1 && line_says(line, 0, name);
}

// Styles such as full and ellipsoid have as many values a line as sphere, and a file need not name its style.
static tumble_status check_count(const text_line *line) {
    static const char *const others[] = {"bonds", "ellipsoids", "bodies", "lines", "triangles"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        REQUIRE(!line_says(line, 1, others[i]) || line_says(line, 0, "0"),
                "line %" PRIu64 ": it has %s, so its atom style is not sphere, and only that is read", line->number,
                others[i]);
    return TUMBLE_OK;
}

typedef struct data_box {
    double min[3], max[3];
    bool is_given, is_tilted;
} data_box;

static tumble_status read_bounds(const text_line *line, data_box *box) {
    static const char *const bounds[] = {"xlo xhi", "ylo yhi", "zlo zhi"};
    for (size_t axis = 0; axis < 3; axis++) {
        if (line_says(line, 2, bounds[axis])) {
            TRY(line_finite(line, 0, "bound", &box->min[axis]));
            TRY(line_finite(line, 1, "bound", &box->max[axis]));
            box->is_given = true;
        }
        double tilt = 0;
        if (line_says(line, 3, "xy xz yz"))
            TRY(line_finite(line, axis, "tilt", &tilt));
        box->is_tilted = box->is_tilted || tilt != 0;
    }
    return TUMBLE_OK;
}

// Leaves `line` at the first section's keyword.
static tumble_status read_header(text_line *line, snapshot_header *header) {
    data_box box = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}, .is_given = false}; // flat simulations leave z out
    bool is_counted = false;
    TRY(line_skip(line));
    for (;;) {
        TRY(line_read_filled(line));
        if (line->at_end || is_keyword(line))
            break;
        if (line_says(line, 1, "atoms")) {
            TRY(line_whole(line, 0, "count of atoms", UINT64_MAX, &header->def.count));
            is_counted = true;
        }
        TRY(check_count(line));
        TRY(read_bounds(line, &box));
    }
    REQUIRE(is_counted,
            "line %" PRIu64 ": the header of a LAMMPS data file needs a line 'N atoms', below a first line of title",
            line->number);
    if (box.is_given) {
        memcpy(header->def.box_min, box.min, sizeof box.min);
        memcpy(header->def.box_max, box.is_tilted ? box.min : box.max, sizeof box.max);
    }
    return TUMBLE_OK;
}

static tumble_status read_labels(data_state *state) {
    text_line *line = &state->line;
    for (;;) {
        TRY(line_read_filled(line));
        if (line->at_end || is_keyword(line))
            return TUMBLE_OK;
        REQUIRE(line->count == 2 && !isdigit((unsigned char)*line->words[1]),
                "line %" PRIu64 ": it must have an atom type and a label that starts with no digit", line->number);
        TRY(GROW(state->labelled_types, state->label_capacity, (size_t)state->labels.count + 1, "labels"));
        TRY(line_whole(line, 0, "atom type", UINT32_MAX, &state->labelled_types[state->labels.count]));
        TRY(name_list_add(&state->labels, line->words[1]));
    }
}

// From the section's keyword to the next one's.
static tumble_status survey_section(data_state *state, data_section *section, uint64_t count) {
    text_line *line = &state->line;
    bool is_atoms = section == &state->atoms;
    const char *name = is_atoms ? "Atoms" : "Velocities";
    REQUIRE(!section->start.line, "line %" PRIu64 ": this is a second %s section", line->number, name);
    // LAMMPS skips the line below the keyword, so it may hold the columns' names.
    TRY(line_read(line));
    section->start = is_keyword(line) || line->at_end ? line_place_of_next(line) : line_place(line);
    TRY(line_go_to(line, section->start));
    for (uint64_t i = 0; i < count; i++) {
        TRY(line_read_filled(line));
        REQUIRE(!line->at_end && !is_keyword(line),
                "line %" PRIu64 ": the %s section is cut short: it has %" PRIu64 " lines for %" PRIu64 " atoms",
                line->number, name, i, count);
        if (is_atoms && i == 0)
            state->has_images = line->count > ATOM_VALUES;
        atom_values atom;
        double velocity[3], spin[3];
        TRY(is_atoms ? parse_atom(state, &atom) : parse_velocity(line, &atom.id, velocity, spin));
        section->id_order = random_mix(section->id_order + atom.id + 1);
    }
    TRY(line_read_filled(line));
    REQUIRE(line->at_end || is_keyword(line),
            "line %" PRIu64 ": the %s section has more lines than the header's %" PRIu64 " atoms", line->number, name,
            count);
    return TUMBLE_OK;
}

// LIGGGHTS calls the same style "granular".
static tumble_status check_style(const text_line *line) {
    static const char others[] = " amoeba angle atomic body bond bpm charge dielectric dipole dpd edpd electron "
                                 "ellipsoid full hybrid line mdpd molecular oxdna peri rheo smd sph spin tdpd "
                                 "template tri wavepacket ";
    const char *style = line->comment ? line->comment : "sphere";
    char spaced[32]; // without a suffix such as /kk
    (void)snprintf(spaced, sizeof spaced, " %.*s ", (int)strcspn(style, "/"), style);
    REQUIRE(!strstr(others, spaced), "line %" PRIu64 ": the atom style is %.40s; only sphere is read", line->number,
            style);
    return TUMBLE_OK;
}

static tumble_status survey_sections(data_state *state, uint64_t count) {
    text_line *line = &state->line;
    uint64_t masses_line = 0;
    bool names_style = false;
    while (!line->at_end) {
        masses_line = starts_section(line, "Masses") ? line->number : masses_line;
        if (starts_section(line, "Atoms")) {
            names_style = line->comment;
            TRY(check_style(line));
            TRY(survey_section(state, &state->atoms, count));
        } else if (starts_section(line, "Velocities")) {
            TRY(survey_section(state, &state->velocities, count));
        } else if (line_says(line, 0, "Atom Type Labels")) {
            TRY(read_labels(state));
        } else {
            TRY(line_read_filled(line));
        }
    }
    REQUIRE(state->atoms.start.line || count == 0, "line %" PRIu64 ": the file ends with no Atoms section",
            line->number);
    // LAMMPS refuses masses by type for spheres, though other programs write them.
    REQUIRE(!masses_line || names_style || count == 0,
            "line %" PRIu64 ": a Masses section belongs to atom styles other than sphere, and only that is read; if "
            "these are spheres, write 'Atoms # sphere'",
            masses_line);
    return TUMBLE_OK;
}

static int compare_ids(const void *first, const void *second) {
    uint64_t a = ((const velocity_line *)first)->id, b = ((const velocity_line *)second)->id;
    return (a > b) - (a < b);
}

static tumble_status index_velocities(data_state *state, uint64_t count) {
    text_line *line = &state->velocity_line;
    TRY(ALLOCATE(state->by_id, count, "matching velocities to atoms"));
    for (uint64_t i = 0; i < count; i++) {
        TRY(line_read_filled(line));
        TRY(line_whole(line, 0, "atom id", UINT64_MAX, &state->by_id[i].id));
        state->by_id[i].place = line_place(line);
    }
    qsort(state->by_id, count, sizeof *state->by_id, compare_ids);
    return TUMBLE_OK;
}

static tumble_status open_data(void *opaque, snapshot_header *header) {
    data_state *state = opaque;
    TRY(line_open(&state->line, header->path));
    TRY(read_header(&state->line, header));
    TRY(survey_sections(state, header->def.count));
    (void)snprintf(header->layout, sizeof header->layout, "data file");
    header->def.columns |= TUMBLE_COLUMN_SOURCE_ID | TUMBLE_COLUMN_TYPE | TUMBLE_COLUMN_MASS | TUMBLE_COLUMN_RADIUS;
    for (size_t axis = 0; axis < IMAGE_FLAGS && state->has_images; axis++)
        TRY(header_add_named(header, image_names[axis], NULL));
    if (state->velocities.start.line) {
        header->def.columns |= TUMBLE_COLUMN_VELOCITY | TUMBLE_COLUMN_SPIN;
        TRY(line_open(&state->velocity_line, header->path));
        TRY(line_go_to(&state->velocity_line, state->velocities.start));
        if (state->velocities.id_order != state->atoms.id_order)
            TRY(index_velocities(state, header->def.count));
    }
    return line_go_to(&state->line, state->atoms.start);
}

static tumble_status read_velocity(data_state *state, uint64_t count, uint64_t id, double *velocity, double *spin) {
    if (state->by_id) {
        velocity_line wanted = {.id = id};
        const velocity_line *found = bsearch(&wanted, state->by_id, count, sizeof wanted, compare_ids);
        REQUIRE(found, "line %" PRIu64 ": atom %" PRIu64 " is not in the Velocities section", state->line.number, id);
        TRY(line_go_to(&state->velocity_line, found->place));
    }
    TRY(line_read_filled(&state->velocity_line));
    return parse_velocity(&state->velocity_line, &id, velocity, spin);
}

static tumble_status read_data(void *opaque, const snapshot_header *header, body_rows *rows) {
    data_state *state = opaque;
    double *velocities = rows->columns[COLUMN_VELOCITY], *spins = rows->columns[COLUMN_SPIN];
    for (size_t row = 0; row < rows->count; row++) {
        atom_values atom;
        TRY(line_read_filled(&state->line));
        TRY(parse_atom(state, &atom));
        ((uint64_t *)rows->columns[COLUMN_SOURCE_ID])[row] = atom.id;
        ((uint32_t *)rows->columns[COLUMN_TYPE])[row] = (uint32_t)atom.type;
        ((double *)rows->columns[COLUMN_RADIUS])[row] = atom.radius;
        ((double *)rows->columns[COLUMN_MASS])[row] = atom.mass;
        memcpy((double *)rows->columns[COLUMN_POSITION] + 3 * row, atom.position, sizeof atom.position);
        for (size_t axis = 0; axis < IMAGE_FLAGS && state->has_images; axis++)
            ((double *)rows->columns[FIRST_EXTRA + axis])[row] = atom.images[axis];
        if (velocities)
            TRY(read_velocity(state, header->def.count, atom.id, velocities + 3 * row, spins + 3 * row));
    }
    return TUMBLE_OK;
}

static void close_data(void *opaque) {
    data_state *state = opaque;
    input_close(&state->line.file);
    input_close(&state->velocity_line.file);
    free(state->by_id);
    name_list_free(&state->labels);
    free(state->labelled_types);
}

const format_reader lammps_data_reader = {sizeof(data_state), open_data, read_data, close_data};
