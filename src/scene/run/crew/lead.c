// Rank 0's side of a run on several ranks. With no crew, each of these acts on the run's own world.
#include "core/memory.h"
#include "scene/run/crew/crew.h"
#include "world/world.h"

// A failure reaches rank 0 too, which reports it.
static void assist(const tumble_team *link, const tumble_device_def *device) {
    (void)tumble_assist(link, device);
}

static tumble_status name_devices(const tumble_run_def *def, tumble_device_def *devices) {
    for (i32 i = 0; i < def->device_count; i++) {
        tumble_device_info info = {.size = sizeof info};
        REQUIRE(def->devices[i] >= 0, "there is no device %d", def->devices[i]);
        devices[i] = def->device, devices[i].index = def->devices[i];
        TRY(tumble_choose_device(devices + i, &info));
        devices[i].backend = info.backend;
    }
    return TUMBLE_OK;
}

static tumble_status start_threads(scene_run *run, tumble_team *link) {
    tumble_device_def *devices;
    TRY(ALLOCATE(devices, (size_t)run->def.device_count, "the devices"));
    tumble_status status = name_devices(&run->def, devices);
    if (!status)
        status = thread_team_start(devices, (u32)run->def.device_count, assist, &run->crew->threads, link);
    run->def.device = *devices;
    free(devices);
    return status;
}

tumble_status run_call_crew(scene_run *run) {
    tumble_run_def *def = &run->def;
    REQUIRE(def->device_count >= 0 && def->device_count <= TUMBLE_MAX_RANKS && (def->devices || !def->device_count),
            "a run takes up to %d devices, not %d%s", TUMBLE_MAX_RANKS, def->device_count,
            def->devices ? "" : " at NULL");
    REQUIRE(!def->team || def->team->rank == 0, "only rank 0 runs; the others call tumble_assist");
    def->device.index = def->device_count ? def->devices[0] : def->device.index;
    run->report.ranks = def->team ? def->team->ranks : MAX(def->device_count, 1);
    if (run->report.ranks == 1 && def->device_count <= 1)
        return TUMBLE_OK;
    tumble_team link;
    TRY(ALLOCATE(run->crew, 1, "a run's ranks"));
    TRY(def->team ? TUMBLE_OK : start_threads(run, &link));
    TRY(crew_open(def->team ? def->team : &link, &def->device, run->crew));
    REQUIRE(!def->team || def->device_count <= 1, "each process of a team has one device, not %d", def->device_count);
    REQUIRE(!def->world, "a world of the caller's own runs on one device only");
    def->device = run->crew->device;
    return crew_check_scene(run->scene, run->crew->team.ranks);
}

tumble_status run_brief_crew(scene_run *run) {
    if (!run->crew)
        return TUMBLE_OK;
    run->crew->scene = run->scene;
    return crew_order(run->crew, ORDER_SCENE, 0);
}

tumble_status run_build_parts(scene_run *run) {
    TRY(run_brief_crew(run));
    TRY(crew_order(run->crew, ORDER_BUILD, run->def.pins_split));
    run->world = run->crew->part, run->state.initial_energy = run->crew->initial_energy;
    return TUMBLE_OK;
}

void run_dismiss_crew(scene_run *run, tumble_status status) {
    const tumble_team *link = run->def.team;
    if (!run->crew && link && link->rank == 0 && link->ranks > 1)
        (void)crew_call_off(link, status);
    if (!run->crew)
        return;
    crew_end(run->crew, status);
    if (run->crew->part == run->world)
        run->world = NULL;
    crew_close(run->crew);
    free(run->crew);
}

tumble_status run_refresh_parts(scene_run *run, bool with_totals) {
    unsigned wanted = DERIVED_SHOWN_BODIES | (with_totals ? DERIVED_TOTALS : 0);
    return run_is_split(run) ? crew_order(run->crew, ORDER_REFRESH, wanted) : TUMBLE_OK;
}

tumble_status run_measure_gravity(scene_run *run, tumble_gravity_report *found) {
    if (!run_is_split(run))
        return tumble_measure_gravity(run->world, 0, found);
    TRY(crew_order(run->crew, ORDER_MEASURE, 0));
    *found = run->crew->gravity;
    return TUMBLE_OK;
}

tumble_status run_take_steps(scene_run *run, uint64_t steps) {
    if (!run->crew)
        return tumble_scene_step(run->scene, run->world, steps);
    tumble_status status = crew_order(run->crew, ORDER_STEP, steps);
    run->report.bytes_sent = run->crew->bytes_in_steps;
    return status;
}

uint64_t run_count_members(const scene_run *run) {
    return run->crew ? run->crew->member_count : tumble_count(run->world);
}

uint64_t run_count_alike(const scene_run *run, uint64_t in_its_world) {
    return slice_headcount(run->world, in_its_world).total;
}
