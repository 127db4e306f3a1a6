// Moving a camera whose position, target and up are all set. Drags are in heights of the picture, right and down.
#pragma once

#include "point.h"
#include "tumble/tumble.h"

void orbit_circle(tumble_camera *camera, double turn, double rise); // in radians
void orbit_turn(tumble_camera *camera, double right, double down);
void orbit_pan(tumble_camera *camera, double right, double down);
void orbit_zoom(tumble_camera *camera, double notches);

point orbit_forward(const tumble_camera *camera);
double orbit_height_at(const tumble_camera *camera, point place); // the length that the picture's height spans there
