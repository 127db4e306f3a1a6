#include "geometry/moments.h"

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

// Jacobi's rotation about `axis`, which clears the entry that joins the other two.
static void clear_off_diagonal(double tensor[3][3], int axis) {
    int p = (axis + 1) % 3, q = (axis + 2) % 3;
    if (tensor[p][q] == 0)
        return;
    double angle = atan(2 * tensor[p][q] / (tensor[q][q] - tensor[p][p])) / 2;
    double shift = tan(angle) * tensor[p][q], with_p = tensor[axis][p], with_q = tensor[axis][q];
    tensor[p][p] -= shift;
    tensor[q][q] += shift;
    tensor[p][q] = tensor[q][p] = 0;
    tensor[axis][p] = tensor[p][axis] = cos(angle) * with_p - sin(angle) * with_q;
    tensor[axis][q] = tensor[q][axis] = sin(angle) * with_p + cos(angle) * with_q;
}

void principal_moments(double inertia[3][3], double principal[3]) {
    for (int rotation = 0; rotation < 24; rotation++)
        clear_off_diagonal(inertia, rotation % 3);
    double a = inertia[0][0], b = inertia[1][1], c = inertia[2][2];
    principal[0] = fmin(a, fmin(b, c));
    principal[1] = fmax(fmin(a, b), fmin(fmax(a, b), c));
    principal[2] = fmax(a, fmax(b, c));
}
