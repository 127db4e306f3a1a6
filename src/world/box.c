#include "core/memory.h"
#include "device/gather.h"
#include "space/shear.h"
#include "world/world.h"

static const char *const WHAT = "the domain";

u32 box_image_count(const tumble_world *world) {
    const tumble_domain_def *domain = &world->granular.domain;
    u32 boxes = 1;
    for (int axis = 0; axis < 3 && world->has_mutual_gravity; axis++)
        boxes *= domain->periodic[axis] ? 2 * (u32)domain->ghosts + 1 : 1;
    return boxes - 1;
}

bool box_slides(const tumble_world *world) {
    return domain_slide_speed(&world->granular.domain) != 0 || world->granular.shear_start != 0;
}

static box_settings settings_of(const tumble_world *world) {
    const granular *kept = &world->granular;
    const tumble_domain_def *domain = &kept->domain;
    double low[3], high[3], period[3];
    domain_find_bounds(domain, low, high, period);
    box_settings found = {vec3_load(low), vec3_load(high),          vec3_load(period),
                          domain->orbit,  .ghosts = domain->ghosts, .wraps = vec3_reach(vec3_load(period)) > 0};
    if (!box_slides(world))
        return found;
    found.slide_period = period[domain_slide_axis(domain)], found.slide_speed = domain_slide_speed(domain);
    found.slide_start = kept->shear_start, found.slide_start_time = kept->shear_start_time;
    found.epoch_time = world->clock.epoch_time, found.time_step = world->clock.time_step;
    found.first_step = (double)(world->clock.steps - world->clock.epoch_step);
    return found;
}

tumble_status box_send(tumble_world *world) {
    domain_box *own = &world->box;
    box_settings settings = settings_of(world);
    if (box_image_count(world))
        TRY(RESERVE(world->device, own->images, box_image_count(world), WHAT));
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): it has no padding
    if (own->settings.buffer && memcmp(&settings, &own->sent, sizeof settings) == 0)
        return TUMBLE_OK;
    TRY(UPLOAD(world->device, own->settings, &settings, 1, WHAT));
    own->sent = settings;
    return TUMBLE_OK;
}

tumble_status box_queue_images(tumble_world *world, double ahead) {
    return launch_box_place_images(world->device, box_image_count(world) / 2, world->box.settings, world->box.images,
                                   ahead);
}

bool box_removes_particles(const tumble_world *world) {
    return world->granular.domain.remove_outside && world->particles.point_masses;
}

static tumble_status keep_unmarked(tumble_world *world, u32 *marks) {
    particles *particles = &world->particles;
    u32 kept = 0;
    for (u32 row = 0; row < particles->owned; row++)
        if (!marks[row])
            marks[kept++] = row;
    TRY(buffer_write(world->box.marks.buffer, 0, kept, marks));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        if (particles->columns[column])
            TRY(device_gather(particles->columns[column], 0, world->box.marks, kept, &world->box.scratch));
    particles->owned = kept;
    world->stale |= AFTER_MEMBERS;
    return TUMBLE_OK;
}

static tumble_status remove_marked(tumble_world *world, u32 first_row, u32 count, u32 *marks) {
    TRY(buffer_read(world->box.marks.buffer, first_row, world->particles.owned - first_row, marks + first_row));
    world->particles.point_masses -= count;
    return world->granular.has_grains ? granular_remove(world, marks) : keep_unmarked(world, marks);
}

tumble_status box_remove_departed(tumble_world *world, u32 first_row) {
    const particles *particles = &world->particles;
    domain_box *own = &world->box;
    if (!box_removes_particles(world))
        return TUMBLE_OK;
    u32 count, *marks;
    TRY(box_send(world));
    TRY(MAKE_ROOM(world->device, own->marks, particles->owned, WHAT));
    TRY(RESERVE(world->device, own->departures, 1, WHAT));
    TRY(buffer_zero(own->departures.buffer, 0, 1));
    TRY(launch_box_mark_departed(world->device, particles->owned - first_row, own->settings, particles->position,
                                 particles->form, particles->form.buffer != NULL, own->marks, own->departures,
                                 first_row));
    TRY(buffer_read(own->departures.buffer, 0, 1, &count));
    if (count == 0)
        return TUMBLE_OK;
    TRY(world_refresh(world, DERIVED_FINITENESS | DERIVED_GRAINS));
    TRY(ALLOCATE(marks, particles->owned, "removing particles"));
    tumble_status status = remove_marked(world, first_row, count, marks);
    free(marks);
    return status;
}

tumble_status box_admit(tumble_world *world, u32 first_row) {
    const particles *particles = &world->particles;
    if (!(particles->point_masses || box_slides(world)) || !domain_is_bounded(&world->granular.domain))
        return TUMBLE_OK;
    TRY(box_send(world));
    TRY(launch_box_wrap(world->device, particles->owned - first_row, world->box.settings, particles->position,
                        particles->velocity, particles->form, particles->form.buffer != NULL, particles->material,
                        first_row));
    tumble_status status = box_remove_departed(world, first_row);
    return status == TUMBLE_BAD_INPUT ? TUMBLE_OK
                                      : status; // a constant that grains lack may be given before the next step
}
