// The outputs that need every rank's members.
#pragma once

#include "scene/run/crew/crew.h"

tumble_status crew_gather(crew *crew);
void run_drop_whole(scene_run *run);
