// Small kernels that exercise the device layer.
#pragma once

#include "device/kernel.h"

KERNEL(sample_values, OUT(double, results), OUT(real, thirds), VALUE(i32, a), VALUE(double, b), VALUE(u32, c),
       VALUE(u64, d)) {
    results[item] = item + a + b + c + (double)d;
    thirds[item] = (real)item / 3;
}

KERNEL(sample_add, OUT(u32, counters), VALUE(u32, place), VALUE(u32, amount)) {
    counters[place + item] += amount;
}

KERNEL(sample_flag_multiples, IN(u32, counters), OUT(u32, flag), VALUE(u32, divisor)) {
    flag[0] = counters[0] % divisor == 0;
}

// Lists the items below counters[0]. The list's length stays on the device; the launch is sized by the most there can
// be.
KERNEL(sample_list, IN(u32, counters), OUT(u32, length), OUT(u32, list), VALUE(u32, capacity)) {
    if (item >= counters[0])
        return;
    u32 place = atomic_add_u32(length, 1);
    if (place < capacity)
        list[place] = item;
    else
        halt_raise(halt, HALT_OVERFLOW, place + 1);
}

KERNEL(sample_total, IN(u32, length), IN(u32, list), OUT(u32, counters)) {
    if (item < length[0])
        atomic_add_u32(&counters[1], list[item]);
}
