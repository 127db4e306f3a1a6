// Colours, which are worked out in Oklab (Ottosson 2020), where equal steps look equal.
#pragma once

#include "picture/stage.h"

double light_of_srgb(double value);

// Fills the stage's palette and its curve from light to sRGB.
void palette_fill(picture_stage *stage);
