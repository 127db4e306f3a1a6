#include "core/memory.h"
#include "device/gather.h"
#include "space/shear.h"
#include "world/part/part.h"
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
    TRY(gather_reserve(world->device, (size_t)kept * PARTICLE_WIDEST_STATE, &world->box.scratch));
    TRY(buffer_write(world->box.marks.buffer, 0, kept, marks));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        if (particles->columns[column])
            TRY(device_gather(particles->columns[column], 0, world->box.marks, kept, &world->box.scratch));
    particles->owned = kept;
    world->stale |= AFTER_MEMBERS;
    return TUMBLE_OK;
}

static tumble_status mark_departed(tumble_world *world, u32 first_row, u32 *count) {
    const particles *particles = &world->particles;
    domain_box *own = &world->box;
    TRY(box_send(world));
    TRY(MAKE_ROOM(world->device, own->marks, particles->owned, WHAT));
    TRY(RESERVE(world->device, own->departures, 1, WHAT));
    TRY(buffer_zero(own->departures.buffer, 0, 1));
    TRY(launch_box_mark_departed(world->device, particles->owned - first_row, own->settings, particles->position,
                                 particles->form, particles->form.buffer != NULL, own->marks, own->departures,
                                 first_row));
    return buffer_read(own->departures.buffer, 0, 1, count);
}

static tumble_status remove_marked(tumble_world *world, u32 first_row) {
    u32 *marks, owned = world->particles.owned;
    TRY(world_refresh(world, DERIVED_FINITENESS | DERIVED_GRAINS));
    TRY(ALLOCATE(marks, owned, "removing particles"));
    tumble_status status = buffer_read(world->box.marks.buffer, first_row, owned - first_row, marks + first_row);
    if (!status)
        status = world->granular.has_grains ? granular_remove(world, marks) : keep_unmarked(world, marks);
    free(marks);
    return status;
}

// Rows can be taken out only where no ghosts follow them, and moving members leaves none.
static tumble_status remove_among_ghosts(tumble_world *world) {
    u32 count;
    TRY(part_move_members(world));
    TRY(mark_departed(world, 0, &count));
    TRY(remove_marked(world, 0));
    return part_share_out(world);
}

static tumble_status remove_from_parts(tumble_world *world, double count) {
    TRY(team_reduce(world->part->team, &count, 1, 1));
    if (count == 0)
        return TUMBLE_OK;
    world->particles.point_masses -= (u32)count, world->part->whole_count -= (u64)count;
    return world->granular.has_grains ? remove_among_ghosts(world) : remove_marked(world, 0);
}

tumble_status box_remove_departed(tumble_world *world, u32 first_row) {
    u32 count;
    if (!box_removes_particles(world))
        return TUMBLE_OK;
    TRY(mark_departed(world, first_row, &count));
    if (world->part)
        return remove_from_parts(world, count);
    u32 before = world->particles.owned;
    tumble_status status = count ? remove_marked(world, first_row) : TUMBLE_OK;
    world->particles.point_masses -= world->particles.owned < before ? count : 0;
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
    // Parts remove theirs together, before the next step.
    return world->part ? TUMBLE_OK : world_put_off(box_remove_departed(world, first_row));
}
