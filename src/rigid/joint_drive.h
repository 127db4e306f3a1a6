// What acts along a joint's free coordinate: its spring, motor, friction and limits. All are impulses of a sub-step.
#pragma once

#include "rigid/joint_rows.h"
#include "rigid/softness.h"

typedef struct drive_work {
    real speed, yield; // the speed that a unit impulse gives, with the joint's locked rows holding
    real substep;
} drive_work;

// A weak spring is explicit, and so loses no energy; one too stiff for the sub-step becomes implicit, and so is stable.
PORTABLE real spring_impulse(const drive_work *work, real stiffness, real damping, real error, real impulse) {
    real h = work->substep, swing = stiffness * h * h * work->yield;
    real damper = h * (damping + stiffness * h * swing / (1 + swing));
    return impulse - (h * stiffness * error + damper * work->speed + impulse) / (1 + damper * work->yield);
}

// With no stiffness of its own. It follows a mark that moves steadily through the step from the last target to the new
// one, or else a smooth motion would be a train of jerks. To catch up, it asks for no more speed than its effort can
// take away again in time.
PORTABLE real servo_impulse(const drive_work *work, real4 motor, real error, real mark_speed, real impulse) {
    softness soft = JOINT_SOFTNESS;
    real distance = real_abs(error), speed = soft.rate * distance / work->substep;
    if (speed * speed > motor.y * work->yield * distance)
        speed = real_sqrt(motor.y * work->yield * distance);
    real wanted = real_clamp(mark_speed + (error < 0 ? speed : -speed), -motor.z, motor.z);
    return (1 - soft.leak) * impulse + soft.firmness * (wanted - work->speed) / work->yield;
}

PORTABLE real within_effort(real impulse, real effort, real substep) {
    return real_smaller(real_larger(impulse, -effort * substep), effort * substep);
}

PORTABLE real motor_impulse(const drive_work *work, real4 motor, real4 servo, real position, real4 progress,
                            real impulse) {
    real wanted = 0;
    if (motor.w == MOTOR_SPEED)
        wanted = impulse + (motor.x - work->speed) / work->yield;
    else if (motor.w == MOTOR_EFFORT)
        wanted = motor.x * work->substep;
    else if (motor.w == MOTOR_POSITION)
        wanted = servo.x > 0 ? spring_impulse(work, servo.x, servo.y, position - motor.x, impulse)
                             : servo_impulse(work, motor, position - progress.z, progress.w, impulse);
    return within_effort(wanted, motor.y, work->substep);
}

// What a stop would give if it could pull. `sign` is the way that it pushes.
PORTABLE real stop_impulse(const drive_work *work, real gap, real sign, bool is_pushing, real impulse) {
    softness soft = softness_if(is_pushing && gap < 0, JOINT_SOFTNESS);
    real bias = (gap < 0 ? soft.rate : 1) * gap / work->substep;
    return (1 - soft.leak) * impulse - soft.firmness * (work->speed + sign * bias) / work->yield;
}

PORTABLE real limit_impulse(const drive_work *work, real4 range, real position, bool is_pushing, real impulse) {
    real lower = stop_impulse(work, position - range.x, 1, is_pushing, impulse);
    real upper = stop_impulse(work, range.y - position, -1, is_pushing, impulse);
    return lower > 0 ? lower : upper < 0 ? upper : 0;
}

// A motor that gives whatever it takes would force any stop. So it drives no further than one, and leaves the braking
// to it. `before` is what the two have given together, so that neither goes on pressing against the other.
PORTABLE real short_of_stops(const drive_work *work, real4 range, real position, real before, real wanted) {
    real least = before + ((range.x - position) / work->substep - work->speed) / work->yield;
    real most = before + ((range.y - position) / work->substep - work->speed) / work->yield;
    return real_smaller(real_larger(wanted, real_smaller(least, (real)0)), real_larger(most, (real)0));
}

PORTABLE real applied(drive_work *work, real before, real after) {
    work->speed += (after - before) * work->yield;
    return after;
}

// Springs and motors go by the position at the sub-step's start, in both its passes; limits by that of now.
PORTABLE real4 solve_drive(drive_work *work, GLOBAL const joint_terms *terms, u32 coordinate, real4 progress, real now,
                           bool is_pushing, real4 impulses) {
    real4 spring = terms->springs[coordinate], range = terms->ranges[coordinate];
    real start = coordinate_at(progress, range);
    impulses.x = applied(work, impulses.x, spring_impulse(work, spring.x, spring.y, start - spring.z, impulses.x));
    real4 motor = terms->motors[coordinate], servo = terms->servos[coordinate];
    real wanted = motor_impulse(work, motor, servo, start, progress, impulses.y);
    if (motor.y >= REAL_LARGEST && (motor.w == MOTOR_SPEED || (motor.w == MOTOR_POSITION && servo.x == 0)))
        wanted = short_of_stops(work, range, now, impulses.y + impulses.w, wanted);
    impulses.y = applied(work, impulses.y, wanted);
    impulses.z =
        applied(work, impulses.z, within_effort(impulses.z - work->speed / work->yield, range.z, work->substep));
    impulses.w = applied(work, impulses.w, limit_impulse(work, range, now, is_pushing, impulses.w));
    return impulses;
}
