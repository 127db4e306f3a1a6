// Adding up a sphere's contacts with the spheres on its list.
#pragma once

#include "grains/impact.h"
#include "grains/report.h"

PORTABLE springs load_springs(GLOBAL const real *words, law_kind kind, bool was_touching) {
    springs found = {real3_all(0), real3_all(0), 0, 0};
    if (PADS_HISTORY && kind.has_rolling) {
        if (!was_touching)
            return found;
        real4 low = ((GLOBAL const real4 *)words)[0], high = ((GLOBAL const real4 *)words)[1];
        springs padded = {real4_xyz(low), real3_of(low.w, high.x, high.y), high.z, kind.remembers_impacts ? high.w : 0};
        return padded;
    }
    if (was_touching && kind.model != MODEL_SPRING)
        found.slide = real3_of(words[0], words[1], words[2]);
    if (was_touching && kind.has_rolling) {
        found.roll = real3_of(words[3], words[4], words[5]);
        found.twist = words[6];
    }
    if (was_touching && kind.remembers_impacts)
        found.impact = words[7];
    return found;
}

PORTABLE void store_springs(GLOBAL real *words, law_kind kind, springs springs) {
    if (PADS_HISTORY && kind.has_rolling) {
        ((GLOBAL real4 *)words)[0] = real4_of(springs.slide, springs.roll.x);
        ((GLOBAL real4 *)words)[1] = real4_of(real3_of(springs.roll.y, springs.roll.z, springs.twist), springs.impact);
        return;
    }
    if (kind.model != MODEL_SPRING)
        words[0] = springs.slide.x, words[1] = springs.slide.y, words[2] = springs.slide.z;
    if (kind.has_rolling) {
        words[3] = springs.roll.x, words[4] = springs.roll.y, words[5] = springs.roll.z;
        words[6] = springs.twist;
    }
    if (kind.remembers_impacts)
        words[7] = springs.impact;
}

PORTABLE void add_push(load *total, contact_push push, real arm) {
    total->force = real3_add(total->force, push.force);
    total->torque = real3_add_scaled(total->torque, push.turning, arm);
}

// What a kernel is specialised for, beyond the law. A plain one has one level, one material and no shear.
typedef struct pass_kind {
    law_kind law;
    bool is_plain;
    bool observes;
} pass_kind;

enum { SIFTED_SLOTS = 32 };

// A bit for each of a list's first slots that neither touches nor did, in a plain world with no cohesion.
PORTABLE u32 find_idle_slots(const spheres *all, GLOBAL const u32 *list, u32 count, place own) {
    u32 idle = 0;
    UNROLL_BY_4
    for (u32 i = 0; i < MIN(count, (u32)SIFTED_SLOTS); i++) {
        u32 entry = list[i * BUNDLE];
        place other = all->places[all->now + (entry & ENTRY_SPHERE)];
        real reach = (own.radius + other.radius) * (real)1.0001F; // however the step rounds
        real square = real3_square_plus(separation(all->settings, no_sliding_image(), other, own), 0);
        idle |= (u32)(square > reach * reach && !(entry & ENTRY_TOUCHING)) << i;
    }
    return idle;
}

PORTABLE u32 idle_run_from(u32 idle, u32 slot) {
    u32 rest = slot < SIFTED_SLOTS ? idle >> slot : 0;
    return count_bits(rest & ~(rest + 1));
}

PORTABLE load sum_contacts(const spheres *all, const report *report, pass_kind kind, u32 sphere, sphere_state own) {
    GLOBAL const grain_settings *settings = all->settings;
    u32 listed = all->anchors[sphere].neighbours, count = listed & ~NEAR_WALL,
        words = history_stride(history_words_of(kind.law));
    load total = listed & NEAR_WALL ? stored_load(all, sphere) : no_load();
    sliding_image image = kind.is_plain ? no_sliding_image() : sliding_image_after(settings, all->pass);
    GLOBAL u32 *slot = all->lists + list_place(settings->list_width, sphere, 0);
    GLOBAL real *history = all->history + history_place(settings->list_width, words, sphere, 0);
    real margin = kind.law.has_cohesion ? REAL_OF(settings->margin) : 0, elapsed = REAL_OF(settings->elapsed);
    GLOBAL const pair_constants *constants = constants_of(all, sphere, own.spin.tag);
    pair_constants pair = constants[own.spin.tag & TAG_MATERIAL];

    // A warp pays for the law at every slot in which any of its spheres touches. Rolling's is costly enough that each
    // had better skip its idle slots, or else a skin for a few fast grains slows a whole bed at rest.
    bool sifts = kind.is_plain && kind.law.has_rolling && !kind.law.has_cohesion && !kind.observes;
    u32 idle = sifts ? find_idle_slots(all, slot, count, own.place) : 0;
    u32 following = count ? *slot : 0;
    for (u32 i = 0; i < count; i++, slot += BUNDLE) {
        if (sifts) {
            u32 run = idle_run_from(idle, i);
            i += run, slot += run * BUNDLE, history += run * words * BUNDLE;
            if (i >= count)
                break;
            following = *slot;
        }
        u32 entry = following, other = entry & ENTRY_SPHERE;
        following = i + 1 < count ? slot[BUNDLE] : 0; // a step ahead, as the rest waits on it
        bool was_touching = entry & ENTRY_TOUCHING;
        place other_place = all->places[all->now + other];
        real3 offset = separation(settings, image, other_place, own.place);
        real square = real3_square_plus(offset, 0),
             reach = own.place.radius + other_place.radius + (was_touching ? margin : 0);
        bool is_touching = square < reach * real_abs(reach);
        if (is_touching) {
            real4 other_velocity = all->velocities[all->now + other];
            tagged_spin other_spin = all->spins[all->now + other];
            springs springs = load_springs(history, kind.law, was_touching);
            if (!kind.is_plain)
                pair = constants[other_spin.tag & TAG_MATERIAL];
            touch touch;
            meet_spheres(kind.law, &touch, offset, square, own.place.radius, other_place.radius);
            touch.velocity = real3_sub(real4_xyz(own.velocity), real4_xyz(other_velocity));
            if (image.is_on)
                touch.velocity = real3_sub(touch.velocity, slide_between(settings, image, other_place, own.place));
            touch.own_spin = spin_of(own.spin), touch.other_spin = spin_of(other_spin);
            touch.inverse_mass = own.velocity.w + other_velocity.w;
            if (margin > 0)
                is_touching = holds_on(&pair, touch.overlap, touch.effective_radius, was_touching);
            if (is_touching) {
                if (kind.law.remembers_impacts)
                    damp_for_impact(&pair, &touch, &springs);
                contact_push push = push_of(kind.law, &pair, &touch, &springs, elapsed);
                add_push(&total, push, touch.own_arm);
                if (kind.law.has_rolling)
                    total.torque = real3_add(total.torque, push.couple);
                bool is_one_sided = !kind.is_plain && entry & ENTRY_ONE_SIDED;
                if (is_one_sided) {
                    load back = {real3_scale(push.force, -1),
                                 real3_sub(real3_scale(push.turning, touch.other_arm), push.couple)};
                    push_larger(all, other, other_place.radius, other_velocity.w, back);
                }
                if (!kind.observes)
                    store_springs(history, kind.law, springs);
                else if (is_one_sided || all->identities[sphere].key < all->identities[other].key)
                    report_contact(all, report, sphere, all->identities[other], all->exact[other].position, &touch,
                                   push.force, own.place.radius, real_smaller(own.place.radius, other_place.radius));
            }
        }
        if (!kind.observes && words && is_touching != was_touching)
            *slot = entry ^ ENTRY_TOUCHING;
        history += kind.observes && is_history_packed(settings) && !was_touching ? 0 : words * BUNDLE;
    }
    return total;
}
