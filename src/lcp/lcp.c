// Making solvers, and their host memory.
#include "core/memory.h"
#include "core/sized.h"
#include "lcp/solver.h"

tumble_status tumble_lcp_create(const tumble_lcp_def *def, tumble_lcp **lcp) {
    REQUIRE(lcp, "there is nowhere to put the solver");
    *lcp = NULL;
    tumble_lcp_def ours = tumble_default_lcp();
    TRY(sized_read(&ours, def, "tumble_lcp_def"));
    REQUIRE((unsigned)ours.reals <= TUMBLE_LCP_DOUBLE, "%d is neither float nor double", ours.reals);
    tumble_lcp *made;
    TRY(ALLOCATE(made, 1, "a solver"));
    tumble_precision precision = ours.reals == TUMBLE_LCP_DOUBLE ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
    tumble_status status = device_open(&ours.device, precision, &made->device);
    if (!status)
        status = RESERVE(made->device, made->verdict, VERDICT_ROOM, "a solver");
    if (status)
        tumble_lcp_destroy(made);
    else
        *lcp = made;
    return status;
}

void tumble_lcp_destroy(tumble_lcp *lcp) {
    if (!lcp)
        return;
    for (int i = 0; i < 2 && lcp->device; i++)
        replay_release(lcp->device, &lcp->replays[i]);
    device_close(lcp->device);
    free(lcp);
}

tumble_status tumble_lcp_device(const tumble_lcp *lcp, tumble_device_info *info) {
    REQUIRE(lcp, "the solver is NULL");
    return sized_write(info, &lcp->device->info, "tumble_device_info");
}

tumble_status tumble_lcp_allocate(tumble_lcp *lcp, size_t bytes, tumble_lcp_memory kind, void **array) {
    REQUIRE(lcp && array, "the solver, or the place for the array, is NULL");
    *array = NULL;
    REQUIRE((unsigned)kind <= TUMBLE_LCP_WRITE_COMBINED, "%d is not a kind of host memory", kind);
    return host_array_allocate(lcp->device, bytes, kind == TUMBLE_LCP_PINNED ? MEMORY_PINNED : MEMORY_WRITE_COMBINED,
                               array);
}

tumble_status tumble_lcp_free(tumble_lcp *lcp, void *array) {
    REQUIRE(lcp, "the solver is NULL");
    REQUIRE(!array || host_array_free(lcp->device, array), "the array is not one of this solver's");
    return TUMBLE_OK;
}
