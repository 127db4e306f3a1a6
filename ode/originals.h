// ODE's own versions of the calls that this library wraps.
#pragma once

#include <ode/ode.h>

// Contacts aside, these are all of ODE's joints.
#define KNOWN_JOINTS(X) X(Ball) X(Hinge) X(Slider) X(Universal) X(Hinge2) X(Fixed) X(AMotor) X(LMotor) X(Null)
#define UNKNOWN_JOINTS(X) X(PR) X(PU) X(Piston) X(Plane2D) X(DBall) X(DHinge) X(Transmission)

// clang-format off
#define WRAPPED_CALLS(X) \
    X(dWorldCreate) X(dWorldDestroy) X(dWorldStep) X(dWorldQuickStep) \
    X(dBodyCreate) X(dBodyDestroy) X(dBodyEnable) X(dBodySetMovedCallback) \
    X(dBodySetAutoDisableFlag) X(dBodySetAutoDisableAverageSamplesCount) \
    X(dJointCreateContact) X(dJointDestroy) X(dJointGroupEmpty) X(dJointGroupDestroy) X(dJointAttach) \
    X(dJointSetHingeAxis) X(dJointSetHingeAxisOffset) X(dJointSetSliderAxis) X(dJointSetSliderAxisDelta) \
    X(dJointSetHinge2Axes) X(dJointSetFixed) X(dJointSetLMotorAxis) \
    X(dJointSetAMotorAxis) X(dJointSetAMotorMode) X(dJointGetAMotorAngle)
// clang-format on

typedef struct originals {
#define DECLARE(name) __typeof__(name) *(name);
#define DECLARE_CREATION(kind) DECLARE(dJointCreate##kind)
    WRAPPED_CALLS(DECLARE)
    KNOWN_JOINTS(DECLARE_CREATION)
    UNKNOWN_JOINTS(DECLARE_CREATION)
#undef DECLARE_CREATION
#undef DECLARE
} originals;

const originals *original(void);
