#include "picture/palette.h"

double light_of_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double srgb_of_light(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static vec3 light_of_oklab(double lightness, double a, double b) {
    vec3 cones = {pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3),
                  pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3),
                  pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3)};
    return vec3_of(vec3_dot(cones, vec3_of(4.0767416621, -3.3077115913, 0.2309699292)),
                   vec3_dot(cones, vec3_of(-1.2684380046, 2.6097574011, -0.3413193965)),
                   vec3_dot(cones, vec3_of(-0.0041960863, -0.7034186147, 1.7076147010)));
}

// The hue is in degrees. What sRGB cannot show loses chroma, and keeps its lightness.
static real3 colour_at(double lightness, double chroma, double hue) {
    double a = chroma * cos(hue * PI / 180), b = chroma * sin(hue * PI / 180);
    vec3 light = light_of_oklab(lightness, a, b);
    while (vec3_reach(vec3_sub(light, vec3_of(0.5, 0.5, 0.5))) > 0.5)
        light = light_of_oklab(lightness, a *= 0.99, b *= 0.99);
    return real3_narrow(light);
}

void palette_fill(picture_stage *stage) {
    // Lightness, chroma and hue. Neighbours differ in lightness too, for grey print and for eyes that confuse hues.
    static const double hues[HUES][3] = {{0.79, 0.135, 72}, {0.62, 0.135, 250}, {0.72, 0.13, 155}, {0.58, 0.14, 310},
                                         {0.88, 0.15, 102}, {0.56, 0.07, 55},   {0.77, 0.11, 355}, {0.8, 0.09, 230},
                                         {0.63, 0.17, 32},  {0.66, 0.1, 205}};
    // From violet through blue and green to yellow, ever lighter at a steady rate.
    for (int i = 0; i < MAP_COLOURS; i++) {
        double share = i / (MAP_COLOURS - 1.0);
        stage->palette[i] = colour_at(0.38 + 0.55 * share, 0.095 + 0.3 * (share - 0.45) * (share - 0.45),
                                      300 - 198 * share * (1.25 - 0.25 * share));
    }
    for (int i = 0; i < HUES; i++)
        stage->palette[MAP_COLOURS + i] = colour_at(hues[i][0], hues[i][1], hues[i][2]);
    stage->palette[WALL_COLOUR] = colour_at(stage->is_dark ? 0.5 : 0.935, 0.006, 250);
    stage->palette[GLASS_COLOUR] = colour_at(stage->is_dark ? 0.7 : 0.52, 0.03, 245);
    stage->palette[PLAIN_COLOUR] = colour_at(0.72, 0, 0);
    for (int i = 0; i < CURVE_POINTS; i++)
        stage->srgb_curve[i] = (float)(255 * srgb_of_light(pow(i / (CURVE_POINTS - 1.0), 2)));
}
