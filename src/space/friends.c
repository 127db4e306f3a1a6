// Two branches of a tree of boxes are passed over if they are apart, or if all that they hold is joined already.
#include "space/friends.h"

#include "core/memory.h"
#include "core/random.h"

enum { LEAF_BALLS = 8 };

// Of a run of balls. Branch n has 2n and 2n + 1 for its halves.
typedef struct branch {
    vec3 low, high;
    size_t first, end;
    bool is_joined;
} branch;

typedef struct forest {
    friend_ball *balls;
    branch *branches;
    u32 *leaders;
} forest;

static u32 leader_of(u32 *leaders, u32 owner) {
    for (; leaders[owner] != owner; owner = leaders[owner])
        leaders[owner] = leaders[leaders[owner]];
    return owner;
}

static u32 leader_at(const forest *all, size_t place) {
    return leader_of(all->leaders, all->balls[place].owner);
}

static double along(vec3 place, int axis) {
    return axis == 0 ? place.x : axis == 1 ? place.y : place.z;
}

// Hoare's selection: no ball before `middle` is farther along the axis than any from there on.
static void split_at(friend_ball *balls, ptrdiff_t first, ptrdiff_t last, ptrdiff_t middle, int axis) {
    while (first < last) {
        u64 pick = random_mix((u64)first * 31 + (u64)last) % (u64)(last + 1 - first);
        double pivot = along(balls[first + (ptrdiff_t)pick].centre, axis);
        ptrdiff_t up = first, down = last;
        while (up <= down) {
            while (along(balls[up].centre, axis) < pivot)
                up++;
            while (along(balls[down].centre, axis) > pivot)
                down--;
            if (up > down)
                break;
            friend_ball held = balls[up];
            balls[up++] = balls[down], balls[down--] = held;
        }
        first = middle > down ? up : first;
        last = middle < up ? down : last;
    }
}

static bool is_leaf(const branch *own) {
    return own->end - own->first <= LEAF_BALLS;
}

static void join_leaves(const forest *all, const branch *one, const branch *other) {
    for (size_t i = one->first; i < one->end; i++)
        for (size_t j = one == other ? i + 1 : other->first; j < other->end; j++) {
            vec3 offset = vec3_sub(all->balls[i].centre, all->balls[j].centre);
            double reach = all->balls[i].radius + all->balls[j].radius;
            if (vec3_dot(offset, offset) > reach * reach)
                continue;
            u32 first = leader_at(all, i), second = leader_at(all, j);
            all->leaders[MAX(first, second)] = MIN(first, second);
        }
}

static double size_of(const branch *own) {
    return vec3_reach(vec3_sub(own->high, own->low));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than twice the tree
static void join_branches(const forest *all, size_t first, size_t second) {
    const branch *one = all->branches + first, *other = all->branches + second;
    for (int axis = 0; axis < 3; axis++)
        if (along(one->low, axis) > along(other->high, axis) || along(other->low, axis) > along(one->high, axis))
            return;
    if (one->is_joined && other->is_joined && leader_at(all, one->first) == leader_at(all, other->first))
        return;
    if (is_leaf(one) && is_leaf(other)) {
        join_leaves(all, one, other);
        return;
    }
    bool splits_first = is_leaf(other) || (!is_leaf(one) && size_of(one) >= size_of(other));
    for (size_t half = 0; half < 2; half++)
        join_branches(all, splits_first ? 2 * first + half : first, splits_first ? second : 2 * second + half);
}

static void widen(vec3 *low, vec3 *high, vec3 place, double radius) {
    *low = vec3_of(MIN(low->x, place.x - radius), MIN(low->y, place.y - radius), MIN(low->z, place.z - radius));
    *high = vec3_of(MAX(high->x, place.x + radius), MAX(high->y, place.y + radius), MAX(high->z, place.z + radius));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree
static void grow(const forest *all, size_t number, size_t first, size_t end) {
    branch *own = all->branches + number;
    vec3 low = all->balls[first].centre, high = low;
    *own = (branch){low, high, first, end, true};
    for (const friend_ball *ball = all->balls + first; ball < all->balls + end; ball++)
        widen(&own->low, &own->high, ball->centre, ball->radius), widen(&low, &high, ball->centre, 0);
    if (is_leaf(own)) {
        join_leaves(all, own, own);
    } else {
        vec3 sides = vec3_sub(high, low);
        size_t middle = first + (end - first) / 2;
        int axis = sides.x == vec3_reach(sides) ? 0 : sides.y >= sides.z ? 1 : 2;
        split_at(all->balls, (ptrdiff_t)first, (ptrdiff_t)end - 1, (ptrdiff_t)middle, axis);
        grow(all, 2 * number, first, middle);
        grow(all, 2 * number + 1, middle, end);
        join_branches(all, 2 * number, 2 * number + 1);
    }
    for (size_t i = first + 1; i < end && own->is_joined; i++)
        own->is_joined = leader_at(all, i) == leader_at(all, first);
}

tumble_status friends_join(friend_ball *balls, size_t count, u32 *leaders, u32 owner_count) {
    forest all = {balls, NULL, leaders};
    size_t leaves = 1;
    while (leaves * LEAF_BALLS < count)
        leaves *= 2;
    TRY(ALLOCATE(all.branches, 2 * leaves, "finding clusters"));
    for (u32 owner = 0; owner < owner_count; owner++)
        leaders[owner] = owner;
    if (count)
        grow(&all, 1, 0, count);
    for (u32 owner = 0; owner < owner_count; owner++)
        leaders[owner] = leaders[leaders[owner]];
    free(all.branches);
    return TUMBLE_OK;
}
