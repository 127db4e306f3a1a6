// Checking what a picture is asked to be.
#include "core/memory.h"
#include "core/sized.h"
#include "picture/painter.h"
#include "tumble/batches.h"

const char *tumble_colouring_name(tumble_colouring colouring) {
    static const char *const names[] = {"group", "speed", "radius", "force", "stress"};
    return (size_t)colouring < COUNT_OF(names) ? names[colouring] : NULL;
}

// Squares of these must not overflow.
static bool is_in_range(double value) {
    return fabs(value) <= 1e150;
}

static tumble_status check_vector(const double values[3], const char *name) {
    bool is_chosen = isnan(values[0]) && isnan(values[1]) && isnan(values[2]);
    REQUIRE(is_chosen || (is_in_range(values[0]) && is_in_range(values[1]) && is_in_range(values[2])),
            "the picture's %s must be finite and within 1e150, or all NaN to have it chosen", name);
    return TUMBLE_OK;
}

static tumble_status check_camera(const tumble_camera *camera) {
    TRY(check_vector(camera->position, "camera position"));
    TRY(check_vector(camera->target, "camera target"));
    TRY(check_vector(camera->up, "up"));
    REQUIRE(vec3_length(vec3_load(camera->up)) != 0, "the camera's up must not be zero");
    REQUIRE(camera->field_of_view >= 1e-9 && camera->field_of_view <= 3.1,
            "the camera's field of view must be from 1e-9 to 3.1 radians, not %g", camera->field_of_view);
    REQUIRE(camera->zoom >= 0.02 && camera->zoom <= 1e4, "the camera's zoom must be from 0.02 to 10000, not %g",
            camera->zoom);
    REQUIRE(!isinf(camera->azimuth) && !isinf(camera->elevation) && is_in_range(camera->orbit),
            "the camera's azimuth, elevation and orbit must be finite");
    return TUMBLE_OK;
}

static tumble_status check_look(const tumble_picture_def *def) {
    REQUIRE(tumble_colouring_name(def->colouring), "%d is not a colouring", def->colouring);
    REQUIRE((unsigned)def->walls <= TUMBLE_WALLS_HIDDEN, "%d is not a look for walls", def->walls);
    TRY(check_vector(def->bounds_min, "bounds"));
    TRY(check_vector(def->bounds_max, "bounds"));
    TRY(check_vector(def->background, "background"));
    REQUIRE(isnan(def->bounds_min[0]) == isnan(def->bounds_max[0]), "the picture's bounds need both their corners");
    for (int i = 0; i < 3; i++) {
        REQUIRE(!(def->bounds_min[i] > def->bounds_max[i]), "the picture's bounds have a min above their max");
        REQUIRE(!(def->background[i] < 0 || def->background[i] > 1), "the picture's background must be from 0 to 1");
        REQUIRE(is_in_range(def->cut_point[i]) && is_in_range(def->cut_normal[i]), "the picture's cut must be finite");
    }
    REQUIRE(!isinf(def->range[0]) && !isinf(def->range[1]) && !(def->range[0] > def->range[1]),
            "the picture's range must be finite and rise, not run from %g to %g", def->range[0], def->range[1]);
    return TUMBLE_OK;
}

tumble_status picture_read_def(const tumble_painter *painter, const tumble_picture_def *given,
                               tumble_picture_def *def) {
    REQUIRE(painter, "the painter is NULL");
    *def = tumble_default_picture();
    TRY(sized_read(def, given, "tumble_picture_def"));
    REQUIRE(MIN(def->width, def->height) >= 1 && MAX(def->width, def->height) <= TUMBLE_MAX_PICTURE_SIDE,
            "a picture's sides must be from 1 to %d pixels, not %d by %d", TUMBLE_MAX_PICTURE_SIDE, def->width,
            def->height);
    REQUIRE(def->samples >= 1 && def->samples <= TUMBLE_MAX_PICTURE_SAMPLES,
            "a picture takes from 1 to %d samples, not %d", TUMBLE_MAX_PICTURE_SAMPLES, def->samples);
    REQUIRE(def->world_index >= 0 && def->world_index < tumble_world_count(painter->world),
            "there is no world %d to draw in a batch of %d", def->world_index, tumble_world_count(painter->world));
    TRY(check_camera(&def->camera));
    return check_look(def);
}
