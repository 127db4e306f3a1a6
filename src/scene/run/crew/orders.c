// What every rank does for each order.
#include "core/memory.h"
#include "scene/build/build.h"
#include "scene/run/crew/crew.h"
#include "scene/run/crew/outputs.h"
#include "world/part/part.h"
#include "world/world.h"

#include <omp.h>
#include <unistd.h>

// Ranks on one machine take its devices in turn, and share its cores.
static tumble_status choose_device(const tumble_team *link, tumble_device_def *def) {
    tumble_device_info info = {.size = sizeof info}, other = info;
    TRY(tumble_choose_device(def, &info));
    def->backend = info.backend;
    if (!def->threads)
        def->threads = (i32)MAX(MIN(omp_get_max_threads(), sysconf(_SC_NPROCESSORS_ONLN) / link->local_ranks), 1);
    if (def->index != TUMBLE_BEST_DEVICE)
        return TUMBLE_OK;
    for (i32 position = 0, passed = 0; passed <= link->local_rank; position = (position + 1) % tumble_device_count()) {
        TRY(tumble_get_device(position, &other));
        passed += other.backend == info.backend && other.is_gpu == info.is_gpu && !other.unusable[0];
    }
    def->index = other.index;
    return TUMBLE_OK;
}

// Bodies are stepped on every rank, and must come out with the same bits.
static tumble_status require_one_kind(crew *crew) {
    tumble_device_info own = {.size = sizeof own}, *all;
    TRY(choose_device(&crew->team.link, &crew->device));
    TRY(tumble_choose_device(&crew->device, &own));
    TRY(ALLOCATE(all, crew->team.ranks, "the ranks' devices"));
    tumble_status status = team_gather(&crew->team, TOPIC_NEWS, &own, sizeof own, all);
    for (u32 rank = 1; rank < crew->team.ranks && !status; rank++)
        if (all[rank].backend != all->backend || all[rank].is_gpu != all->is_gpu ||
            strcmp(all[rank].kernels, all->kernels) != 0)
            status = FAIL(TUMBLE_NO_DEVICE,
                          "the ranks' devices must be of one kind, but rank 0 has %s with %s kernels and rank %u has "
                          "%s with %s kernels",
                          all->name, all->kernels, rank, all[rank].name, all[rank].kernels);
    free(all);
    return status;
}

tumble_status crew_open(const tumble_team *link, const tumble_device_def *device, crew *crew) {
    crew->device = device ? *device : tumble_default_device();
    TRY(team_open(link, &crew->team));
    return team_settle(&crew->team, require_one_kind(crew));
}

void crew_close(crew *crew) {
    tumble_world_destroy(crew->part);
    tumble_scene_destroy(crew->own_scene);
    thread_team_end(crew->threads);
    team_close(&crew->team);
}

static tumble_status share_text(crew *crew) {
    char *text = crew->team.rank ? NULL : crew->scene->text;
    size_t bytes = text ? strlen(text) + 1 : 0;
    tumble_status status = team_broadcast(&crew->team, &text, &bytes);
    if (crew->team.rank == 0)
        return status;
    tumble_scene_def def = tumble_default_scene(NULL);
    def.text = text;
    tumble_scene_destroy(crew->own_scene);
    crew->own_scene = NULL;
    if (!status)
        status = tumble_scene_load(&def, &crew->own_scene);
    crew->scene = crew->own_scene;
    free(text);
    return status;
}

// So that any rank's messages name places in the scene as it was written.
static tumble_status share_origins(crew *crew) {
    char *list = NULL;
    size_t bytes = 0;
    tumble_status status = crew->team.rank ? TUMBLE_OK : document_list_origins(crew->scene->root, &list, &bytes);
    if (!status && !(status = team_broadcast(&crew->team, &list, &bytes)) && crew->team.rank)
        status = document_take_origins(crew->own_scene->root, list, bytes);
    free(list);
    return status;
}

static tumble_status share_scene(crew *crew) {
    TRY(share_text(crew));
    u64 skips_settling = crew->scene->skips_settling;
    TRY(team_agree(&crew->team, TOPIC_NEWS, &skips_settling));
    if (crew->own_scene)
        crew->own_scene->skips_settling = skips_settling;
    return share_origins(crew);
}

static tumble_status build(crew *crew, bool is_pinned) {
    TRY(scene_build(crew->scene, &crew->device, &crew->team, &crew->part));
    TRY(crew->part->slicers ? TUMBLE_OK : part_split(&crew->team, is_pinned, crew->part));
    return run_check_start(crew->scene, crew->part, &crew->initial_energy);
}

// An event may have left its part's ghosts too few.
tumble_status crew_refresh(crew *crew, unsigned wanted) {
    TRY(tumble_step(crew->part, 0));
    TRY(part_sum_flows(crew->part));
    return world_refresh(crew->part, wanted);
}

static tumble_status measure(crew *crew) {
    tumble_gravity_report *found = &crew->gravity;
    found->size = sizeof *found;
    return tumble_measure_gravity(crew->part, 0, found);
}

static tumble_status step(crew *crew, u64 steps) {
    u64 before = crew->team.bytes_sent;
    tumble_status status = tumble_scene_step(crew->scene, crew->part, steps);
    crew->bytes_in_steps += crew->team.bytes_sent - before;
    return status;
}

static tumble_status obey(crew *crew, order order, u64 amount) {
    switch (order) {
    case ORDER_SCENE:
        return share_scene(crew);
    case ORDER_BUILD:
        return build(crew, amount);
    case ORDER_STEP:
        return step(crew, amount);
    case ORDER_REFRESH:
        return crew_refresh(crew, (unsigned)amount);
    case ORDER_MEASURE:
        return measure(crew);
    case ORDER_JOB:
        return crew_do_job(crew);
    default:
        return TUMBLE_OK;
    }
}

static tumble_status carry_out(crew *crew, order order, u64 amount) {
    TRY(obey(crew, order, amount));
    headcount members = {0};
    if (crew->part)
        TRY(team_count(crew->part->slicers, tumble_count(crew->part), &members));
    crew->member_count = members.total;
    return TUMBLE_OK;
}

tumble_status crew_order(crew *crew, order order, u64 amount) {
    TRY(team_agree(&crew->team, TOPIC_ORDER, &(u64){amount * ORDER_KINDS + order}));
    return team_settle(&crew->team, carry_out(crew, order, amount));
}

void crew_end(crew *crew, tumble_status status) {
    if (crew->team.receipts && !crew->team.failure)
        (void)(status ? team_settle(&crew->team, status) : crew_order(crew, ORDER_END, 0));
}

static tumble_status take_orders(crew *crew) {
    for (order order = ORDER_KINDS; order != ORDER_END;) {
        u64 word = 0;
        TRY(team_agree(&crew->team, TOPIC_ORDER, &word));
        order = (enum order)(word % ORDER_KINDS);
        TRY(team_settle(&crew->team, carry_out(crew, order, word / ORDER_KINDS)));
    }
    return TUMBLE_OK;
}

tumble_status tumble_assist(const tumble_team *team, const tumble_device_def *device) {
    REQUIRE(team && team->rank != 0, "only ranks other than 0 assist; rank 0 calls tumble_run");
    crew crew = {0};
    tumble_status status = crew_open(team, device, &crew);
    if (!status)
        status = take_orders(&crew);
    crew_close(&crew);
    return status;
}

tumble_status crew_call_off(const tumble_team *link, tumble_status why) {
    team team;
    tumble_status status = team_open(link, &team);
    if (!status)
        (void)team_settle(&team, why);
    team_close(&team);
    return status;
}

tumble_status tumble_dismiss(const tumble_team *team) {
    REQUIRE(team && team->rank == 0, "only rank 0 dismisses a team");
    return crew_call_off(team, FAIL(TUMBLE_INTERRUPTED, "rank 0 has no run to make"));
}
