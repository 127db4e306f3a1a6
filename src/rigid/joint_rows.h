// A joint as six rows. The first four are locked or absent; the last is the first coordinate's, and the one before it
// the second's, unless they are locked too.
#pragma once

#include "rigid/joint.h"

// Its speed is along . (the second's velocity - the first's) + second . its spin - first . its spin.
typedef struct joint_row {
    real3 along, first, second;
    real value; // the error of a locked row, or the coordinate within a turn
} joint_row;

typedef struct joint_rows {
    joint_row rows[JOINT_ROWS];
    real3 arms[2];              // to the second body's anchor
    u32 locked, driven, angles; // a bit for each row
    bool is_hinge;              // whose rows are along three axes and then about them, which halves the work
} joint_rows;

PORTABLE u32 row_of_coordinate(u32 coordinate) {
    return JOINT_ROWS - 1 - coordinate;
}

typedef struct joint_pose {
    real3 arms[2], apart; // to each anchor, and from the first anchor to the second
    real4 frames[2];
} joint_pose;

// `offset` is from the first body's centre to the second's.
PORTABLE joint_pose pose_of_joint(JOINT_SPACE const joint_terms *terms, real4 first, real4 second, real3 offset) {
    real3 first_arm = rotation_turn(first, real4_xyz(terms->anchors[0]));
    real3 second_arm = rotation_turn(second, real4_xyz(terms->anchors[1]));
    joint_pose now = {{first_arm, second_arm},
                      real3_add(real3_sub(offset, first_arm), second_arm),
                      {rotation_product(first, terms->frames[0]), rotation_product(second, terms->frames[1])}};
    return now;
}

// Along a direction that the first body carries.
PORTABLE joint_row linear_row(const joint_pose *now, real3 along) {
    joint_row row = {along, real3_cross(real3_add(now->arms[0], now->apart), along), real3_cross(now->arms[1], along),
                     real3_dot(now->apart, along)};
    return row;
}

PORTABLE joint_row angular_row(real3 about, real value) {
    joint_row row = {real3_all(0), about, about, value};
    return row;
}

PORTABLE real3 direction_or(real3 v, real3 fallback, real *length) {
    *length = REAL_FUNCTION(sqrt)(real3_dot(v, v));
    return *length > (real)1e-18F ? real3_scale(v, 1 / *length) : fallback;
}

PORTABLE void rows_of_joint(u32 type, const joint_pose *now, joint_rows *made) {
    turned_axes axes = rotation_axes(now->frames[0]), second_axes = rotation_axes(now->frames[1]);
    real3 x = axes.x, y = axes.y, z = axes.z, second_x = second_axes.x, second_z = second_axes.z;
    real4 turn = rotation_product(rotation_inverse(now->frames[0]), now->frames[1]);
    real3 angles = real3_scale(real4_xyz(turn), turn.w < 0 ? -2 : 2);
    joint_row *rows = made->rows, absent = angular_row(real3_all(0), 0);
    real length, sine = angles.z, cosine = 2 * real_abs(turn.w), factor = 2;
    rows[0] = linear_row(now, x), rows[1] = linear_row(now, y), rows[2] = linear_row(now, z);
    rows[3] = angular_row(x, -real3_dot(second_z, y)), rows[4] = angular_row(y, real3_dot(second_z, x));
    rows[5] = angular_row(z, angles.z);
    made->arms[0] = real3_add(now->arms[0], now->apart), made->arms[1] = now->arms[1];
    made->is_hinge = type == JOINT_HINGE;
    made->locked = 0x1f, made->driven = made->angles = 0x20;
    if (type == JOINT_FIXED || type == JOINT_SLIDER) {
        rows[3].value = angles.x, rows[4].value = angles.y;
        joint_row travel = rows[2];
        rows[2] = rows[5], rows[5] = travel;
        made->angles = 0;
        if (type == JOINT_FIXED)
            made->locked = 0x3f, made->driven = 0;
    } else if (type == JOINT_BALL) {
        rows[3] = rows[4] = absent;
        rows[5] = angular_row(direction_or(real3_cross(z, second_z), x, &sine), 0);
        cosine = real3_dot(z, second_z), factor = 1, made->locked = 0x7;
    } else if (type == JOINT_UNIVERSAL) {
        rows[3] = angular_row(real3_cross(second_x, z), real3_dot(second_x, z));
        rows[4] = angular_row(
            second_x, REAL_FUNCTION(atan2)(real3_dot(z, real3_cross(second_z, second_x)), real3_dot(z, second_z)));
        sine = real3_dot(second_x, y), cosine = real3_dot(second_x, x), factor = 1;
        made->locked = 0xf, made->driven = made->angles = 0x30;
    } else if (type == JOINT_WHEEL) {
        joint_row travel = rows[0];
        rows[0] = rows[4], rows[4] = travel;
        made->locked = 0xf, made->driven = 0x30;
    } else if (type != JOINT_HINGE) {
        rows[0] = rows[1] = rows[2] = rows[3] = rows[4] = absent;
        rows[5] = linear_row(now, direction_or(now->apart, z, &length));
        made->locked = type == JOINT_ROD ? 0x20 : 0, made->driven = 0x20 ^ made->locked, made->angles = 0;
    }
    if (made->angles)
        rows[5].value = factor * REAL_FUNCTION(atan2)(sine, cosine);
}

PORTABLE real speed_of_row(joint_row row, motion first, motion second) {
    return real3_dot(row.along, real3_sub(real4_xyz(second.linear), real4_xyz(first.linear))) +
           real3_dot(row.second, real4_xyz(second.angular)) - real3_dot(row.first, real4_xyz(first.angular));
}

PORTABLE turned_axes axes_of_hinge(const joint_rows *all) {
    turned_axes axes = {all->rows[0].along, all->rows[1].along, all->rows[2].along};
    return axes;
}

PORTABLE void speeds_of_rows(const joint_rows *all, motion first, motion second, real *speeds) {
    if (!all->is_hinge) {
        UNROLL
        for (u32 i = 0; i < JOINT_ROWS; i++)
            speeds[i] = speed_of_row(all->rows[i], first, second);
        return;
    }
    real3 slip = real3_sub(real4_xyz(second.linear), real4_xyz(first.linear));
    slip = real3_add_cross(slip, real4_xyz(second.angular), all->arms[1]);
    slip = real3_add_cross(slip, all->arms[0], real4_xyz(first.angular));
    real3 along = parts_along(axes_of_hinge(all), slip);
    real3 about = parts_along(axes_of_hinge(all), real3_sub(real4_xyz(second.angular), real4_xyz(first.angular)));
    speeds[0] = along.x, speeds[1] = along.y, speeds[2] = along.z;
    speeds[3] = about.x, speeds[4] = about.y, speeds[5] = about.z;
}

PORTABLE joint_row sum_of_rows(const joint_rows *all, const real *impulses) {
    joint_row sum = angular_row(real3_all(0), 0);
    if (all->is_hinge) {
        real3 torque = sum_along(axes_of_hinge(all), real3_of(impulses[3], impulses[4], impulses[5]));
        sum.along = sum_along(axes_of_hinge(all), real3_of(impulses[0], impulses[1], impulses[2]));
        sum.first = real3_add_cross(torque, all->arms[0], sum.along);
        sum.second = real3_add_cross(torque, all->arms[1], sum.along);
        return sum;
    }
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++) {
        sum.along = real3_add_scaled(sum.along, all->rows[i].along, impulses[i]);
        sum.first = real3_add_scaled(sum.first, all->rows[i].first, impulses[i]);
        sum.second = real3_add_scaled(sum.second, all->rows[i].second, impulses[i]);
    }
    return sum;
}

PORTABLE real coordinate_at(real4 progress, real4 range) {
    return progress.x + 2 * (real)PI * progress.y + range.w;
}

// No sub-step takes an angle this much further past a limit.
#define LEAP ((real)0.1F)

// The whole turns of an angle that was at `progress` a moment ago. It went the shorter way, unless that leaps a limit
// and the longer does not: then its body was put there.
PORTABLE real turns_after(const joint_rows *all, u32 coordinate, real4 progress, real4 range) {
    u32 row = row_of_coordinate(coordinate);
    if (!(all->angles >> row & 1))
        return progress.y;
    real turn = 2 * (real)PI, jump = all->rows[row].value - progress.x;
    real turns = (real)((jump < -(real)PI) - (jump > (real)PI));
    real before = coordinate_at(progress, range), now = before + jump + turn * turns;
    real least = real_smaller(range.x, before) - LEAP, most = real_larger(range.y, before) + LEAP;
    return progress.y + turns + (real)((now < least && now + turn <= most) - (now > most && now - turn >= least));
}
