// Removing overlaps, by descent with momentum on the sum of their squares. Spheres push as if slightly larger than
// they are, so true overlaps end long before the descent does. Each grain gathers its own pushes, and totals are whole
// numbers, so threads make no difference.
#include "core/memory.h"
#include "scene/fill/neighbours.h"
#include "scene/fill/pile.h"

// In radii.
static const double padding = 0.005, skin = 0.3, longest_step = 0.5, least_gap = 1e-6;

// The share of its last step that a grain keeps: less when it is going uphill, or collisions would heat the pile;
// and little when it touches nothing, or it would outrun its list of neighbours.
static const double momentum = 0.92, braking = 0.78, coasting = 0.1, gain = 1.3;

// Progress has stalled when this many steps take less than a fifth off the energy.
enum { STALL_STEPS = 30 };

typedef struct ball_history {
    double clearance; // the region's bounds are at least this far from the centre; negative when unknown
    vec3 listed_at;   // the centre when the neighbours were listed
} ball_history;

typedef struct relaxation {
    pile *heap;
    size_t count;
    ball *balls;
    ball_history *histories;
    neighbours lists;
} relaxation;

typedef struct pressure {
    vec3 push;
    u32 contacts;
    double deepest; // true overlap, or the least gap as a negative one
} pressure;

static inline pressure press_by_region(const region *space, ball own, ball_history *history) {
    double padded = own.radius * (1 + padding);
    if (history->clearance >= padded)
        return (pressure){.deepest = -padding * own.radius};
    touch found = touch_start(padded, 3 * own.radius);
    touch_vessel(&found, space, own.centre, history->clearance > 0);
    touch_walls(&found, space, own.centre, history->clearance > 0);
    touch_balls(&found, &space->obstacles, own.centre);
    history->clearance = found.clearance;
    return (pressure){found.push, found.count, own.radius - found.clearance};
}

// Moves `entries` past this sphere's list.
static inline pressure press(const relaxation *state, size_t index, const u32 **entries) {
    const region *space = &state->heap->space;
    ball own = state->balls[index];
    pressure sum = press_by_region(space, own, &state->histories[index]);
    const u32 *others = *entries + 1, *end = others + **entries;
    for (; others < end; others++) {
        ball other = state->balls[*others];
        vec3 offset = periods_offset(&space->space, own.centre, other.centre);
        double touching = own.radius + other.radius, padded = touching + 2 * padding * MIN(own.radius, other.radius);
        double squared = vec3_dot(offset, offset);
        if (squared >= padded * padded)
            continue;
        double distance = sqrt(squared);
        vec3 normal = distance > 0 ? vec3_scale(offset, 1 / distance) : vec3_of(index < *others ? -1 : 1, 0, 0);
        sum.push = vec3_add_scaled(sum.push, normal, padded - distance);
        sum.deepest = MAX(sum.deepest, touching - distance);
        sum.contacts++;
    }
    *entries = end;
    return sum;
}

static inline vec3 next_step(vec3 last, vec3 pull, double stiffness, double longest) {
    double kept = vec3_dot(last, pull) > 0 ? momentum : stiffness > 1 ? braking : coasting;
    vec3 step = vec3_add_scaled(vec3_scale(last, kept), pull, gain / stiffness);
    return vec3_dot(step, step) > longest * longest ? vec3_scale(step, longest / vec3_length(step)) : step;
}

static inline void plan_step(const relaxation *state, size_t index, const u32 **entries) {
    const grain_form *form = &state->heap->form;
    grain *moved = &state->heap->grains[index];
    vec3 push = {0}, twist = {0};
    double contacts = 0, overlap = -1;
    for (size_t i = 0; i < form->ball_count; i++) {
        pressure found = press(state, index * form->ball_count + i, entries);
        push = vec3_add(push, found.push);
        contacts += found.contacts;
        overlap = MAX(overlap, found.deepest / (moved->radius * form->balls[i].radius) + least_gap);
        if (form->is_clump && found.contacts)
            twist = vec3_add(twist, vec3_cross(quaternion_turn(moved->orientation, form->balls[i].centre), found.push));
    }
    // A third of the contacts resist along any one line, on average. A clump's can all be parallel.
    double stiffness = 1 + contacts / (form->is_clump ? 1 : 3);
    moved->overlap = (float)overlap;
    moved->step = next_step(moved->step, push, stiffness, longest_step * moved->radius);
    if (form->is_clump)
        moved->turn = next_step(moved->turn, twist, stiffness * moved->radius * form->gyration_squared,
                                longest_step / form->reach);
}

typedef struct tally {
    u64 overlapping, energy;
} tally;

static tally plan_steps(const relaxation *state) {
    u64 overlapping = 0, energy = 0;
#pragma omp parallel for schedule(dynamic, 4) reduction(+ : overlapping, energy) if (state->lists.block_count > 8)
    for (size_t block = 0; block < state->lists.block_count; block++) {
        const u32 *entries = state->lists.blocks[block].entries;
        for (size_t i = block * BLOCK_GRAINS; i < MIN((block + 1) * BLOCK_GRAINS, state->count); i++) {
            plan_step(state, i, &entries);
            double overlap = state->heap->grains[i].overlap, pressed = MIN(MAX(overlap + padding, 0), 1);
            overlapping += overlap > 0;
            energy += (u64)(pressed * pressed * 0x1p30);
        }
    }
    return (tally){overlapping, energy};
}

// Returns how many spheres have strayed too far for their lists to be trusted.
static u64 take_steps(const relaxation *state) {
    const pile *heap = state->heap;
    size_t each = heap->form.ball_count;
    u64 strays = 0;
#pragma omp parallel for reduction(+ : strays) if (state->lists.block_count > 8)
    for (size_t i = 0; i < state->count; i++) {
        grain *moved = &heap->grains[i];
        moved->position = periods_wrap(&heap->space.space, vec3_add(moved->position, moved->step));
        if (heap->form.is_clump)
            moved->orientation =
                quaternion_normalised(quaternion_product(quaternion_from_rotation(moved->turn), moved->orientation));
        for (size_t k = 0; k < each; k++) {
            ball now = pile_ball(heap, moved, k), *kept = &state->balls[i * each + k];
            ball_history *history = &state->histories[i * each + k];
            vec3 drift = periods_offset(&heap->space.space, now.centre, history->listed_at);
            history->clearance -= vec3_length(vec3_sub(now.centre, kept->centre));
            strays += vec3_dot(drift, drift) > skin * skin * now.radius * now.radius;
            *kept = now;
        }
    }
    return strays;
}

static tumble_status list_afresh(relaxation *state, bool forgets_clearances) {
    size_t each = state->heap->form.ball_count;
    for (size_t i = 0; i < state->count * each; i++) {
        state->histories[i].listed_at = state->balls[i].centre;
        if (forgets_clearances)
            state->histories[i].clearance = -1;
    }
    return neighbours_build(&state->lists, state->balls, state->count, each, 1 + skin, &state->heap->space.space);
}

// Lists may be stale on the way, but only fresh ones can declare the pile clear.
static tumble_status descend(relaxation *state, int most_steps, bool *is_clear) {
    TRY(list_afresh(state, true));
    u64 earlier_energy = UINT64_MAX, neglect = 0;
    for (int step = 0;; step++) {
        tally found = plan_steps(state);
        if (found.overlapping == 0 && step > 0) {
            TRY(list_afresh(state, true));
            found = plan_steps(state);
        }
        bool is_review = step % STALL_STEPS == 0;
        *is_clear = found.overlapping == 0;
        if (*is_clear || step == most_steps || (is_review && found.energy / 4 > earlier_energy / 5))
            return TUMBLE_OK;
        earlier_energy = is_review ? found.energy : earlier_energy;
        neglect += take_steps(state);
        if (neglect > state->count * state->heap->form.ball_count / 2) {
            TRY(list_afresh(state, false));
            neglect = 0;
        }
    }
}

tumble_status pile_relax(pile *heap, size_t count, int most_steps, bool *is_clear) {
    size_t each = heap->form.ball_count;
    relaxation state = {.heap = heap, .count = count};
    tumble_status status = ALLOCATE(state.balls, count * each, "a fill's spheres");
    if (!status)
        status = ALLOCATE(state.histories, count * each, "a fill's spheres");
    if (!status) {
        for (size_t i = 0; i < count * each; i++)
            state.balls[i] = pile_ball(heap, &heap->grains[i / each], i % each);
        status = descend(&state, most_steps, is_clear);
    }
    free(state.balls);
    free(state.histories);
    neighbours_free(&state.lists);
    return status;
}
