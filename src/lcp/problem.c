// Taking a problem in, and saying what is wrong with a bad one.
#include "core/sized.h"
#include "lcp/check.kernels.h"
#include "lcp/solver.h"

static tumble_status check_counts(const tumble_lcp_problem *given) {
    REQUIRE(given->body_count <= TUMBLE_LCP_LIMIT, "%zu bodies are past the limit of %d", given->body_count,
            TUMBLE_LCP_LIMIT);
    REQUIRE(given->row_count <= TUMBLE_LCP_LIMIT && given->contact_count <= TUMBLE_LCP_LIMIT - given->row_count,
            "%zu rows and %zu contacts are past the limit of %d", given->row_count, given->contact_count,
            TUMBLE_LCP_LIMIT);
#define NEEDS(count, array) REQUIRE(!given->count || given->array, "the problem's `" #array "` is NULL")
    NEEDS(body_count, inverse_mass);
    NEEDS(body_count, inverse_inertia);
    NEEDS(row_count, bodies);
    NEEDS(row_count, jacobian);
    NEEDS(row_count, rhs);
    NEEDS(contact_count, contact_bodies);
    NEEDS(contact_count, contact_normal);
    NEEDS(contact_count, contact_arms);
    NEEDS(contact_count, contact_rhs);
#undef NEEDS
    return TUMBLE_OK;
}

static tumble_status send(device *device, buffer **room, buffer **given, const void *array, size_t count,
                          size_t element_bytes) {
    *given = NULL;
    if (!array || !count)
        return TUMBLE_OK;
    TRY(buffer_make_room(device, room, count, element_bytes, "a constraint problem"));
    *given = *room;
    return buffer_queue_write(*room, 0, count, array);
}

static tumble_status send_arrays(tumble_lcp *lcp, const tumble_lcp_problem *from) {
    device *device = lcp->device;
    size_t bodies = from->body_count, rows = from->row_count, contacts = from->contact_count;
    size_t real_bytes = ELEMENT_BYTES(device, lcp->inverse_masses);
    buffer *unused;
    TRY(send(device, &lcp->inverse_masses.buffer, &unused, from->inverse_mass, bodies, real_bytes));
    TRY(send(device, &lcp->inverse_inertias.buffer, &unused, from->inverse_inertia, 9 * bodies, real_bytes));
#define SEND(to, array, count)                                                        \
    TRY(send(device, &lcp->room.to.buffer, &lcp->given.to.buffer, from->array, count, \
             ELEMENT_BYTES(device, lcp->room.to)))
    SEND(row_bodies, bodies, 2 * rows);
    SEND(jacobian, jacobian, 12 * rows);
    SEND(rhs, rhs, rows);
    SEND(cfm, cfm, rows);
    SEND(lo, lo, rows);
    SEND(hi, hi, rows);
    SEND(friction_index, friction_index, rows);
    SEND(contact_bodies, contact_bodies, 2 * contacts);
    SEND(normals, contact_normal, 3 * contacts);
    SEND(tangents, contact_tangent, 3 * contacts);
    SEND(arms, contact_arms, 6 * contacts);
    SEND(contact_rhs, contact_rhs, 3 * contacts);
    SEND(contact_cfm, contact_cfm, 3 * contacts);
    SEND(frictions, contact_friction, 2 * contacts);
    SEND(grips, contact_grip, 2 * contacts);
#undef SEND
    return TUMBLE_OK;
}

static const char *const FAULT_TEXTS[FAULT_KINDS] = {
    [FAULT_MASS] = "its inverse mass is negative, infinite or NaN",
    [FAULT_INERTIA] = "its inverse inertia is not a finite, symmetric matrix with no negative eigenvalue",
    [FAULT_SAME_BODY] = "it joins a body to itself",
    [FAULT_JACOBIAN] = "its Jacobian is infinite or NaN",
    [FAULT_RHS] = "its right-hand side is infinite or NaN",
    [FAULT_CFM] = "its CFM is negative, infinite or NaN",
    [FAULT_BOUND] = "a bound is NaN, or infinite on the wrong side",
    [FAULT_BOUND_ORDER] = "lo is above hi",
    [FAULT_NORMAL] = "its normal is not a unit vector, or is NaN",
    [FAULT_TANGENT] = "its tangent is not a unit vector across the normal, or is NaN",
    [FAULT_ARM] = "an arm is infinite or NaN",
    [FAULT_FRICTION] = "a friction or grip is negative or NaN, or a friction is infinite",
};

static tumble_status refuse(const tumble_lcp_problem *given, const u32 verdict[VERDICT_WORDS]) {
    bool is_body = verdict[VERDICT_ON_BODIES] != 0;
    u32 word = ~verdict[is_body ? VERDICT_ON_BODIES : VERDICT_ON_ITEMS], found = word % FAULT_KINDS;
    size_t place = word / FAULT_KINDS;
    bool is_row = !is_body && place < given->row_count;
    if (!is_body && !is_row)
        place -= given->row_count;
    if (found == FAULT_BODY_INDEX) {
        const int32_t *pair = (is_row ? given->bodies : given->contact_bodies) + 2 * place;
        error_set("it joins bodies %d and %d, but there are %zu, and -1 is the world", pair[0], pair[1],
                  given->body_count);
    } else if (found == FAULT_FRICTION_INDEX) {
        error_set("its friction index, %d, is neither another of the %zu rows nor -1", given->friction_index[place],
                  given->row_count);
    } else {
        error_set("%s", FAULT_TEXTS[found]);
    }
    error_prefix("%s %zu", is_body ? "body" : is_row ? "row" : "contact", place);
    return TUMBLE_BAD_INPUT;
}

static tumble_status send_and_check(tumble_lcp *lcp, const tumble_lcp_problem *given, u32 verdict[VERDICT_WORDS]) {
    device *device = lcp->device;
    const held_problem *held = &lcp->given;
    TRY(MAKE_ROOM(device, lcp->mobilities, held->body_count + 1, "the bodies"));
    TRY(send_arrays(lcp, given));
    TRY(buffer_zero(lcp->verdict.buffer, 0, VERDICT_WORDS));
    TRY(launch_lcp_take_bodies(device, held->body_count + 1, lcp->inverse_masses, lcp->inverse_inertias,
                               held->body_count, lcp->mobilities, lcp->verdict));
    TRY(launch_lcp_check_items(device, lcp->item_count EACH(FROM_HELD, PROBLEM_PARAMETERS), lcp->verdict));
    return buffer_read(lcp->verdict.buffer, 0, VERDICT_WORDS, verdict);
}

tumble_status tumble_lcp_set_problem(tumble_lcp *lcp, const tumble_lcp_problem *problem) {
    REQUIRE(lcp, "the solver is NULL");
    lcp->has_problem = lcp->plan.is_made = false;
    tumble_lcp_problem given = tumble_default_lcp_problem();
    TRY(sized_read(&given, problem, "tumble_lcp_problem"));
    TRY(check_counts(&given));
    lcp->given.body_count = (u32)given.body_count;
    lcp->given.row_count = (u32)given.row_count;
    lcp->item_count = (u32)(given.row_count + given.contact_count);
    lcp->multiplier_count = first_multiplier(lcp->given.row_count, lcp->item_count);
    u32 verdict[VERDICT_WORDS];
    tumble_status status = send_and_check(lcp, &given, verdict);
    if (status) {
        (void)device_finish(lcp->device); // copies from the caller's arrays may still be queued
        return status;
    }
    if (verdict[VERDICT_ON_BODIES] || verdict[VERDICT_ON_ITEMS])
        return refuse(&given, verdict);
    TRY(lcp_find_pieces(lcp));
    lcp->has_problem = true;
    return TUMBLE_OK;
}
