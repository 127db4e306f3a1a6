#include "scene/run/crew/outputs.h"

#include "core/memory.h"
#include "formats/world_image.h"
#include "world/part/gather.h"

// Beside rank 0's part if there is room, and otherwise on the host.
static tumble_device_def device_for_whole(const crew *crew) {
    const tumble_world *part = crew->part;
    tumble_device_def def = crew->device;
    double members = fmax(particles_row_count(&part->particles), 1);
    double needed = (double)tumble_memory_in_use(part) * (1 + (double)tumble_count(part) / members);
    if (part->device->info.is_gpu && needed > 0.8 * (double)part->device->info.memory_bytes)
        def = tumble_default_device(), def.backend = TUMBLE_BACKEND_CPU;
    return def;
}

static tumble_status load_empty_whole(crew *crew) {
    char *image = NULL;
    size_t bytes;
    tumble_device_def def = device_for_whole(crew);
    tumble_status status = world_image_save(crew->part, &image, &bytes);
    if (!status && !(status = world_image_load(image, bytes, &def, &crew->whole)))
        crew->whole->stopwatch = crew->part->stopwatch;
    free(image);
    return status;
}

tumble_status crew_gather(crew *crew) {
    TRY(crew_refresh(crew, FRESH_FOR_SAVING));
    if (crew->team.rank == 0)
        TRY(load_empty_whole(crew));
    return part_gather(crew->part, crew->whole);
}

void run_drop_whole(scene_run *run) {
    tumble_painter_destroy(run->painter);
    tumble_world_destroy(run->crew->whole);
    run->painter = NULL, run->crew->whole = NULL;
}

// The run keeps its own state with the part, and may have changed it since the whole was gathered.
static tumble_status copy_attachments(const tumble_world *from, tumble_world *to) {
    for (u32 i = 0; i < from->attachment_names.count; i++)
        TRY(tumble_attach(to, from->attachment_names.names[i], from->attachments[i].data, from->attachments[i].bytes));
    return TUMBLE_OK;
}

tumble_status run_whole_world(scene_run *run, tumble_world **whole) {
    *whole = run->world;
    if (!run_is_split(run))
        return TUMBLE_OK;
    tumble_status status = run->crew->whole ? TUMBLE_OK : crew_order(run->crew, ORDER_GATHER, 0);
    if (status)
        run_drop_whole(run);
    TRY(status);
    *whole = run->crew->whole;
    return copy_attachments(run->world, *whole);
}
