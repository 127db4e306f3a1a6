// Scenes: reading one, making its world, and running it to a folder of results. docs/scenes.md lists the keys.
#ifndef TUMBLE_SCENE_H
#define TUMBLE_SCENE_H

#include "robots.h"
#include "team.h"

#ifdef __cplusplus
extern "C" {
#endif

// Never changes once loaded, so threads may share one.
typedef struct tumble_scene tumble_scene;

typedef enum tumble_notice_kind {
    TUMBLE_NOTE = 0,    // a choice that was made, such as the time step
    TUMBLE_WARNING = 1, // something that may spoil the results
} tumble_notice_kind;

// Called on the thread that is loading, building, stepping or running the scene. The message lasts for the call.
typedef void tumble_notice_callback(tumble_notice_kind kind, const char *message, void *context);

// Called now and then while a fill settles. Returning false ends the build with TUMBLE_INTERRUPTED.
typedef bool tumble_settling_callback(void *context);

typedef struct tumble_scene_def {
    size_t size;
    const char *path;            // names the scene in messages; relative paths inside start from its folder
    const char *text;            // YAML or JSON to read instead of the file, and then `path` may be NULL
    const char *const *settings; // each "KEY.PATH=VALUE", applied in order
    size_t setting_count;
    tumble_notice_callback *notice; // may be NULL; the scene keeps it, and its context
    void *notice_context;
    bool skip_settling;                 // leave fills as they are placed, for a quick look at the world
    tumble_settling_callback *settling; // may be NULL; it is kept too, and is given `notice_context`
} tumble_scene_def;

static inline tumble_scene_def tumble_default_scene(const char *path) {
    tumble_scene_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.path = path;
    return def;
}

// Checks every key and value, and reads meshes, clumps, paths and robots. Snapshots are not opened until the scene is
// built, unless it leaves its time step to be chosen.
tumble_status tumble_scene_load(const tumble_scene_def *def, tumble_scene **scene);
void tumble_scene_destroy(tumble_scene *scene); // NULL is allowed

// The scene as YAML, with settings applied, defaults filled in and paths made absolute.
const char *tumble_scene_text(const tumble_scene *scene);

// The step at which the scene ends.
uint64_t tumble_scene_steps(const tumble_scene *scene);

// Makes the scene's world, at step 0, on `device` (NULL: the default).
tumble_status tumble_scene_build(const tumble_scene *scene, const tumble_device_def *device, tumble_world **world);

// As tumble_step on a world built from the scene, or restored from a save of one, with its events and pours.
tumble_status tumble_scene_step(const tumble_scene *scene, tumble_world *world, uint64_t steps);

// Robots are numbered from 0 in the scene's order; NULL past the last.
const char *tumble_scene_robot_name(const tumble_scene *scene, size_t index);

// One of those, in a world built from the scene. `placed` is good for as long as the scene lasts.
tumble_status tumble_scene_find_robot(const tumble_scene *scene, const tumble_world *world, const char *name,
                                      tumble_placed_robot *placed);

typedef struct tumble_scene_report {
    size_t size;           // the caller sets this to sizeof(tumble_scene_report)
    uint64_t memory_bytes; // on the device; an upper estimate
    double stable_step;    // an estimate of the largest; infinite when nothing limits it
    char stable_step_basis[256];
    uint64_t particles, grains, walls;
    uint64_t grains_to_pour; // about, over the whole run
    uint64_t bodies, joints; // dynamic bodies; both count those of robots
    uint64_t robots;
    // For bodies among grains: the steps to a body step at the start, and the most that are safe, or else 0.
    uint64_t solver_every, safe_solver_every;
    uint64_t safe_gravity_every; // the largest, in steps; 0 without mutual gravity
} tumble_scene_report;

// Looks over a world built from the scene, which costs about three steps and changes nothing.
tumble_status tumble_scene_check(const tumble_scene *scene, tumble_world *world, tumble_scene_report *report);

// What to do with results that are already in the output folder.
typedef enum tumble_earlier_results {
    TUMBLE_EARLIER_REFUSE = 0,
    TUMBLE_EARLIER_RESUME = 1,    // go on from their checkpoint or, if there is none yet, from the beginning
    TUMBLE_EARLIER_OVERWRITE = 2, // delete them, and nothing else in the folder
} tumble_earlier_results;

typedef struct tumble_run_report {
    size_t size;         // the caller sets this to sizeof(tumble_run_report)
    uint64_t first_step; // where this call took up the run
    uint64_t step;
    uint64_t last_step;
    double time;
    double seconds;        // of wall time since first_step
    uint64_t count;        // of particles, grains and dynamic bodies
    double initial_energy; // at step 0
    double energy;         // in the latest log row that this call wrote, or NaN
    bool has_grains;       // so contacts take energy away
    uint64_t bodies;       // the dynamic ones, whose contacts and joints do too
    // The multipole method's 90th-percentile force error, the worst of the times that this call sampled it.
    uint64_t force_samplings;
    double force_error, tolerance;
    int32_t ranks;       // how many devices or processes share the run
    uint64_t bytes_sent; // by rank 0 to the others, within steps
} tumble_run_report;

// Called at the start, then several times a second, or after each step if steps take longer.
// Returning false stops the run.
typedef bool tumble_run_callback(const tumble_world *world, const tumble_run_report *report, void *context);

// Whether a run on several ranks writes its checkpoints and VTKHDF snapshots in shards: each is then an index, and
// needs the folder NAME.shards beside it.
typedef enum tumble_sharding {
    TUMBLE_SHARD_AUTO = 0, // above TUMBLE_SHARDS_ABOVE particles and grains, if every rank can reach the folder
    TUMBLE_SHARD_ALWAYS = 1,
    TUMBLE_SHARD_NEVER = 2,
} tumble_sharding;

enum { TUMBLE_SHARDS_ABOVE = 10000000 };

typedef struct tumble_run_def {
    size_t size;
    const char *output; // the folder, made if absent
    tumble_device_def device;
    tumble_earlier_results earlier_results;
    tumble_run_callback *progress; // may be NULL
    void *context;
    // NULL, or the place of the caller's world, which is then run and left as the run ends. It must be built from the
    // scene, with no step taken and nothing added or removed, unless a checkpoint is resumed: that replaces it.
    tumble_world **world;
    // To run on several devices of `device`'s back end, their indices. One may be named twice. The world is then split
    // among them, and the callback sees the first part, and may read only its device, clock and counts.
    const int32_t *devices;
    int32_t device_count;
    bool pins_split;         // each device keeps its first share, rather than one that follows measured time
    const tumble_team *team; // or, to run on several processes, rank 0's team; see team.h
    tumble_sharding sharding;
} tumble_run_def;

static inline tumble_run_def tumble_default_run(const char *output) {
    tumble_run_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.output = output;
    def.device = tumble_default_device();
    return def;
}

// Runs the scene to its end and writes its outputs. When the callback stops it, it writes a checkpoint and returns
// TUMBLE_INTERRUPTED. `report` (may be NULL) says how far the run got, whatever the status.
tumble_status tumble_run(const tumble_scene *scene, const tumble_run_def *def, tumble_run_report *report);

#ifdef __cplusplus
}
#endif
#endif
