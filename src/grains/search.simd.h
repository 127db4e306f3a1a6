// The search for AVX2 and AVX-512, which tries a row of cells at once and so seldom takes a wrong branch.
#pragma once

#include "grains/place_lanes.h"
#include "grains/search.h"

PORTABLE void search_filed(const spheres *all, search *search, u32 first, u32 end) {
    if (search->image.is_on) {
        search_one_by_one(all, search, first, end);
        return;
    }
    static const u32 all_alike[LANES];
    lanes3 own = lanes4_gather(&search->place, all_alike).xyz;
    for (u32 at = first; at < end; at += LANES) {
        lanes4 others = lanes4_load(&all->places[all->next + at]);
        lanes reach = others.w + search->reach;
        u32 near = lanes_below(lanes3_square_plus(separation_in_lanes(all->settings, others.xyz, own), lanes_all(0)),
                               reach * reach);
        for (near &= (1U << MIN(end - at, (u32)LANES)) - 1; near; near &= near - 1)
            add_candidate(all, search, at + (u32)__builtin_ctz(near));
    }
}

TWIN(grains_list_neighbours_simd, SEARCH_PARAMETERS) {
    list_neighbours(item, halt EACH(PASS, SEARCH_PARAMETERS));
    // The step reads past a list's end, and should find something near at hand.
    for (u32 slot = anchors[item].neighbours & ~NEAR_WALL; slot < settings->list_width; slot++)
        lists[list_place(settings->list_width, item, slot)] = item;
}
