#include "geometry/moments.h"

#include <string.h>

void moments_to_inertia(const volume_moments *moments, vec3 *centre, double inertia[3][3]) {
    double mean[3], trace = 0;
    *centre = vec3_scale(vec3_load(moments->first), 1 / moments->volume);
    vec3_store(mean, *centre);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            inertia[i][j] = mean[i] * mean[j] - moments->second[i][j] / moments->volume;
        trace -= inertia[i][i];
    }
    for (int i = 0; i < 3; i++)
        inertia[i][i] += trace;
}

// Jacobi's rotation about `axis`, which clears the entry that joins the other two. Gives the axes' turn.
static quaternion clear_off_diagonal(double tensor[3][3], int axis) {
    int p = (axis + 1) % 3, q = (axis + 2) % 3;
    if (tensor[p][q] == 0)
        return quaternion_identity();
    double angle = atan(2 * tensor[p][q] / (tensor[q][q] - tensor[p][p])) / 2;
    double shift = tan(angle) * tensor[p][q], with_p = tensor[axis][p], with_q = tensor[axis][q];
    tensor[p][p] -= shift;
    tensor[q][q] += shift;
    tensor[p][q] = tensor[q][p] = 0;
    tensor[axis][p] = tensor[p][axis] = cos(angle) * with_p - sin(angle) * with_q;
    tensor[axis][q] = tensor[q][axis] = sin(angle) * with_p + cos(angle) * with_q;
    return quaternion_from_rotation(vec3_scale(vec3_of(axis == 0, axis == 1, axis == 2), -angle));
}

static quaternion make_diagonal(double tensor[3][3]) {
    quaternion axes = quaternion_identity();
    for (int rotation = 0; rotation < 24; rotation++)
        axes = quaternion_product(axes, clear_off_diagonal(tensor, rotation % 3));
    return quaternion_normalised(axes);
}

void principal_axes(const double inertia[3][3], vec3 *moments, quaternion *axes) {
    double tensor[3][3];
    memcpy(tensor, inertia, sizeof tensor);
    *axes = make_diagonal(tensor);
    *moments = vec3_of(tensor[0][0], tensor[1][1], tensor[2][2]);
}

void principal_moments(double inertia[3][3], double principal[3]) {
    make_diagonal(inertia);
    double a = inertia[0][0], b = inertia[1][1], c = inertia[2][2];
    principal[0] = fmin(a, fmin(b, c));
    principal[1] = fmax(fmin(a, b), fmin(fmax(a, b), c));
    principal[2] = fmax(a, fmax(b, c));
}
