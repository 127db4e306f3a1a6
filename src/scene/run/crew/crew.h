// A run on several ranks. Rank 0 has the run loop and the files, and gives orders, which every rank then carries out.
#pragma once

#include "scene/run/run.h"
#include "team/threads.h"
#include "world/world.h"

typedef enum order {
    ORDER_END,
    ORDER_SCENE,
    ORDER_BUILD,
    ORDER_STEP,
    ORDER_REFRESH,
    ORDER_MEASURE, // gravity's error
    ORDER_JOB,     // see outputs.h
    ORDER_KINDS
} order;

typedef struct crew {
    team team;
    tumble_device_def device;
    const tumble_scene *scene;
    tumble_scene *own_scene;
    tumble_world *part; // or slice
    u64 member_count;   // of all the ranks, as the last order left it
    double initial_energy;

    // On rank 0.
    thread_team *threads;
    const struct output_job *job; // while it is being done
    tumble_gravity_report gravity;
    u64 bytes_in_steps;
} crew;

// By space, and not by world.
static inline bool run_is_split(const scene_run *run) {
    return run->crew && run->crew->part && !run->crew->part->slicers;
}

// orders.c
tumble_status crew_open(const tumble_team *link, const tumble_device_def *device, crew *crew); // close it regardless
void crew_close(crew *crew);
tumble_status crew_order(crew *crew, order order, u64 amount);
tumble_status crew_refresh(crew *crew, unsigned wanted);
void crew_end(crew *crew, tumble_status status);                         // the other ranks' tumble_assist returns it
tumble_status crew_call_off(const tumble_team *link, tumble_status why); // the same, for one that was never opened

// limits.c
tumble_status crew_check_scene(const tumble_scene *scene, u32 ranks);
