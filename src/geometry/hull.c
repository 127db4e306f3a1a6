// Qhull does the work, on points that are scaled to fit a cube of side two.
#include "geometry/hull.h"

#include "core/memory.h"
#include "geometry/bounds.h"

#include <libqhull_r/libqhull_r.h>
#include <string.h>

enum { MOST_HULL_POINTS = 1 << 28 };

// Files keep about seven digits, so a plate thinner than this share of its size is a plane with noise.
static const double flat_share = 1e-5;

// The point that lies farthest from the span of some unit vectors at right angles, less its part along them.
static vec3 farthest_across(const vec3 *points, size_t count, const vec3 *axes, int axis_count) {
    vec3 farthest = {0};
    for (size_t i = 0; i < count; i++) {
        vec3 offset = vec3_sub(points[i], points[0]);
        for (int axis = 0; axis < axis_count; axis++)
            offset = vec3_add_scaled(offset, axes[axis], -vec3_dot(offset, axes[axis]));
        if (vec3_dot(offset, offset) > vec3_dot(farthest, farthest))
            farthest = offset;
    }
    return farthest;
}

static tumble_status require_volume(const vec3 *scaled, size_t count) {
    static const char *const places[] = {"at one place", "on one line", "in one plane"};
    vec3 axes[3];
    for (int axis = 0; axis < 3; axis++) {
        vec3 farthest = farthest_across(scaled, count, axes, axis);
        REQUIRE(vec3_length(farthest) > flat_share, "the convex hull is flat: its points all lie %s", places[axis]);
        axes[axis] = vec3_scale(farthest, 1 / vec3_length(farthest));
    }
    return TUMBLE_OK;
}

typedef struct face_view {
    const vec3 *vertices;
    vec3 centre, x, y;
} face_view;

static int compare_angles(const void *one, const void *other, void *context) {
    const face_view *view = context;
    vec3 a = vec3_sub(view->vertices[*(const u32 *)one], view->centre);
    vec3 b = vec3_sub(view->vertices[*(const u32 *)other], view->centre);
    double gap = atan2(vec3_dot(a, view->y), vec3_dot(a, view->x)) - atan2(vec3_dot(b, view->y), vec3_dot(b, view->x));
    return (gap > 0) - (gap < 0);
}

// Qhull's normal of a merged face is that of one of its parts, so it is found again from the whole outline.
static void order_face(hull *made, u32 face, vec3 rough_normal) {
    u32 *corners = made->corners + made->face_starts[face],
        count = made->face_starts[face + 1] - made->face_starts[face];
    vec3 first = made->vertices[corners[0]], area = {0};
    face_view view = {.vertices = made->vertices};
    for (u32 i = 0; i < count; i++)
        view.x = vec3_add_scaled(view.x, vec3_sub(made->vertices[corners[i]], first), 1.0 / count);
    view.centre = vec3_add(first, view.x);
    view.y = vec3_cross(rough_normal, view.x);
    qsort_r(corners, count, sizeof *corners, compare_angles, &view);
    for (u32 i = 0; i < count; i++)
        area = vec3_add(area, vec3_cross(vec3_sub(made->vertices[corners[i]], view.centre),
                                         vec3_sub(made->vertices[corners[(i + 1) % count]], view.centre)));
    vec3 normal = vec3_scale(area, 1 / vec3_length(area));
    made->normals[face] = vec3_dot(normal, rough_normal) > 1 - 1e-8 ? normal : rough_normal;
}

// `numbers` has room for each point's place among the vertices.
static tumble_status copy_out(qhT *qh, const vec3 *points, u32 *numbers, hull *made) {
    facetT *facet;
    vertexT *vertex, **vertexp;
    size_t corner_count = 0;
    for (facet = qh->facet_list; facet && facet->next; facet = facet->next)
        corner_count += (size_t)qh_setsize(qh, facet->vertices);
    TRY(ALLOCATE(made->vertices, (size_t)qh->num_vertices, "a convex hull"));
    TRY(ALLOCATE(made->normals, (size_t)qh->num_facets, "a convex hull"));
    TRY(ALLOCATE(made->face_starts, (size_t)qh->num_facets + 1, "a convex hull"));
    TRY(ALLOCATE(made->corners, corner_count, "a convex hull"));
    for (vertex = qh->vertex_list; vertex && vertex->next; vertex = vertex->next) {
        int point = qh_pointid(qh, vertex->point);
        numbers[point] = made->vertex_count;
        made->vertices[made->vertex_count++] = points[point];
    }
    u32 filled = 0;
    for (facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        FOREACHvertex_(facet->vertices) {
            made->corners[filled++] = numbers[qh_pointid(qh, vertex->point)];
        }
        made->face_starts[made->face_count + 1] = filled;
        order_face(made, made->face_count++, vec3_load(facet->normal));
    }
    return TUMBLE_OK;
}

static tumble_status run_qhull(const vec3 *points, vec3 *scaled, size_t count, u32 *numbers, hull *made) {
    // C-n merges faces; Q12 lets a merged face be wider than planned; Pp drops the warning about narrow hulls.
    char command[] = "qhull C-1e-6 Q12 Pp", *messages = NULL;
    size_t length;
    FILE *log = open_memstream(&messages, &length);
    if (!log)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory for a convex hull");
    qhT qh;
    qh_zero(&qh, log);
    int failure = qh_new_qhull(&qh, 3, (int)count, (coordT *)scaled, False, command, NULL, log), blocks, bytes;
    tumble_status status = failure ? TUMBLE_OK : copy_out(&qh, points, numbers, made);
    qh_freeqhull(&qh, False);
    qh_memfreeshort(&qh, &blocks, &bytes);
    const char *cause = fclose(log) == 0 && messages ? messages + strspn(messages, "\n") : "";
    if (failure)
        status = FAIL(failure == qh_ERRmem ? TUMBLE_NO_MEMORY : TUMBLE_BAD_INPUT,
                      "the convex hull cannot be found: %.*s", (int)strcspn(cause, "\n"), cause);
    free(messages);
    return status;
}

tumble_status hull_of_points(const vec3 *points, size_t count, hull *made) {
    *made = (hull){0};
    REQUIRE(count >= 4, "the convex hull is flat: it has only %zu points", count);
    REQUIRE(count <= MOST_HULL_POINTS, "a convex hull takes at most %d points, not %zu", MOST_HULL_POINTS, count);
    bounds box = bounds_empty();
    for (size_t i = 0; i < count; i++) {
        REQUIRE(vec3_is_finite(points[i]) && vec3_reach(points[i]) < 1e50,
                "point %zu of the convex hull is not finite, or is too far out", i);
        box = bounds_with(box, points[i]);
    }
    double side = vec3_reach(vec3_sub(box.high, box.low));
    vec3 *scaled;
    u32 *numbers = NULL;
    TRY(ALLOCATE(scaled, count, "a convex hull"));
    for (size_t i = 0; i < count && side > 0; i++)
        scaled[i] = vec3_scale(vec3_sub(points[i], bounds_middle(box)), 2 / side);
    tumble_status status = require_volume(scaled, count);
    if (!status)
        status = ALLOCATE(numbers, count, "a convex hull");
    if (!status)
        status = run_qhull(points, scaled, count, numbers, made);
    free(scaled);
    free(numbers);
    return status;
}

void hull_free(hull *made) {
    free(made->vertices);
    free(made->normals);
    free(made->face_starts);
    free(made->corners);
}
