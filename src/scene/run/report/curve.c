#include "scene/run/report/curve.h"

#include <math.h>

static struct stretch join(struct stretch early, struct stretch late) {
    return (struct stretch){late.least.value < early.least.value ? late.least : early.least,
                            late.most.value > early.most.value ? late.most : early.most};
}

void curve_add(curve *self, curve_point point) {
    if (!isfinite(point.time) || !isfinite(point.value))
        return;
    if (self->rows >> self->halvings == CURVE_STRETCHES) {
        for (size_t i = 0; i < CURVE_STRETCHES / 2; i++)
            self->stretches[i] = join(self->stretches[2 * i], self->stretches[2 * i + 1]);
        self->halvings++;
    }
    uint64_t place = self->rows >> self->halvings;
    struct stretch alone = {point, point};
    self->stretches[place] = place << self->halvings == self->rows ? alone : join(self->stretches[place], alone);
    if (self->rows++ == 0)
        self->first = point;
    self->last = point;
}

static size_t append_later(curve_point *points, size_t count, curve_point point) {
    if (point.time > points[count - 1].time)
        points[count++] = point;
    return count;
}

size_t curve_list(const curve *self, curve_point points[CURVE_POINTS]) {
    if (!self->rows)
        return 0;
    size_t count = 1;
    points[0] = self->first;
    for (uint64_t i = 0; i <= (self->rows - 1) >> self->halvings; i++) {
        struct stretch own = self->stretches[i];
        count = append_later(points, count, own.least.time < own.most.time ? own.least : own.most);
        count = append_later(points, count, own.least.time < own.most.time ? own.most : own.least);
    }
    return append_later(points, count, self->last);
}
