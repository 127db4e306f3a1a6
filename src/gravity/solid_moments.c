// A model's centre, moments and stand-in points, by quadrature rules that are exact for them.
#include "core/memory.h"
#include "gravity/solid_parts.h"

#include <string.h>

// Gauss's rule on (0, 1), good up to degree 11.
enum { NODES = 6, MERIDIANS = SOLID_DEGREE + 1 };
static const double NODE_PLACES[NODES] = {0.033765242898423986, 0.16939530676686774, 0.38069040695840155,
                                          0.61930959304159845,  0.83060469323313226, 0.96623475710157601};
static const double NODE_WEIGHTS[NODES] = {0.085662246189585173, 0.18038078652406930, 0.23395696728634552,
                                           0.23395696728634552,  0.18038078652406930, 0.085662246189585173};

static const double SAME_WITHIN = 1e-9, THINNEST = 1e-4; // of a body's size

typedef struct sample {
    vec3 place;
    double mass;
    bool is_ray; // it stands for a thin pyramid from the origin to its place
} sample;

typedef void sample_sink(void *sums, sample own);

// For a sum of terms that are all of this degree in the coordinates.
static double mass_for_degree(sample own, int degree) {
    return own.is_ray ? own.mass * 3 / (3 + degree) : own.mass;
}

static void sample_face(const solid_face *face, sample_sink *sink, void *sums) {
    vec3 start = face->corners[0], out = vec3_sub(face->corners[1], start);
    vec3 across = vec3_sub(face->corners[2], face->corners[1]);
    double twice_mass = face->density * vec3_dot(start, vec3_cross(out, across)) / 3;
    for (int i = 0; i < NODES; i++)
        for (int j = 0; j < NODES; j++)
            sink(sums, (sample){vec3_add_scaled(start, vec3_add_scaled(out, across, NODE_PLACES[j]), NODE_PLACES[i]),
                                twice_mass * NODE_PLACES[i] * NODE_WEIGHTS[i] * NODE_WEIGHTS[j], true});
}

static void sample_ellipsoid(const solid_ellipsoid *own, sample_sink *sink, void *sums) {
    for (int i = 0; i < NODES * NODES * MERIDIANS; i++) {
        int shell = i % NODES, parallel = i / NODES % NODES, meridian = i / (NODES * NODES);
        double radius = NODE_PLACES[shell], height = 2 * NODE_PLACES[parallel] - 1, width = sqrt(1 - height * height);
        double angle = 2 * PI * meridian / MERIDIANS;
        vec3 arm = vec3_of(own->semi_axes.x * width * cos(angle), own->semi_axes.y * width * sin(angle),
                           own->semi_axes.z * height);
        double share = 3 * radius * radius * NODE_WEIGHTS[shell] * NODE_WEIGHTS[parallel] / MERIDIANS;
        sink(sums, (sample){vec3_add_scaled(own->pose.position, quaternion_turn(own->pose.orientation, arm), radius),
                            own->mass * share, false});
    }
}

// The parts of the model that is being made.
typedef struct parts {
    solid_face *faces;
    solid_ellipsoid *ellipsoids;
    size_t face_count, ellipsoid_count;
} parts;

static parts parts_of(const solid_library *library, const solid_model *model) {
    parts own = {.face_count = library->face_count - model->first_face,
                 .ellipsoid_count = library->ellipsoid_count - model->first_ellipsoid};
    own.faces = library->faces + model->first_face, own.ellipsoids = library->ellipsoids + model->first_ellipsoid;
    return own;
}

static void sample_parts(parts own, sample_sink *sink, void *sums) {
    for (size_t i = 0; i < own.face_count; i++)
        sample_face(own.faces + i, sink, sums);
    for (size_t i = 0; i < own.ellipsoid_count; i++)
        sample_ellipsoid(own.ellipsoids + i, sink, sums);
}

static void add_low_moments(void *context, sample own) {
    volume_moments *sums = context;
    double place[3];
    vec3_store(place, own.place);
    sums->volume += own.mass;
    for (int i = 0; i < 3; i++) {
        sums->first[i] += mass_for_degree(own, 1) * place[i];
        for (int j = 0; j < 3; j++)
            sums->second[i][j] += mass_for_degree(own, 2) * place[i] * place[j];
    }
}

// With its inertia per unit mass.
static mass_properties weigh(parts own) {
    volume_moments sums = {0};
    sample_parts(own, add_low_moments, &sums);
    mass_properties found = {.mass = sums.volume};
    if (found.mass > 0)
        moments_to_inertia(&sums, &found.centre, found.inertia);
    return found;
}

static void move_and_scale(parts own, vec3 shift, double factor) {
    for (size_t i = 0; i < own.face_count; i++) {
        own.faces[i].density *= factor;
        for (int corner = 0; corner < 3; corner++)
            own.faces[i].corners[corner] = vec3_add(own.faces[i].corners[corner], shift);
    }
    for (size_t i = 0; i < own.ellipsoid_count; i++) {
        own.ellipsoids[i].mass *= factor;
        own.ellipsoids[i].pose.position = vec3_add(own.ellipsoids[i].pose.position, shift);
    }
}

// The uniform one with this centre and inertia.
static solid_ellipsoid ellipsoid_like(const mass_properties *own, double mass) {
    solid_ellipsoid made = {.pose.position = own->centre, .mass = mass};
    vec3 moments;
    principal_axes(own->inertia, &moments, &made.pose.orientation);
    double half_sum = (moments.x + moments.y + moments.z) / 2, least = THINNEST * THINNEST * half_sum;
    made.semi_axes = vec3_of(sqrt(5 * fmax(half_sum - moments.x, least)), sqrt(5 * fmax(half_sum - moments.y, least)),
                             sqrt(5 * fmax(half_sum - moments.z, least)));
    return made;
}

// Adding the ellipsoid of what is stated and taking away that of the shapes gives the stated centre and inertia, and
// changes the shapes' field no more than those differ.
static tumble_status correct(solid_library *library, const mass_properties *shapes, vec3 moments) {
    mass_properties stated = {.mass = 1, .inertia = {{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}}};
    double largest = vec3_reach(moments), difference = vec3_reach(shapes->centre) * sqrt(largest);
    for (int i = 0; i < 3; i++)
        difference =
            fmax(difference, vec3_reach(vec3_sub(vec3_load(stated.inertia[i]), vec3_load(shapes->inertia[i]))));
    if (difference <= SAME_WITHIN * largest)
        return TUMBLE_OK;
    TRY(solid_add_ellipsoid(library, ellipsoid_like(&stated, 1)));
    return shapes->mass > 0 ? solid_add_ellipsoid(library, ellipsoid_like(shapes, -1)) : TUMBLE_OK;
}

static void enclose(solid_model *model, vec3 bounds[2], vec3 place, double radius) {
    model->reach = fmax(model->reach, vec3_length(place) + radius);
    bounds[0] = vec3_of(fmin(bounds[0].x, place.x - radius), fmin(bounds[0].y, place.y - radius),
                        fmin(bounds[0].z, place.z - radius));
    bounds[1] = vec3_of(fmax(bounds[1].x, place.x + radius), fmax(bounds[1].y, place.y + radius),
                        fmax(bounds[1].z, place.z + radius));
}

static void find_bounds(parts own, solid_model *model) {
    vec3 bounds[2] = {0};
    for (size_t i = 0; i < 3 * own.face_count; i++)
        enclose(model, bounds, own.faces[i / 3].corners[i % 3], 0);
    for (size_t i = 0; i < own.ellipsoid_count; i++)
        enclose(model, bounds, own.ellipsoids[i].pose.position, vec3_reach(own.ellipsoids[i].semi_axes));
    model->grid_middle = vec3_scale(vec3_add(bounds[0], bounds[1]), 0.5);
    model->grid_spacing = vec3_scale(vec3_sub(bounds[1], bounds[0]), sqrt(0.6) / 2);
}

// Until spread_over_grid, the grid's masses hold the sums of x^i y^j z^k. Both sets have the reach as their unit.
static void add_high_moments(void *context, sample own) {
    solid_model *model = context;
    vec3 place = vec3_scale(own.place, 1 / model->reach);
    double square = vec3_dot(place, place), masses[SOLID_DEGREE + 1];
    for (int degree = 0; degree <= SOLID_DEGREE; degree++)
        masses[degree] = mass_for_degree(own, degree);
    phasor diagonal = {1, 0}, flat = {place.x, -place.y};
    for (i32 order = 0; order <= SOLID_DEGREE; order++) {
        phasor now = diagonal, before = {0, 0};
        for (i32 degree = order; degree <= SOLID_DEGREE; degree++) {
            phasor *sum = &model->moments[moment_place(degree, order)];
            *sum = phasor_mix(*sum, 1, now, masses[degree]);
            double share = 1.0 / ((degree + 1) * (degree + 1) - order * order);
            phasor next = phasor_mix(now, (2 * degree + 1) * place.z * share, before, -square * share);
            before = now, now = next;
        }
        diagonal = phasor_times(diagonal, flat, 0.5 / (order + 1));
    }
    const double x[] = {1, place.x, place.x * place.x}, y[] = {1, place.y, place.y * place.y},
                 z[] = {1, place.z, place.z * place.z};
    for (int point = 0; point < GRID_POINTS; point++) {
        int i = point % GRID_SIDE, j = point / GRID_SIDE % GRID_SIDE, k = point / (GRID_SIDE * GRID_SIDE);
        model->grid_masses[point] += masses[i + j + k] * x[i] * y[j] * z[k];
    }
}

// Along each axis in turn, from sums of 1, x and x^2 to those of Lagrange's three parabolas.
static void spread_over_grid(solid_model *model) {
    double middles[3], spacings[3];
    vec3_store(middles, vec3_scale(model->grid_middle, 1 / model->reach));
    vec3_store(spacings, vec3_scale(model->grid_spacing, 1 / model->reach));
    for (size_t axis = 0, stride = 1; axis < 3; axis++, stride *= GRID_SIDE)
        for (size_t point = 0; point < GRID_POINTS; point++) {
            if (point / stride % GRID_SIDE)
                continue;
            double *line = model->grid_masses + point, middle = middles[axis], spacing = spacings[axis];
            double whole = line[0], first = (line[stride] - middle * whole) / spacing;
            double second = (line[2 * stride] - middle * (2 * line[stride] - middle * whole)) / (spacing * spacing);
            line[0] = (second - first) / 2, line[stride] = whole - second, line[2 * stride] = (second + first) / 2;
        }
}

static void describe(parts own, solid_model *model) {
    model->face_count = (u32)own.face_count, model->ellipsoid_count = (u32)own.ellipsoid_count;
    find_bounds(own, model);
    sample_parts(own, add_high_moments, model);
    spread_over_grid(model);
    mass_properties whole = weigh(own);
    solid_ellipsoid like = ellipsoid_like(&whole, 1);
    vec3 lengths = vec3_scale(like.semi_axes, sqrt(0.6));
    const vec3 spokes[] = {{lengths.x, 0, 0}, {0, lengths.y, 0}, {0, 0, lengths.z}};
    for (int i = 0; i < 3; i++)
        model->spokes[i] = quaternion_turn(like.pose.orientation, spokes[i]);
    if (own.face_count || own.ellipsoid_count != 1)
        return;
    vec3 axes = own.ellipsoids->semi_axes;
    model->is_ball = axes.x == axes.y && axes.y == axes.z;
}

tumble_status solid_finish_model(solid_library *library, const vec3 *moments, vec3 *centre) {
    TRY(GROW(library->models, library->model_capacity, library->model_count + 1, "the gravity of bodies"));
    TRY(GROW(library->faces, library->face_capacity, 1, "the gravity of bodies")); // so that neither is NULL
    TRY(GROW(library->ellipsoids, library->ellipsoid_capacity, 1, "the gravity of bodies"));
    solid_model model = {0};
    if (library->model_count) {
        const solid_model *last = library->models + library->model_count - 1;
        model.first_face = last->first_face + last->face_count;
        model.first_ellipsoid = last->first_ellipsoid + last->ellipsoid_count;
    }
    // From a point of its own, lest a shape far from its body's origin lose digits.
    parts own = parts_of(library, &model);
    vec3 start = own.face_count        ? own.faces->corners[0]
                 : own.ellipsoid_count ? own.ellipsoids->pose.position
                                       : vec3_of(0, 0, 0);
    move_and_scale(own, vec3_scale(start, -1), 1);
    mass_properties shapes = weigh(own);
    REQUIRE(shapes.mass > 0 || moments, "its shapes have no volume");
    move_and_scale(own, moments ? start : vec3_scale(shapes.centre, -1), shapes.mass > 0 ? 1 / shapes.mass : 0);
    shapes.centre = vec3_add(shapes.centre, start);
    *centre = moments ? vec3_of(0, 0, 0) : shapes.centre;
    if (moments)
        TRY(correct(library, &shapes, *moments));
    describe(parts_of(library, &model), &model);
    library->models[library->model_count++] = model;
    return TUMBLE_OK;
}
