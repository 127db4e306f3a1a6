// Tumble's whole C API.
#ifndef TUMBLE_TUMBLE_H
#define TUMBLE_TUMBLE_H

#include "arrays.h"
#include "batches.h"
#include "blocks.h"
#include "bodies.h"
#include "clusters.h"
#include "contacts.h"
#include "device.h"
#include "diagnostics.h"
#include "domain.h"
#include "fill.h"
#include "forces.h"
#include "generate.h"
#include "grains.h"
#include "gravity.h"
#include "joints.h"
#include "lcp.h"
#include "materials.h"
#include "mesh.h"
#include "particles.h"
#include "picture.h"
#include "rays.h"
#include "robots.h"
#include "scene.h"
#include "shapes.h"
#include "snapshot.h"
#include "status.h"
#include "world.h"

#endif
