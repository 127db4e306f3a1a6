// Listing the targets that all the ranks want, and adding up what each rank gave them.
#pragma once

#include "device/kernel.h"

// An item is a target. A rank's own keep their rows, so that they do not pull themselves.
KERNEL(part_list_guests, IN(u32, wanted), VALUE(u32, wanted_count), VALUE(u32, first_guest), OUT(u32, rows)) {
    rows[item] = item < wanted_count ? wanted[item] : first_guest + item;
}

// An item is one of the wanted rows. `returned` has all of them from each rank in turn.
KERNEL(part_add_returns, IN(vec3, returned), VALUE(u32, ranks), IN(u32, wanted), VALUE(u32, wanted_count),
       VALUE(u32, is_by_row), OUT(vec3, results)) {
    vec3 sum = vec3_of(0, 0, 0);
    for (u64 rank = 0; rank < ranks; rank++)
        sum = vec3_add(sum, returned[rank * wanted_count + item]);
    results[is_by_row ? wanted[item] : item] = sum;
}
