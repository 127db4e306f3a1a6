// Sharing the host's part of a step among threads. ODE's getters only read, so any thread may call them.
#include "step.h"

// Below this, waking a thread costs more than it saves.
enum { LEAST_SHARE = 1024 };

unsigned share_work(step *step, size_t count, range_work *work) {
    size_t parts = count / LEAST_SHARE < (size_t)step->threads ? count / LEAST_SHARE : (size_t)step->threads;
    if (parts < 2)
        return work(step, 0, count);
    unsigned flags = 0;
    // The team keeps its size, since OpenMP ends the threads that a smaller one leaves out.
#pragma omp parallel for num_threads(step->threads) reduction(| : flags)
    for (size_t part = 0; part < parts; part++)
        flags |= work(step, count * part / parts, count * (part + 1) / parts);
    return flags;
}
