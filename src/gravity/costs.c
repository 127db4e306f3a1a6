#include "gravity/costs.h"

#include <math.h>
#include <string.h>

// Seconds, in mixed precision; on a CPU, for one core.
typedef struct cost_model {
    double pair, listed_pair;           // all pairs; for listed rows or with images
    double tree, tree_body, force_body; // once; for each body; and for each target, at a tolerance of 1e-3
    double double_pairs, double_forces; // how much longer they take in double
} cost_model;

static const cost_model TUNED_CUDA = {3.7e-13, 9e-13, 7e-4, 4e-10, 2e-9, 3, 2.5};
static const cost_model TUNED_OPENCL = {6e-13, 9e-13, 2e-3, 8e-10, 2e-9, 2.5, 2.5};
static const cost_model PORTABLE_GPU = {6e-13, 9e-13, 1.3e-2, 3e-9, 5e-9, 2.5, 2.5};
static const cost_model TUNED_CPU = {1.8e-10, 8e-10, 3e-3, 2e-7, 2.2e-6, 2.5, 1.5};
static const cost_model PORTABLE_CPU = {1.5e-9, 3e-9, 1e-4, 2e-7, 3.5e-6, 1.5, 1.3};

// Direct sums are exact, so they keep the work until they take this much longer.
static const double PRICE_OF_EXACTNESS = 1.5;

static const cost_model *model_for(const tumble_device_info *device) {
    bool is_portable = strcmp(device->kernels, "portable") == 0;
    if (device->is_gpu)
        return is_portable ? &PORTABLE_GPU : device->backend == TUMBLE_BACKEND_CUDA ? &TUNED_CUDA : &TUNED_OPENCL;
    return is_portable || device->backend == TUMBLE_BACKEND_OPENCL ? &PORTABLE_CPU : &TUNED_CPU;
}

static double multipole_seconds(const cost_model *model, gravity_size size, double targets, double slowing) {
    double narrowing = fmax(pow(1e-3 / size.tolerance, 0.43), 0.8);
    return model->tree + size.bodies * model->tree_body + targets * model->force_body * narrowing * slowing;
}

bool costs_favour_multipoles(const tumble_device_info *device, tumble_precision precision, gravity_size size) {
    const cost_model *model = model_for(device);
    bool is_double = precision == TUMBLE_PRECISION_DOUBLE;
    // Only pairs of sources are computed once for both.
    double pairs = size.images > 1 ? size.sources * size.bodies * size.images * model->listed_pair
                                   : size.sources * (2 * size.bodies - size.sources) * model->pair;
    return pairs * (is_double ? model->double_pairs : 1) >
           PRICE_OF_EXACTNESS * multipole_seconds(model, size, size.bodies, is_double ? model->double_forces : 1);
}

bool costs_favour_listing(const tumble_device_info *device, gravity_size size, double wanted) {
    const cost_model *model = model_for(device);
    double leaves_touched = fmin(20 * wanted, size.bodies); // a wanted body costs its whole leaf
    return wanted * size.sources * size.images * model->listed_pair < multipole_seconds(model, size, leaves_touched, 1);
}
