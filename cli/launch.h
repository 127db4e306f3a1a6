// Joining the other processes that mpirun or srun has started.
#pragma once

#include "command.h"

typedef struct launch {
    tumble_team team;
    bool is_joined;                    // with others that were given the same command
    void (*finish)(tumble_team *team); // NULL unless MPI was started
} launch;

// Returns false, after a message, if MPI is there and would not start.
bool launch_join(int argc, char **argv, launch *launch);
void launch_leave(launch *launch);
