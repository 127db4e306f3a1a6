// The pictures that a run draws as it goes.
#include "core/memory.h"
#include "core/sized.h"
#include "scene/run/crew/outputs.h"
#include "world/part/gather.h"

#define FRAMING_ATTACHMENT "framing"

// What earlier pictures have had to hold. It only grows, so that a film does not shake; and it is attached to the
// world, so that a restart draws the same.
typedef struct framing {
    double bounds_min[3], bounds_max[3], range[2];
    double azimuth, elevation;
} framing;

tumble_status tumble_scene_look(const tumble_scene *scene, const tumble_painter *painter, tumble_picture_def *def) {
    REQUIRE(scene && painter && def, "the scene, the painter or the place for the look is NULL");
    tumble_picture_def look = scene->output.look;
    if (scene->output.followed)
        TRY(tumble_painter_find_body(painter, scene->output.followed, look.world_index, &look.camera.follow));
    return sized_write(def, &look, "tumble_picture_def");
}

static framing framing_of(const tumble_picture_def *def) {
    framing kept = {.azimuth = def->camera.azimuth, .elevation = def->camera.elevation};
    memcpy(kept.bounds_min, def->bounds_min, sizeof kept.bounds_min);
    memcpy(kept.bounds_max, def->bounds_max, sizeof kept.bounds_max);
    memcpy(kept.range, def->range, sizeof kept.range);
    return kept;
}

static void apply_framing(tumble_picture_def *def, const framing *kept, bool to_bounds, bool to_range) {
    def->camera.azimuth = kept->azimuth, def->camera.elevation = kept->elevation;
    if (to_bounds) {
        memcpy(def->bounds_min, kept->bounds_min, sizeof kept->bounds_min);
        memcpy(def->bounds_max, kept->bounds_max, sizeof kept->bounds_max);
    }
    if (to_range)
        memcpy(def->range, kept->range, sizeof kept->range);
}

static tumble_status choose_framing(scene_run *run, tumble_picture_def *def) {
    size_t bytes;
    const void *attached = tumble_attachment(run->world, FRAMING_ATTACHMENT, &bytes);
    framing kept = framing_of(def);
    if (attached && bytes == sizeof kept)
        memcpy(&kept, attached, sizeof kept);
    tumble_picture_def widened = *def;
    apply_framing(&widened, &kept, true, true);
    TRY(tumble_widen_picture(run->painter, &widened));
    kept = framing_of(&widened);
    apply_framing(def, &kept, isnan(def->bounds_min[0]), isnan(def->range[0]));
    if (!isnan(def->bounds_min[0]) && isnan(kept.azimuth + kept.elevation)) {
        tumble_picture_def resolved = *def;
        TRY(tumble_resolve_picture(run->painter, &resolved));
        kept.azimuth = resolved.camera.azimuth, kept.elevation = resolved.camera.elevation;
    }
    // A last picture that falls between two others is gone if the run is extended, and must leave no trace.
    bool is_regular = tumble_steps_taken(run->world) % run->scene->output.pictures.every == 0;
    return is_regular ? tumble_attach(run->world, FRAMING_ATTACHMENT, &kept, sizeof kept) : TUMBLE_OK;
}

static tumble_status draw_and_write(scene_run *run) {
    tumble_picture_def def = tumble_default_picture();
    if (!run->painter)
        TRY(tumble_painter_create(run->world, &run->painter));
    TRY(tumble_scene_look(run->scene, run->painter, &def));
    TRY(choose_framing(run, &def));
    TRY(folder_make_inner(&run->folder, PICTURES_FOLDER));
    step_name name = name_for_step(PICTURES_FOLDER, tumble_steps_taken(run->world), PICTURE_EXTENSION);
    uint8_t *pixels;
    TRY(ALLOCATE(pixels, 4 * (size_t)def.width * (size_t)def.height, "a picture"));
    tumble_status status = tumble_draw(run->painter, &def, pixels);
    if (!status)
        status = tumble_write_png(folder_file(&run->folder, name.text).text, pixels, def.width, def.height);
    free(pixels);
    return status;
}

tumble_status run_write_picture(scene_run *run) {
    TRY(run_do_job(run, (output_job){JOB_LIKENESS, .most_drawn = UINT64_MAX}));
    tumble_status status = draw_and_write(run);
    if (run->crew) // its memory is for every rank's members
        tumble_painter_destroy(run->painter), run->painter = NULL;
    part_drop_likeness(run->world);
    return status;
}
