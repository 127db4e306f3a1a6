// Taking the census of all the ranks, and choosing how their sources are to meet.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

static const char *const WHAT = "the other ranks' masses";

static const gravity_survey NO_BODIES = {.least_softening = INFINITY};

static void add_to_survey(gravity_survey *all, gravity_survey more) {
    all->count += more.count, all->sources += more.sources, all->common_softenings += more.common_softenings;
    all->largest_mass = MAX(all->largest_mass, more.largest_mass);
    all->least_softening = MIN(all->least_softening, more.least_softening);
    all->most_softening = MAX(all->most_softening, more.most_softening);
}

static tumble_status survey_ranks(team *team, gravity_census *census, gravity_survey *whole) {
    gravity_survey own = NO_BODIES, *each;
    for (u32 row = 0; row < census->count; row++) {
        double mass = census->masses[row], softening = census->softenings[row];
        bool is_common = softening < 0;
        add_to_survey(&own,
                      (gravity_survey){1, mass > 0, mass, is_common ? INFINITY : softening, softening, is_common});
    }
    TRY(ALLOCATE(each, team->ranks, WHAT));
    tumble_status status = team_gather(team, TOPIC_SOURCES, &own, sizeof own, each);
    *whole = NO_BODIES, census->whole = whole;
    for (u32 rank = 0; rank < team->ranks; rank++) {
        census->bodies_before = rank == team->rank ? whole->count : census->bodies_before;
        add_to_survey(whole, each[rank]);
    }
    free(each);
    return status;
}

static tumble_status gather_column(tumble_world *world, double_buffer own, double_buffer *all, double *copy) {
    const traffic *traffic = &world->part->sources.traffic;
    TRY(MAKE_ROOM(world->device, *all, traffic->received, WHAT));
    TRY(team_trade(world->part->team, TOPIC_SOURCES, traffic, sizeof(double), own.buffer, all->buffer, 0));
    return buffer_read(all->buffer, 0, traffic->received, copy);
}

// `columns` has room for two doubles of each body, and `worlds` is zero.
static tumble_status prepare_for_all(tumble_world *world, gravity_census census, double *columns, const u32 *worlds) {
    all_sources *own = &world->part->sources;
    TRY(traffic_plan_for_all(world->part->team, census.count, &own->traffic));
    census.count = (u32)own->traffic.received, census.whole = NULL;
    census.masses = columns, census.softenings = columns + census.count, census.worlds = worlds;
    TRY(gather_column(world, world->particles.mass, &own->rows.masses, columns));
    TRY(gather_column(world, world->particles.softening, &own->rows.softenings, columns + census.count));
    TRY(RESERVE(world->device, own->rows.worlds, census.count, WHAT));
    TRY(MAKE_ROOM(world->device, own->rows.positions, census.count, WHAT));
    return mutual_prepare(&world->mutual, world->device, &census);
}

tumble_status part_prepare_gravity(tumble_world *world, gravity_census census) {
    team *team = world->part->team;
    mutual_gravity *mutual = &world->mutual;
    gravity_survey whole;
    TRY(survey_ranks(team, &census, &whole));
    world->has_own_softenings = whole.least_softening < (whole.common_softenings ? INFINITY : whole.most_softening);
    if (mutual_takes_shares(world->device, &census)) {
        TRY(mutual_prepare(mutual, world->device, &census));
        return essential_prepare(&world->part->sources.essential, mutual->multipole, &mutual->roster, team->rank,
                                 team->ranks);
    }
    REQUIRE(whole.count <= TUMBLE_MAX_PARTICLES, "%llu bodies are more than the limit of %u for direct summation",
            (unsigned long long)whole.count, TUMBLE_MAX_PARTICLES);
    double *columns = NULL;
    u32 *worlds = NULL;
    tumble_status status;
    if (!(status = ALLOCATE(columns, 2 * whole.count, WHAT)) && !(status = ALLOCATE(worlds, whole.count, WHAT)))
        status = prepare_for_all(world, census, columns, worlds);
    free(columns), free(worlds);
    return status;
}

static tumble_status queue_direct_sums(tumble_world *world, gravity_bodies bodies, gravity_results results) {
    const all_sources *own = &world->part->sources;
    TRY(team_trade(world->part->team, TOPIC_SOURCES, &own->traffic, sizeof(vec3), bodies.positions.buffer,
                   own->rows.positions.buffer, 0));
    bodies.positions = own->rows.positions, bodies.masses = own->rows.masses;
    bodies.softenings = own->rows.softenings, bodies.worlds = own->rows.worlds;
    return mutual_queue(&world->mutual, &bodies, results);
}

// By the costs of a rank with an equal share. Either all ranks list the rows that they want, or none does.
static tumble_status choose_listing(tumble_world *world, const gravity_bodies *bodies, bool *lists) {
    team *team = world->part->team;
    double wanted = bodies->wanted_count;
    gravity_size size = world->mutual.size;
    *lists = false;
    if (!bodies->wanted.buffer)
        return TUMBLE_OK;
    TRY(team_reduce(team, &wanted, 1, 1));
    size.bodies /= team->ranks;
    *lists = costs_favour_listing(&world->device->info, size, wanted / team->ranks);
    return TUMBLE_OK;
}

tumble_status part_queue_gravity(tumble_world *world, gravity_bodies bodies, gravity_results results) {
    bool has_halted, lists;
    if (!world->mutual.uses_multipoles)
        return queue_direct_sums(world, bodies, results);
    TRY(part_agree_on_frame(world, &bodies, &has_halted));
    if (has_halted)
        return TUMBLE_OK;
    TRY(choose_listing(world, &bodies, &lists));
    return lists ? part_queue_listed(world, &bodies, results) : part_queue_multipoles(world, &bodies, results);
}

void part_release_sources(all_sources *sources) {
    traffic_release(&sources->traffic), traffic_release(&sources->guests.coming);
    free(sources->guests.returns);
    essential_destroy(sources->essential);
}
