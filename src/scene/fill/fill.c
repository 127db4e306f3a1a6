// A fill from start to end: checking it, deciding how many grains it has, and handing them over.
#include "scene/fill/fill.h"

#include "core/memory.h"
#include "core/sized.h"
#include "scene/fill/pile.h"

// Solid fractions: what each packing aims at, and the most that is worth trying when a count demands it.
static const double random_fraction = 0.3, dense_fraction = 0.57, tightest_fraction = 0.6;

enum { MOST_SPHERES = INT32_MAX };

const char *tumble_packing_name(tumble_packing packing) {
    static const char *const names[] = {"lattice", "random", "dense"};
    return (size_t)packing < COUNT_OF(names) ? names[packing] : NULL;
}

static tumble_status set_form(const tumble_fill_def *def, grain_form *form, double *own_radius) {
    *own_radius = 0;
    *form = (grain_form){.balls = {{.radius = 1}}, .ball_count = 1, .reach = 1};
    if (!def->clump_spheres && def->clump_sphere_count == 0)
        return TUMBLE_OK;
    REQUIRE(def->clump_spheres, "a fill's clump_spheres are NULL");
    tumble_clump_info info = tumble_default_clump_info();
    TRY(tumble_measure_clump(def->clump_spheres, def->clump_sphere_count, &info));
    *own_radius = info.radius;
    form->is_clump = true;
    form->ball_count = def->clump_sphere_count;
    form->reach = info.bounding_radius / info.radius;
    form->gyration_squared = 0.1; // which keeps a nearly round clump from whirling
    for (size_t i = 0; i < form->ball_count; i++) {
        const double *sphere = def->clump_spheres + 4 * i;
        vec3 centre = vec3_scale(vec3_sub(vec3_load(sphere), vec3_load(info.centre)), 1 / info.radius);
        form->balls[i] = (ball){centre, sphere[3] / info.radius};
        form->gyration_squared += vec3_dot(centre, centre) / (double)form->ball_count;
    }
    return TUMBLE_OK;
}

static tumble_status check_width(const pile *heap) {
    double widest = 0;
    for (size_t i = 0; i < heap->form.ball_count; i++)
        widest = fmax(widest, 2 * heap->form.balls[i].radius * heap->spread.largest);
    vec3 sides = vec3_sub(heap->space.whole.high, heap->space.whole.low);
    double narrowest = fmin(sides.x, fmin(sides.y, sides.z));
    REQUIRE(widest <= narrowest * (1 + 1e-9),
            "the fill cannot fit: its largest grain is %g wide, and its shape only %g", widest, narrowest);
    double farthest = vec3_reach(heap->space.vessel.shape.position) + vec3_reach(sides);
    REQUIRE(farthest < 1e12 * heap->spread.bands[0].low,
            "the fill's grains are too small to place in a shape that reaches %g from the origin", farthest);
    return TUMBLE_OK;
}

static tumble_status read_def(const tumble_fill_def *given, tumble_fill_def *def, pile *heap) {
    *def = tumble_default_fill(TUMBLE_PACKING_LATTICE);
    TRY(sized_read(def, given, "tumble_fill_def"));
    REQUIRE(tumble_packing_name(def->packing), "%d is not a packing", (int)def->packing);
    REQUIRE(def->volume >= 0 && isfinite(def->volume), "a fill's volume must be finite and not negative, not %g",
            def->volume);
    REQUIRE(def->count == 0 || def->volume == 0, "a fill takes a count or a volume, not both");
    double own_radius;
    TRY(set_form(def, &heap->form, &own_radius));
    TRY(sizes_from_def(def, own_radius, &heap->spread));
    return region_create(def, heap->spread.largest * heap->form.reach, &heap->space);
}

static tumble_status prepare(const tumble_fill_def *given, tumble_fill_def *def, pile *heap) {
    TRY(read_def(given, def, heap));
    TRY(check_width(heap));
    heap->typical_radius = cbrt(heap->spread.mean_volume / sphere_volume(1));
    heap->room = survey_region(&heap->space, heap->typical_radius);
    heap->stream = random_start(def->seed, ~def->first_id);
    heap->is_even = def->packing == TUMBLE_PACKING_DENSE;
    heap->next_point = random_bits(&heap->stream) >> 36;
    return TUMBLE_OK;
}

static bool must_all_fit(const tumble_fill_def *def) {
    return (def->count > 0 || def->volume > 0) && !def->as_many_as_fit;
}

// The solid volume that fills the region. A lattice's sites decide for themselves, so for it this is only a guess.
static double full_volume(const tumble_fill_def *def, const pile *heap) {
    if (def->packing == TUMBLE_PACKING_LATTICE)
        return heap->room.volume * heap->spread.mean_volume / pow(2 * heap->spread.largest * heap->form.reach, 3);
    return heap->room.volume *
           (def->packing == TUMBLE_PACKING_RANDOM && !must_all_fit(def) ? random_fraction : dense_fraction);
}

static tumble_status cannot_fit(double wanted, double fitting, const pile *heap) {
    return FAIL(
        TUMBLE_BAD_INPUT,
        "the fill cannot fit: it has %.0f grains, and there is room for about %.0f, with a solid volume of %.3g",
        wanted, fitting, fitting * heap->spread.mean_volume);
}

static double volume_of_first(const pile *heap, u64 count, double *largest) {
    double volume = *largest = 0;
    for (u64 i = 0; i < count; i++) {
        double radius = sizes_radius(&heap->spread, i);
        volume += sphere_volume(radius);
        *largest = fmax(*largest, radius);
    }
    return volume;
}

// Refuses at once what has no hope of fitting.
static tumble_status estimate(const tumble_fill_def *def, const pile *heap, double *count) {
    double fitting = full_volume(def, heap) / heap->spread.mean_volume, largest;
    double wanted = def->volume > 0 ? def->volume / heap->spread.mean_volume
                    : def->count    ? (double)def->count
                                    : fitting;
    // A few grains of mixed sizes, or a lattice among obstacles, can be far from the mean.
    if (must_all_fit(def) && wanted > 2 * fitting + 10000)
        return cannot_fit(wanted, fitting, heap);
    *count = must_all_fit(def) ? wanted : fmin(wanted, fitting);
    REQUIRE(*count * (double)heap->form.ball_count < MOST_SPHERES,
            "the fill would have %.3g grains, which is too many; are its radius and shape in the same units?", *count);
    if (!must_all_fit(def) || def->packing == TUMBLE_PACKING_LATTICE || (def->count == 1 && heap->room.volume > 0))
        return TUMBLE_OK;
    if (def->volume + volume_of_first(heap, def->count, &largest) > tightest_fraction * heap->room.volume)
        return cannot_fit(wanted, (double)sizes_count_for(&heap->spread, full_volume(def, heap), MOST_SPHERES), heap);
    return TUMBLE_OK;
}

static tumble_status pack(const tumble_fill_def *def, pile *heap, u64 wanted) {
    if (def->packing == TUMBLE_PACKING_DENSE && (def->count > 0 || def->volume > 0) && wanted > 0) {
        double largest, room = volume_of_first(heap, wanted, &largest) / dense_fraction;
        heap->is_bed = true;
        TRY(survey_lower_lid(&heap->space, heap->typical_radius, room, 2.1 * largest, &heap->room));
    }
    return pile_pack(heap, wanted, must_all_fit(def));
}

static tumble_status place(const tumble_fill_def *def, pile *heap) {
    double expected;
    TRY(estimate(def, heap, &expected));
    if (expected / team_ranks(heap->team) * (double)(sizeof(grain) + 200 * heap->form.ball_count) >
        (double)memory_limit())
        return FAIL(TUMBLE_NO_MEMORY, "out of memory: the fill would have about %.0f grains", expected);
    u64 most = MOST_SPHERES / heap->form.ball_count, wanted = def->count ? MIN(def->count, most) : most;
    bool is_lattice = def->packing == TUMBLE_PACKING_LATTICE;
    double volume = def->volume > 0 ? def->volume : INFINITY;
    if (!must_all_fit(def) && !is_lattice)
        volume = fmin(volume, full_volume(def, heap));
    if (isfinite(volume))
        wanted = sizes_count_for(&heap->spread, volume, wanted);
    REQUIRE(wanted > 0 || !must_all_fit(def), "the fill's volume, %g, is less than half of one grain's", def->volume);
    TRY(is_lattice ? pile_stack(heap, wanted) : pack(def, heap, wanted));
    headcount placed;
    TRY(team_count(heap->team, heap->count, &placed));
    if (must_all_fit(def) && placed.total < wanted)
        return cannot_fit((double)wanted, (double)placed.total, heap);
    REQUIRE(placed.total > 0 || def->as_many_as_fit, "the fill cannot fit: there is no room for even one grain");
    return TUMBLE_OK;
}

// In the order of their places, closing any gaps.
static tumble_status hand_over(const pile *heap, tumble_filling *made) {
    TRY(ALLOCATE(made->positions, 3 * heap->count, "a fill's positions"));
    TRY(ALLOCATE(made->radii, heap->count, "a fill's radii"));
    if (heap->form.is_clump)
        TRY(ALLOCATE(made->orientations, 4 * heap->count, "a fill's orientations"));
    size_t places = 0;
    for (size_t i = 0; i < heap->count; i++)
        places = MAX(places, (size_t)heap->grains[i].place + 1);
    u32 *by_place; // indices plus one
    TRY(ALLOCATE(by_place, places, "a fill's grains"));
    for (size_t i = 0; i < heap->count; i++)
        by_place[heap->grains[i].place] = (u32)i + 1;
    for (size_t i = 0; i < places; i++) {
        if (by_place[i] == 0)
            continue;
        const grain *next = &heap->grains[by_place[i] - 1];
        vec3_store(made->positions + 3 * made->count, periods_wrap(&heap->space.domain, next->position));
        if (made->orientations)
            quaternion_store(made->orientations + 4 * made->count, next->orientation);
        made->radii[made->count++] = next->radius;
        made->volume += sphere_volume(next->radius);
    }
    free(by_place);
    // Packing may have raised the lid.
    double room = (heap->is_bed ? survey_region(&heap->space, heap->typical_radius) : heap->room).volume;
    made->solid_fraction = room > 0 ? made->volume / room : 0;
    return TUMBLE_OK;
}

tumble_status tumble_fill(const tumble_fill_def *def, tumble_filling *filling) {
    return fill_make(def, NULL, filling);
}

tumble_status fill_make(const tumble_fill_def *def, team *team, tumble_filling *filling) {
    tumble_filling made = tumble_default_filling();
    TRY(sized_write(filling, &made, "tumble_filling"));
    tumble_fill_def ours;
    pile heap = {.team = team};
    tumble_status status = prepare(def, &ours, &heap);
    if (!status)
        status = place(&ours, &heap);
    if (!status)
        status = hand_over(&heap, &made);
    if (status)
        tumble_filling_free(&made);
    free(heap.grains);
    region_free(&heap.space);
    TRY(sized_write(filling, &made, "tumble_filling"));
    return status;
}

tumble_status fill_keep_near(const tumble_fill_def *def, obstacle *obstacles, size_t *count) {
    tumble_fill_def ours;
    pile heap = {0};
    size_t kept = 0;
    tumble_status status = read_def(def, &ours, &heap);
    bounds outer = region_outer_bounds(&heap.space);
    for (const obstacle *own = obstacles; own < obstacles + *count && !status; own++)
        if (region_is_near(outer, heap.spread.largest * heap.form.reach,
                           (ball){periods_wrap(&heap.space.space, own->ball.centre), own->ball.radius}))
            obstacles[kept++] = *own;
    *count = kept;
    region_free(&heap.space);
    return status;
}

void tumble_filling_free(tumble_filling *filling) {
    if (!filling)
        return;
    free(filling->positions);
    free(filling->radii);
    free(filling->orientations);
    tumble_filling empty = tumble_default_filling();
    (void)sized_write(filling, &empty, "tumble_filling");
}

tumble_status tumble_estimate_fill(const tumble_fill_def *def, uint64_t *count) {
    REQUIRE(count, "the place for the count is NULL");
    tumble_fill_def ours;
    pile heap = {0};
    double expected = 0;
    tumble_status status = prepare(def, &ours, &heap);
    if (!status)
        status = estimate(&ours, &heap, &expected);
    region_free(&heap.space);
    *count = status ? 0 : (uint64_t)round(expected);
    return status;
}
