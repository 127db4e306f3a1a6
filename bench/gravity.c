// A Plummer sphere under its own gravity, by all pairs or by multipoles. Masses differ by body unless the case says
// otherwise.
#include "benchmark.h"

#include <math.h>
#include <stdlib.h>

enum { ERROR_SAMPLES = 128, CHUNK = 65536 };

// A run of the multipole method spans one tuning, unless that would take minutes.
enum { MOST_TUNED_COUNT = 1 << 24, STEPS_BEYOND = 2 };

typedef struct gravity_case {
    uint64_t count; // 0: the name is not one of these
    tumble_precision precision;
    bool is_spline, has_own_softenings, has_equal_masses;
    double softening, tolerance; // the second is 0 for all pairs
} gravity_case;

// Reads a name such as "all-pairs-65536-double-spline".
static gravity_case case_named(const char *name) {
    bool is_multipole = take_word(&name, "multipole-");
    gravity_case parsed = {.count = is_multipole || take_word(&name, "all-pairs-") ? take_count(&name) : 0};
    // A softening as wide as a leaf would make the multipole method's work easier.
    parsed.softening = is_multipole ? 1e-4 : 0.01, parsed.tolerance = is_multipole ? 7e-4 : 0;
    parsed.precision = take_word(&name, "-double") ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
    parsed.is_spline = take_word(&name, "-spline");
    parsed.has_own_softenings = take_word(&name, "-varied");
    parsed.has_equal_masses = take_word(&name, "-equal");
    if (is_multipole && take_word(&name, "-to-")) {
        char *end;
        parsed.tolerance = strtod(name, &end);
        parsed.count = parsed.tolerance > 0 ? parsed.count : 0;
        name = end;
    }
    return *name || parsed.count < 2 || parsed.count > TUMBLE_MAX_PARTICLES ? (gravity_case){0} : parsed;
}

static tumble_status add_sphere(tumble_world *world, const gravity_case *chosen) {
    tumble_generator_def model = tumble_default_generator(TUMBLE_MODEL_PLUMMER);
    model.count = chosen->count;
    model.scale_radius = 3 * M_PI / 16;
    model.G = 1;
    tumble_generator *generator = NULL;
    tumble_status status = tumble_generator_create(&model, &generator);
    if (!status)
        status = tumble_reserve_particles(world, chosen->count);
    static double positions[3 * CHUNK], velocities[3 * CHUNK], masses[CHUNK], softenings[CHUNK];
    for (uint64_t first = 0; first < chosen->count && !status; first += CHUNK) {
        tumble_particles_def def = tumble_default_particles();
        def.count = chosen->count - first < CHUNK ? chosen->count - first : CHUNK;
        def.positions = positions;
        def.velocities = velocities;
        def.masses = masses;
        def.softenings = chosen->has_own_softenings ? softenings : NULL;
        status = tumble_generate(generator, first, def.count, positions, velocities, masses);
        for (size_t i = 0; i < def.count; i++) {
            double factor = 0.5 + fmod((double)(first + i) * M_SQRT2, 1); // evenly spread from 0.5 to 1.5
            masses[i] *= chosen->has_equal_masses ? 1 : factor;
            softenings[i] = chosen->softening * factor;
        }
        if (!status)
            status = tumble_add_particles(world, &def, NULL);
    }
    tumble_generator_destroy(generator);
    return status;
}

// The acceleration per unit mass and offset. The spline is Gadget's.
static double law(double square, double softening, bool is_spline) {
    double reach = 2.8 * softening, u = sqrt(square) / reach;
    if (!is_spline || u >= 1) {
        square += is_spline ? 0 : softening * softening;
        return 1 / (square * sqrt(square));
    }
    double shape = u < 0.5 ? 32.0 / 3 + u * u * (32 * u - 38.4)
                           : 64.0 / 3 + u * (u * (38.4 - 32.0 / 3 * u) - 48) - 1 / (15 * u * u * u);
    return shape / (reach * reach * reach);
}

typedef struct host_copy {
    double *positions, *accelerations, *masses, *softenings;
} host_copy;

static double relative_error(const gravity_case *chosen, const host_copy *copy, size_t target) {
    double exact[3] = {0}, miss = 0, size = 0;
    for (size_t source = 0; source < chosen->count; source++) {
        double offset[3], square = 0;
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = copy->positions[3 * source + axis] - copy->positions[3 * target + axis];
            square += offset[axis] * offset[axis];
        }
        double pull = law(square, fmax(copy->softenings[source], copy->softenings[target]), chosen->is_spline);
        for (int axis = 0; axis < 3; axis++)
            exact[axis] += copy->masses[source] * pull * offset[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        miss = hypot(miss, copy->accelerations[3 * target + axis] - exact[axis]);
        size = hypot(size, exact[axis]);
    }
    return miss / size;
}

// Of the force, relative to a sum in double on the host.
static tumble_status measure_error(tumble_world *world, const gravity_case *chosen, double *median_error) {
    size_t count = chosen->count;
    double *memory = count ? calloc(8 * count, sizeof(double)) : NULL, errors[ERROR_SAMPLES];
    if (!memory)
        return TUMBLE_OK; // the timing still stands
    host_copy copy = {memory, memory + 3 * count, memory + 6 * count, memory + 7 * count};
    tumble_status status;
    if (!(status = tumble_get_positions(world, tumble_all(world), copy.positions)) &&
        !(status = tumble_get_accelerations(world, tumble_all(world), copy.accelerations)) &&
        !(status = tumble_get_masses(world, tumble_all(world), copy.masses)) &&
        !(status = tumble_get_softenings(world, tumble_all(world), copy.softenings))) {
        for (size_t i = 0; i < ERROR_SAMPLES; i++)
            errors[i] = relative_error(chosen, &copy, count * i / ERROR_SAMPLES);
        *median_error = median_of(errors, ERROR_SAMPLES);
    }
    free(memory);
    return status;
}

static tumble_world_def world_def(const gravity_case *chosen, const tumble_device_def *device) {
    tumble_world_def def = tumble_default_world();
    def.device = *device;
    def.precision = chosen->precision;
    def.gravity.mutual = true;
    def.gravity.G = 1;
    def.gravity.softening = chosen->softening;
    def.gravity.kernel = chosen->is_spline ? TUMBLE_KERNEL_SPLINE : TUMBLE_KERNEL_PLUMMER;
    def.gravity.method = chosen->tolerance > 0 ? TUMBLE_METHOD_FMM : TUMBLE_METHOD_DIRECT;
    def.gravity.tolerance = chosen->tolerance;
    return def;
}

static bool knows(const char *name) {
    return case_named(name).count;
}

static tumble_status estimate(const bench_request *request, uint64_t *bytes) {
    gravity_case chosen = case_named(request->name);
    tumble_world_def def = world_def(&chosen, &request->device);
    return tumble_estimate_memory(&def, chosen.count, bytes);
}

static tumble_status time_all_pairs(tumble_world *world, const gravity_case *chosen, bench_row *row) {
    double count = (double)chosen->count;
    *row = (bench_row){"interactions/s", count * count, .checks = {{"median_error", NAN}}};
    tumble_status status = time_steps(world, 1, &row->timing);
    return status ? status : measure_error(world, chosen, &row->checks[0].value);
}

static tumble_status time_multipoles(tumble_world *world, const gravity_case *chosen, bench_row *row) {
    tumble_gravity_report report = {.size = sizeof report};
    double count = (double)chosen->count;
    timing timing;
    tumble_status status =
        time_steps(world, chosen->count <= MOST_TUNED_COUNT ? TUMBLE_TUNING_INTERVAL : STEPS_BEYOND, &timing);
    if (!status)
        status = tumble_measure_gravity(world, 0, &report);
    *row = (bench_row){"bodies/s",
                       count,
                       timing,
                       {{"median_error", report.median_error},
                        {"error_90", report.error_90},
                        {"bytes_per_body", round((double)tumble_memory_in_use(world) / count)}}};
    return status;
}

static tumble_status run(const bench_request *request, bench_row *row) {
    gravity_case chosen = case_named(request->name);
    tumble_world_def def = world_def(&chosen, &request->device);
    tumble_world *world;
    tumble_status status = tumble_world_create(&def, &world);
    if (!status)
        status = add_sphere(world, &chosen);
    if (!status)
        status = (chosen.tolerance > 0 ? time_multipoles : time_all_pairs)(world, &chosen, row);
    tumble_world_destroy(world);
    return status;
}

const bench_family GRAVITY_BENCHMARKS = {knows, estimate, run};
