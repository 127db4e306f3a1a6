// Checking a joint's definition, and putting it in its bodies' axes.
#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

static const char *const TYPE_NAMES[] = {"ball",      "hinge", "slider",   "fixed",
                                         "universal", "wheel", "distance", "distance"};
static const u32 COORDINATE_COUNTS[] = {1, 1, 1, 0, 2, 2, 1, 0};

// The second axis may lean this far towards the first, as one typed to three digits does.
static const double LEAN_ALLOWED = 0.01;

static tumble_status check_amount(double value, const char *name, bool may_be_infinite) {
    REQUIRE(value >= 0 && (may_be_infinite || isfinite(value)), "its %s must be %snot negative, but is %g", name,
            may_be_infinite ? "" : "finite and ", value);
    return TUMBLE_OK;
}

tumble_status joint_set_motor(joint_record *joint, u32 coordinate, const tumble_motor *motor) {
    REQUIRE(motor, "its motor is NULL");
    REQUIRE((unsigned)motor->mode <= TUMBLE_MOTOR_EFFORT, "%d is not a mode of a motor", motor->mode);
    REQUIRE(coordinate < COORDINATES, "a joint's coordinates are 0 and 1");
    REQUIRE(motor->mode == TUMBLE_MOTOR_OFF ||
                (coordinate < COORDINATE_COUNTS[joint->type] && joint->type != JOINT_BALL),
            "a %s joint takes no %smotor", joint->type == JOINT_ROD ? "rigid distance" : TYPE_NAMES[joint->type],
            coordinate ? "second " : "");
    REQUIRE(isfinite(motor->target), "its motor's target must be finite");
    TRY(check_amount(motor->max_effort, "motor's max_effort", true));
    TRY(check_amount(motor->max_speed, "motor's max_speed", true));
    TRY(check_amount(motor->stiffness, "motor's stiffness", false));
    TRY(check_amount(motor->damping, "motor's damping", false));
    TRY(sized_check_reserved(motor->reserved, sizeof motor->reserved, "tumble_motor"));
    joint->terms.motors[coordinate] = (wide_quad){motor->target, motor->max_effort, motor->max_speed, motor->mode};
    joint->terms.servos[coordinate] = (wide_quad){motor->stiffness, motor->damping, 0, 0};
    return TUMBLE_OK;
}

static bool is_driven(const tumble_coordinate_def *own) {
    return isfinite(own->limits[0]) || isfinite(own->limits[1]) || own->stiffness > 0 || own->damping > 0 ||
           own->friction > 0 || own->motor.mode != TUMBLE_MOTOR_OFF;
}

// `value` is what the solver measures as the bodies stand.
static tumble_status take_coordinate(const tumble_coordinate_def *own, u32 coordinate, double value,
                                     joint_record *made) {
    REQUIRE(own->limits[0] <= own->limits[1] && own->limits[0] < INFINITY && own->limits[1] > -INFINITY,
            "its limits must be a lower and an upper, not %g and %g", own->limits[0], own->limits[1]);
    REQUIRE(own->limits[1] >= 0 || (made->type != JOINT_BALL && made->type != JOINT_DISTANCE),
            "a %s joint's position is never negative, so its upper limit cannot be %g", TYPE_NAMES[made->type],
            own->limits[1]);
    REQUIRE(isfinite(own->start) && !isinf(own->rest), "its start and its spring's rest must be finite");
    REQUIRE(own->start == 0 || (made->type != JOINT_BALL && made->type < JOINT_DISTANCE), "a %s joint takes no start",
            TYPE_NAMES[made->type]);
    TRY(check_amount(own->stiffness, "stiffness", false));
    TRY(check_amount(own->damping, "damping", false));
    TRY(check_amount(own->friction, "friction", false));
    TRY(sized_check_reserved(own->reserved, sizeof own->reserved, "tumble_coordinate_def"));
    TRY(joint_set_motor(made, coordinate, &own->motor));
    REQUIRE(coordinate < COORDINATE_COUNTS[made->type] || !is_driven(own),
            "a %s joint has no %scoordinate to limit or spring", TYPE_NAMES[made->type], coordinate ? "second " : "");
    // A ball's angle has no sign, so a lower limit of zero or less is none.
    double lower = made->type == JOINT_BALL && own->limits[0] <= 0 ? -INFINITY : own->limits[0];
    made->terms.ranges[coordinate] = (wide_quad){lower, own->limits[1], own->friction, own->start};
    made->state.progress[coordinate] = (wide_quad){.x = value, .z = value + own->start};
    made->terms.springs[coordinate] =
        (wide_quad){own->stiffness, own->damping, isnan(own->rest) ? value + own->start : own->rest, 0};
    return TUMBLE_OK;
}

static tumble_status read_axis(const double *values, const char *name, vec3 *unit) {
    vec3 axis = vec3_load(values);
    REQUIRE(vec3_is_finite(axis) && vec3_reach(axis) > 0, "its %s must be finite and not zero", name);
    axis = vec3_scale(axis, 1 / vec3_reach(axis));
    *unit = vec3_scale(axis, 1 / vec3_length(axis));
    return TUMBLE_OK;
}

static tumble_status frame_of(const tumble_joint_def *def, quaternion *frame) {
    vec3 z, x;
    TRY(read_axis(def->axis, "axis", &z));
    double slant = hypot(z.x, z.y);
    vec3 about = slant > 0 ? vec3_of(-z.y / slant, z.x / slant, 0) : vec3_of(1, 0, 0);
    *frame = quaternion_from_rotation(vec3_scale(about, atan2(slant, z.z)));
    if (def->type != TUMBLE_JOINT_UNIVERSAL && def->type != TUMBLE_JOINT_WHEEL)
        return TUMBLE_OK;
    TRY(read_axis(def->second_axis, "second axis", &x));
    REQUIRE(fabs(vec3_dot(x, z)) <= LEAN_ALLOWED, "its second axis must be at right angles to its axis");
    x = quaternion_turn_back(*frame, x);
    *frame = quaternion_product(*frame, quaternion_from_rotation(vec3_of(0, 0, atan2(x.y, x.x))));
    return TUMBLE_OK;
}

tumble_status joint_from_def(const tumble_joint_def *def, const pose ends[2], joint_record *made) {
    REQUIRE((unsigned)def->type <= TUMBLE_JOINT_DISTANCE, "%d is not a type of joint", def->type);
    bool has_length = def->type == TUMBLE_JOINT_DISTANCE;
    made->type = has_length && !is_driven(def->coordinates) ? JOINT_ROD : def->type;
    made->lets_touch = def->lets_bodies_touch != 0;
    const vec3 anchors[] = {vec3_load(def->anchor), vec3_load(has_length ? def->second_anchor : def->anchor)};
    REQUIRE(vec3_is_finite(anchors[0]) && vec3_is_finite(anchors[1]), "its anchor must be finite");
    double length = vec3_length(vec3_sub(anchors[1], anchors[0]));
    REQUIRE(made->type != JOINT_ROD || length > 0, "its two anchors are at one point: make it a ball joint");
    REQUIRE(isfinite(def->multiplier) && isfinite(def->offset), "its multiplier and offset must be finite");
    quaternion frame;
    TRY(frame_of(def, &frame));
    for (u32 side = 0; side < 2; side++) {
        pose own = pose_within(ends[side], (pose){anchors[side], frame});
        made->terms.anchors[side] =
            (wide_quad){own.position.x, own.position.y, own.position.z, side ? def->offset : def->multiplier};
        made->terms.frames[side] =
            (wide_quad){own.orientation.axis.x, own.orientation.axis.y, own.orientation.axis.z, own.orientation.w};
        TRY(take_coordinate(def->coordinates + side, side, side ? 0 : length, made));
    }
    if (made->type == JOINT_ROD)
        made->terms.springs[0].z = length;
    return TUMBLE_OK;
}
