// The parameters of the far field's kernel, and its twins, for the ORDER that the including file defines.
#pragma once

#include "gravity/multipole/twins.h"

#define FAR_OWN_PARAMETERS \
    OUT(u32, marks), IN(u32, lists), IN(real4, moments), OUT(real4, fields), VALUE(u32, is_of_leaves)
#define FAR_PARAMETERS TREE_PARAMETERS, FAR_OWN_PARAMETERS, RESULT_PARAMETERS

// OF_ORDER(KERNEL, name, ...) declares the kernel name_5, say.
#define ORDERED(name) JOIN(name##_, ORDER)
#define OF_ORDER(declare, name, ...) DECLARE_EXPANDED(declare, ORDERED(name), __VA_ARGS__)
#define DECLARE_EXPANDED(declare, ...) declare(__VA_ARGS__)

OF_ORDER(WARP_TWIN, multipole_far_by_warp, FAR_PARAMETERS)
enum { STRAY_WARPS = 4096 }; // which share the strays among them
OF_ORDER(WARP_TWIN, multipole_stray_by_warp, FAR_PARAMETERS)
OF_ORDER(SIMD_TWIN, multipole_far_simd, 16, FAR_PARAMETERS)
