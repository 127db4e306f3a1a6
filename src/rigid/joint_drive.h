// What acts along a joint's free coordinate: its spring, motor, friction and limits. All are impulses of a sub-step.
// Their laws are worked out from positions first, which leaves little to do once the speed is known.
#pragma once

#include "device/num.h"
#include "rigid/joint_rows.h"
#include "rigid/softness.h"

typedef struct drive_scales {
    real yield, gain;   // the speed that a unit impulse gives, with the joint's locked rows holding, and one over that
    real substep, rate; // likewise
} drive_scales;

// An impulse, by the coordinate's speed.
typedef struct drive_line {
    real at_rest, slope;
} drive_line;

PORTABLE drive_line drive_line_of(real at_rest, real slope) {
    drive_line line = {at_rest, slope};
    return line;
}

PORTABLE real impulse_at(drive_line line, real speed) {
    return line.at_rest - line.slope * speed;
}

typedef struct drive_law {
    drive_line spring, motor, stops[2];
    real most_motor, most_friction;
    real to_stops[2]; // the motor's impulses that would take it from rest to each stop
} drive_law;

// A weak spring is explicit, and so loses no energy; one too stiff for the sub-step becomes implicit, and so is stable.
PORTABLE drive_line spring_line(drive_scales scales, real stiffness, real damping, real error, real impulse) {
    real h = scales.substep, swing = stiffness * h * h * scales.yield;
    real damper = h * (damping + stiffness * h * num_quotient(swing, 1 + swing));
    real share = num_quotient((real)1, 1 + damper * scales.yield);
    return drive_line_of(impulse - (h * stiffness * error + impulse) * share, damper * share);
}

// With no stiffness of its own. It follows a mark that moves steadily through the step from the last target to the new
// one, or else a smooth motion would be a train of jerks. To catch up, it asks for no more speed than its effort can
// take away again in time.
PORTABLE drive_line servo_line(drive_scales scales, real4 motor, real error, real mark_speed, real impulse) {
    softness soft = JOINT_SOFTNESS;
    real distance = real_abs(error), speed = soft.rate * distance * scales.rate, slope = soft.firmness * scales.gain;
    if (speed * speed > motor.y * scales.yield * distance)
        speed = real_sqrt(motor.y * scales.yield * distance);
    real wanted = real_clamp(mark_speed + (error < 0 ? speed : -speed), -motor.z, motor.z);
    return drive_line_of((1 - soft.leak) * impulse + slope * wanted, slope);
}

PORTABLE drive_line motor_line(drive_scales scales, real4 motor, real4 servo, real position, real4 progress,
                               real impulse) {
    if (motor.w == MOTOR_POSITION)
        return servo.x > 0 ? spring_line(scales, servo.x, servo.y, position - motor.x, impulse)
                           : servo_line(scales, motor, position - progress.z, progress.w, impulse);
    if (motor.w == MOTOR_SPEED)
        return drive_line_of(impulse + motor.x * scales.gain, scales.gain);
    return drive_line_of(motor.w == MOTOR_EFFORT ? motor.x * scales.substep : 0, 0);
}

// What a stop would give if it could pull. `sign` is the way that it pushes.
PORTABLE drive_line stop_line(drive_scales scales, real gap, real sign, bool is_pushing, real impulse) {
    softness soft = softness_if(is_pushing && gap < 0, JOINT_SOFTNESS);
    real bias = (gap < 0 ? soft.rate : 1) * gap * scales.rate, slope = soft.firmness * scales.gain;
    return drive_line_of((1 - soft.leak) * impulse - slope * sign * bias, slope);
}

// Springs and motors go by the position at the sub-step's start, in both its passes; limits by that of now.
PORTABLE drive_law law_of_drive(drive_scales scales, JOINT_SPACE const joint_terms *terms, u32 coordinate,
                                real4 progress, real now, bool is_pushing, real4 impulses) {
    real4 spring = terms->springs[coordinate], range = terms->ranges[coordinate];
    real4 motor = terms->motors[coordinate], servo = terms->servos[coordinate];
    real start = coordinate_at(progress, range);
    drive_law law = {spring_line(scales, spring.x, spring.y, start - spring.z, impulses.x),
                     motor_line(scales, motor, servo, start, progress, impulses.y),
                     {stop_line(scales, now - range.x, 1, is_pushing, impulses.w),
                      stop_line(scales, range.y - now, -1, is_pushing, impulses.w)},
                     motor.y * scales.substep,
                     range.z * scales.substep,
                     {-REAL_LARGEST, REAL_LARGEST}};
    // A motor that gives whatever it takes would force any stop. So it drives no further than one, and leaves the
    // braking to it. What the two have given is counted together, so that neither goes on pressing against the other.
    if (motor.y >= REAL_LARGEST && (motor.w == MOTOR_SPEED || (motor.w == MOTOR_POSITION && servo.x == 0))) {
        law.to_stops[0] = impulses.y + impulses.w + (range.x - now) * scales.rate * scales.gain;
        law.to_stops[1] = impulses.y + impulses.w + (range.y - now) * scales.rate * scales.gain;
    }
    return law;
}

PORTABLE real within(real value, real least, real most) {
    return real_smaller(real_larger(value, least), most);
}

PORTABLE real4 solve_drive(const drive_law *law, real yield, real gain, real speed, real4 before) {
    real4 after;
    after.x = impulse_at(law->spring, speed);
    speed += (after.x - before.x) * yield;
    after.y = within(within(impulse_at(law->motor, speed), -law->most_motor, law->most_motor),
                     real_smaller(law->to_stops[0] - speed * gain, (real)0),
                     real_larger(law->to_stops[1] - speed * gain, (real)0));
    speed += (after.y - before.y) * yield;
    after.z = within(before.z - speed * gain, -law->most_friction, law->most_friction);
    speed += (after.z - before.z) * yield;
    real lower = impulse_at(law->stops[0], speed), upper = impulse_at(law->stops[1], speed);
    after.w = lower > 0 ? lower : upper < 0 ? upper : 0;
    return after;
}
