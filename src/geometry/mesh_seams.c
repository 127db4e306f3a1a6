#include "geometry/mesh_seams.h"

#include "core/digest.h"
#include "core/memory.h"
#include "geometry/figure.h"
#include "geometry/mesh.h"

// An edge that bends by less than this many radians is flat.
static const double flat_bend = 1e-3;

static bool is_same_place(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static u64 hash_of_place(vec3 place) {
    place = vec3_add(place, vec3_of(0, 0, 0)); // makes -0 into 0
    return digest_of(&place, sizeof place, 0);
}

// Joins the corners or the edges that lie at one place into rings. A corner is taken as an edge with no length.
static void join_rings(const vec3 *corners, u32 count, u32 ring, u32 *slots, size_t slot_count, u32 *links) {
    memset(slots, 0, slot_count * sizeof *slots);
    for (u32 own = 0; own < 3 * count; own++) {
        vec3 from = corners[own], to = corners[ring == LINK_EDGES ? next_corner(own) : own];
        u64 place = (hash_of_place(from) + hash_of_place(to)) % slot_count;
        for (; slots[place]; place = (place + 1) % slot_count) {
            u32 other = slots[place] - 1;
            vec3 other_from = corners[other], other_to = corners[ring == LINK_EDGES ? next_corner(other) : other];
            if ((is_same_place(from, other_from) && is_same_place(to, other_to)) ||
                (is_same_place(from, other_to) && is_same_place(to, other_from)))
                break;
        }
        if (!slots[place]) {
            slots[place] = own + 1;
            links[link_place(own, ring)] = own;
        } else {
            links[link_place(own, ring)] = links[link_place(slots[place] - 1, ring)];
            links[link_place(slots[place] - 1, ring)] = own;
        }
    }
}

// Bit 0 if no triangle carries the surface on, level or rising, on the side that `normal` faces; bit 3 for the other.
static u32 edge_juts(const vec3 *corners, const u32 *links, u32 edge, vec3 normal) {
    vec3 along = vec3_sub(corners[next_corner(edge)], corners[edge]), out = vec3_cross(along, normal);
    u32 juts = 1 | 8, other = links[link_place(edge, LINK_EDGES)];
    for (u32 i = 0; i < MOST_AT_AN_EDGE && other != edge; i++, other = links[link_place(other, LINK_EDGES)]) {
        vec3 wing = vec3_sub(corners[next_corner(next_corner(other))], corners[edge]);
        double rise = vec3_dot(wing, normal), level = flat_bend * vec3_dot(wing, out) / vec3_length(out);
        juts &= ~((rise >= -level ? 1U : 0U) | (rise <= level ? 8U : 0U));
    }
    return juts;
}

tumble_status mesh_find_seams(const triangle *triangles, u32 count, u32 *links) {
    const vec3 *corners = (const vec3 *)triangles;
    size_t slot_count = 5 * (size_t)count;
    u32 *slots;
    TRY(ALLOCATE(slots, slot_count, "a mesh's seams"));
    join_rings(corners, count, LINK_CORNERS, slots, slot_count, links);
    join_rings(corners, count, LINK_EDGES, slots, slot_count, links);
    free(slots);
    for (u32 i = 0; i < count; i++) {
        vec3 normal = triangle_area_normal(triangles[i]);
        normal = vec3_scale(normal, 1 / vec3_length(normal));
        u32 juts = 0;
        for (u32 k = 0; k < 3; k++)
            juts |= edge_juts(corners, links, 3 * i + k, normal) << k;
        links[link_place(3 * i, LINK_JUTS)] = juts;
    }
    return TUMBLE_OK;
}
