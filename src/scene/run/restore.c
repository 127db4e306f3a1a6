// Bringing a run back from its checkpoint.
#include "scene/run/crew/outputs.h"
#include "scene/run/resume.h"

#include <inttypes.h>

tumble_status run_explain_refusal(const scene_run *run, tumble_status status) {
    if (status == TUMBLE_BAD_INPUT) {
        error_set("%s (--overwrite starts afresh)", tumble_last_error());
        error_prefix("cannot resume %s", run->folder.path);
    }
    return status;
}

static tumble_status restore(scene_run *run) {
    file_path path = folder_file(&run->folder, CHECKPOINT_FILE);
    TRY(run_do_job(
        run, (output_job){JOB_RESUME, path, .pins_split = run->def.pins_split, .is_batch = run->scene->worlds > 1}));
    tumble_scene *earlier = NULL;
    tumble_status status = run_read_checkpoint(path.text, run->world, &earlier, &run->state);
    if (!status)
        status = run_match_scenes(earlier, &run->state, run->scene, &run->continued);
    tumble_scene_destroy(earlier);
    TRY(status);
    run->scene = run->continued;
    uint64_t step = tumble_steps_taken(run->world);
    REQUIRE(step <= run->scene->steps,
            "time: the scene ends at step %" PRIu64 ", before the checkpoint's step %" PRIu64, run->scene->steps, step);
    TRY(run_brief_crew(run));
    return run_prepare_tables(run, true);
}

tumble_status run_resume(scene_run *run) {
    TRY(run_explain_refusal(run, restore(run)));
    uint64_t step = tumble_steps_taken(run->world);
    TRY(folder_write_scene(&run->folder, run->scene->text, run_digest_inputs(&run->state)));
    TRY(folder_trim(&run->folder, step + output_is_due(run->scene, run->scene->output.snapshots, step),
                    step + output_is_due(run->scene, run->scene->output.contacts, step),
                    step + output_is_due(run->scene, run->scene->output.pictures, step)));
    return run_open_tables(run);
}
