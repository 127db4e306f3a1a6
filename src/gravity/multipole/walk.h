// Finding a target's meetings.
//
// Each branch keeps a list of the sources that it leaves to its children. If a level's lists do not all fit, none of
// them counts: the cells below start from a higher list, or the root, and judge their ancestors' meetings again. That
// takes longer, but needs no more memory and no help from the host.
#pragma once

#include "gravity/multipole/meeting.h"

// The lists' buffer starts with the words that each level asked for, whether it fell short, and where each branch's
// list is. A list's first word is its length.
enum { LISTS_ASKED = 0, LISTS_SHORT = 16, LIST_PLACES = 32 };

PORTABLE u32 list_place(GLOBAL const tree *own, u32 branch) {
    return LIST_PLACES + branch - own->first[1];
}

// Gives where the entries go, or 0 if the level falls short.
PORTABLE u32 reserve_list(GLOBAL const tree *own, GLOBAL u32 *lists, u32 branch, u32 level, u32 length) {
    u64 start = list_place(own, first_body_of(own));
    for (u32 above = level + 1; above < own->level_count; above++)
        start += lists[LISTS_SHORT + above] ? 0 : lists[LISTS_ASKED + above];
    start += atomic_add_u32(lists + LISTS_ASKED + level, length + 1);
    if (start + length >= own->list_room) {
        atomic_raise_u32(lists + LISTS_SHORT + level, 1);
        return 0;
    }
    lists[list_place(own, branch)] = (u32)start, lists[start] = length;
    return (u32)start + 1;
}

// The sources with which a walk starts, and the level of the ancestor, or the target itself, that meets them first.
typedef struct opening {
    u32 start, length; // with no start, they are the root's images
    i32 level;
} opening;

PORTABLE opening opening_for(const tree_view *view, GLOBAL const u32 *lists, const walker *own, i32 level) {
    GLOBAL const tree *whole = tree_of(view);
    for (u32 above = own->parent; level + 1 < (i32)whole->level_count; above = view->parents[above], level++) {
        if (level != BODY_LEVEL && !lists[LISTS_SHORT + level + 1]) {
            u32 start = lists[list_place(whole, above)];
            opening found = {start + 1, lists[start], level};
            return found;
        }
    }
    opening root = {0, whole->image_count + 1, level};
    return root;
}

PORTABLE u32 opening_entry(const tree_view *view, GLOBAL const u32 *lists, opening opening, u32 place) {
    return opening.start ? lists[opening.start + place]
                         : root_of(tree_of(view)) + (place << tree_of(view)->image_shift);
}

typedef struct meeting {
    u32 entry;
    cell source;
    real3 offset;
    verdict verdict;
    i32 level; // of the ancestor, or the target itself, that gave the verdict
} meeting;

// Takes a source down the target's ancestors, from the one at `level`, until one of them deals with it or opens it.
PORTABLE meeting meet(const tree_view *view, rules rules, const walker *own, i32 own_level, u32 entry, i32 level) {
    meeting found = {entry, cell_at(view, rules, number_in(rules, entry)), real3_all(0), VERDICT_NONE, level};
    for (;; found.level--) {
        walker side = *own;
        if (found.level != own_level) {
            u32 ancestor = own->parent;
            for (i32 reached = own_level + 1; reached < found.level; reached++)
                ancestor = view->parents[ancestor];
            side.cell = view->cells[ancestor], side.number = ancestor, side.parent = view->parents[ancestor];
        }
        found.offset = offset_to_source(view, side.cell, found.source, image_in(rules, entry));
        found.verdict = judge(rules, &side, entry, found.source, found.offset);
        if (found.level == own_level || found.verdict == VERDICT_OPEN_SOURCE)
            return found;
        if (found.verdict != VERDICT_OPEN_TARGET) {
            found.verdict = VERDICT_NONE;
            return found;
        }
    }
}

// Entries that are yet to be met, from a level down.
typedef struct pending {
    u32 next, end;
    i32 level;
} pending;

PORTABLE pending children_of(const tree_view *view, rules rules, const meeting *opened) {
    u32 number = number_in(rules, opened->entry);
    family children = view->families[number];
    u32 first = opened->entry - number + children.first_child;
    pending found = {first, first + children.child_count, opened->level};
    return found;
}

// A walk by one item. Its stack, of WALK_DEPTH, is kept apart so that the rest can stay in registers.
enum { WALK_DEPTH = MOST_LEVELS + 1 };

typedef struct walk {
    rules rules;
    walker own;
    i32 level;
    opening opening;
    u32 place, depth;
    pending now;
} walk;

PORTABLE walk start_walk(const tree_view *view, GLOBAL const u32 *lists, u32 number, i32 level) {
    rules rules = rules_of(view);
    walker own = walker_at(view, rules, number);
    walk started = {rules, own, level, opening_for(view, lists, &own, level), 0, 0, {0, 0, 0}};
    return started;
}

#define VERDICT_BIT(verdict) (1U << (verdict))

// Goes on to the target's next meeting with one of these verdicts, if there is one.
PORTABLE bool walk_to(const tree_view *view, GLOBAL const u32 *lists, walk *walk, pending *stack, u32 verdict_bits,
                      meeting *found) {
    for (;;) {
        if (walk->now.next == walk->now.end && walk->depth) {
            walk->now = stack[--walk->depth];
        } else if (walk->now.next == walk->now.end) {
            if (walk->place == walk->opening.length)
                return false;
            walk->now.next = opening_entry(view, lists, walk->opening, walk->place++);
            walk->now.end = walk->now.next + 1, walk->now.level = walk->opening.level;
        }
        *found = meet(view, walk->rules, &walk->own, walk->level, walk->now.next++, walk->now.level);
        if (VERDICT_BIT(found->verdict) & verdict_bits)
            return true;
        if (found->verdict != VERDICT_OPEN_SOURCE)
            continue;
        if (walk->now.next != walk->now.end)
            stack[walk->depth++] = walk->now;
        walk->now = children_of(view, walk->rules, found);
    }
}

enum { LIST_IN_HAND = 512 }; // a list too long to hold until its length is known is walked again

#define LIST_PARAMETERS TREE_PARAMETERS, IN(u32, marks), VALUE(u32, level), OUT(u32, lists)

// The higher levels have few branches and long walks, which would leave a GPU idle. There a crew shares each walk, and
// takes it twice: `parts` first gets their lengths, and then gives them their places.
enum { LIST_CREW = 32 };
#define LIST_PART_PARAMETERS LIST_PARAMETERS, OUT(u32, parts), VALUE(u32, writes)

#define NEAR_PARAMETERS TREE_PARAMETERS, IN(u32, marks), IN(u32, lists), RESULT_PARAMETERS
