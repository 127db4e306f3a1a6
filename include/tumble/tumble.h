// Tumble's whole C API.
#ifndef TUMBLE_TUMBLE_H
#define TUMBLE_TUMBLE_H

#include "device.h"
#include "diagnostics.h"
#include "forces.h"
#include "generate.h"
#include "particles.h"
#include "scene.h"
#include "snapshot.h"
#include "status.h"
#include "world.h"

#endif
