// Hill's frame: x points away from the planet, y along the orbit, and `orbit` is its angular frequency.
//
// The kicks are those of Quinn, Perrine, Richardson and Barnes (2010), with the conserved vy + 2 orbit x eliminated.
// Around a straight drift they make a symplectic step of second order, in which circular orbits are exact.
#pragma once

#include "core/vector.h"

PORTABLE vec3 hill_kick(double orbit, vec3 position, vec3 velocity, vec3 acceleration, double time) {
    double over_shear = velocity.y + 1.5 * orbit * position.x;
    return vec3_of(velocity.x + time * (acceleration.x + 2 * orbit * over_shear), velocity.y,
                   velocity.z + time * (acceleration.z - orbit * orbit * position.z));
}

// From the velocity at the start of a step to that of its drift.
PORTABLE vec3 hill_opening_kick(double orbit, vec3 position, vec3 velocity, vec3 acceleration, double step) {
    velocity.y += acceleration.y * (step / 2);
    velocity = hill_kick(orbit, position, velocity, acceleration, step / 2);
    velocity.y -= orbit * step * velocity.x;
    return velocity;
}

// From the velocity of the drift to that at the end of the step.
PORTABLE vec3 hill_closing_kick(double orbit, vec3 position, vec3 velocity, vec3 acceleration, double step) {
    velocity.y -= orbit * step * velocity.x;
    velocity = hill_kick(orbit, position, velocity, acceleration, step / 2);
    velocity.y += acceleration.y * (step / 2);
    return velocity;
}

PORTABLE double hill_potential(double orbit, vec3 position) {
    return orbit * orbit * (position.z * position.z - 3 * position.x * position.x) / 2;
}

// A direction fixed among the stars, once the frame has turned by a small angle.
PORTABLE vec3 hill_turn(vec3 v, double angle) {
    double scale = 1 / (1 + angle * angle / 4), cosine = (1 - angle * angle / 4) * scale, sine = angle * scale;
    return vec3_of(cosine * v.x + sine * v.y, cosine * v.y - sine * v.x, v.z);
}
