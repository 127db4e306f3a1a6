// Periodic boxes whose images may slide: along x across the faces in y (Lees-Edwards), or along y across those in x
// (Hill's frame).
#pragma once

#include "core/vector.h"

// False for what is not finite, too.
PORTABLE bool is_between(vec3 position, vec3 low, vec3 high) {
    return position.x >= low.x && position.x < high.x && position.y >= low.y && position.y < high.y &&
           position.z >= low.z && position.z < high.z;
}

// Gives how many periods it was above the box. A period of 0 stands for an open axis.
PORTABLE double wrap_axis(double *x, double low, double high, double period) {
    if (period == 0 || (*x >= low && *x < high))
        return 0;
    double periods = floor((*x - low) / period), wrapped = *x - periods * period;
    if (wrapped >= high) // by rounding
        periods += 1;
    *x = wrapped >= high || wrapped < low ? low : wrapped;
    return periods;
}

// `slid` is how far the image above has moved. Gives which of the sliding images the position was in.
PORTABLE double wrap_into(vec3 *position, vec3 low, vec3 high, vec3 period, bool slides_along_y, double slid) {
    vec3 p = *position;
    double images =
        slides_along_y ? wrap_axis(&p.x, low.x, high.x, period.x) : wrap_axis(&p.y, low.y, high.y, period.y);
    if (images != 0 && slides_along_y)
        p.y -= images * slid;
    else if (images != 0)
        p.x -= images * slid;
    wrap_axis(&p.x, low.x, high.x, period.x);
    wrap_axis(&p.y, low.y, high.y, period.y);
    wrap_axis(&p.z, low.z, high.z, period.z);
    *position = p;
    return images;
}

PORTABLE vec3 boosted(vec3 velocity, bool slides_along_y, double boost) {
    return slides_along_y ? vec3_of(velocity.x, velocity.y + boost, velocity.z)
                          : vec3_of(velocity.x + boost, velocity.y, velocity.z);
}
