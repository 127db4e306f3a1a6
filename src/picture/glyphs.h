// The strokes of a plain sans-serif alphabet.
#pragma once

enum { CAPITAL_HEIGHT = 28 }; // small letters are 20 high, and tails go down to -8

// A width, and then strokes with y upward from the baseline. "M x y" moves the pen and "L x y" draws a line. "A x y rx
// ry from to" draws an arc of an ellipse about x, y between angles in degrees, and "C" does so without lifting the pen.
// What is not printable ASCII is a box.
const char *glyph_strokes(unsigned char letter);
