// Times dWorldQuickStep on boxes in columns, with ODE's own stepper and with Tumble's, a step of each in turn.
#include <dlfcn.h>
#include <ode/ode.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UP_STEPS = 10, POINTS = 4 };
static const double DURATION = 0.005;

typedef struct box {
    dGeomID geom;
    dContactGeom points[POINTS]; // with what is under it
    int point_count;
} box;

// The calls that libtumble_ode wraps are made through pointers, so that ODE's side pays nothing for the wrappers.
typedef struct engine {
    const char *name;
    __typeof__(dWorldQuickStep) *step;
    __typeof__(dJointCreateContact) *create_contact;
    __typeof__(dJointAttach) *attach;
    __typeof__(dJointGroupEmpty) *empty;
    dWorldID world;
    dSpaceID space;
    dGeomID ground;
    dJointGroupID contacts;
    box *boxes;
    double *step_times, *cpu_times, *contact_times;
    double depth_sum, depth_count, most_depth;
} engine;

typedef struct job {
    long boxes, steps, height;
} job;

static double milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static void *needed(void *pointer, const char *what) {
    if (!pointer) {
        (void)fprintf(stderr, "cannot get %s\n", what);
        exit(1);
    }
    return pointer;
}

static engine open_engine(const char *name, void *library, job job) {
    engine made = {.name = name,
                   .step = needed(dlsym(library, "dWorldQuickStep"), "ODE's stepper"),
                   .create_contact = dlsym(library, "dJointCreateContact"),
                   .attach = dlsym(library, "dJointAttach"),
                   .empty = dlsym(library, "dJointGroupEmpty"),
                   .world = dWorldCreate(),
                   .space = dSimpleSpaceCreate(NULL),
                   .contacts = dJointGroupCreate(0),
                   .boxes = needed(calloc(job.boxes, sizeof(box)), "memory"),
                   .step_times = needed(calloc(job.steps, sizeof(double)), "memory"),
                   .cpu_times = needed(calloc(job.steps, sizeof(double)), "memory"),
                   .contact_times = needed(calloc(job.steps, sizeof(double)), "memory")};
    dWorldSetGravity(made.world, 0, 0, -9.81);
    made.ground = dCreatePlane(made.space, 0, 0, 1, 0);
    dMass mass;
    dMassSetBox(&mass, 1, 1, 1, 1);
    long side = lround(ceil(sqrt((double)job.boxes / (double)job.height)));
    for (long i = 0; i < job.boxes; i++) {
        ldiv_t column = ldiv(i, job.height), place = ldiv(column.quot, side);
        dBodyID body = dBodyCreate(made.world);
        dBodySetMass(body, &mass);
        dBodySetPosition(body, 1.5 * (double)place.quot, 1.5 * (double)place.rem, 0.9999 * (0.5 + (double)column.rem));
        made.boxes[i].geom = dCreateBox(made.space, 1, 1, 1);
        dGeomSetBody(made.boxes[i].geom, body);
    }
    return made;
}

// Only the box below is tried, since ODE's spaces are slow at these sizes and are not what is timed.
static void collide(engine *engine, job job) {
    dSpaceClean(engine->space);
    for (long i = 0; i < job.boxes; i++) {
        box *box = &engine->boxes[i];
        dGeomID below = i % job.height ? box[-1].geom : engine->ground;
        box->point_count = dCollide(box->geom, below, POINTS, box->points, sizeof *box->points);
        engine->depth_count += box->point_count;
        for (int k = 0; k < box->point_count; k++) {
            engine->depth_sum += box->points[k].depth;
            engine->most_depth = fmax(engine->most_depth, box->points[k].depth);
        }
    }
}

static void take_step(engine *engine, job job, long number) {
    if (number == 0)
        engine->depth_sum = engine->depth_count = engine->most_depth = 0;
    collide(engine, job);
    double start = milliseconds(CLOCK_MONOTONIC);
    engine->empty(engine->contacts);
    dContact contact = {.surface = {.mode = dContactApprox1, .mu = 0.5}};
    for (long i = 0; i < job.boxes; i++)
        for (int k = 0; k < engine->boxes[i].point_count; k++) {
            contact.geom = engine->boxes[i].points[k];
            engine->attach(engine->create_contact(engine->world, engine->contacts, &contact),
                           dGeomGetBody(contact.geom.g1), dGeomGetBody(contact.geom.g2));
        }
    double middle = milliseconds(CLOCK_MONOTONIC), used = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    engine->step(engine->world, DURATION);
    if (number < 0)
        return;
    engine->step_times[number] = milliseconds(CLOCK_MONOTONIC) - middle;
    engine->cpu_times[number] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - used;
    engine->contact_times[number] = middle - start;
}

static int by_value(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) - (*(const double *)first < *(const double *)second);
}

// Frees the times.
static double median_of(double *times, long count) {
    qsort(times, count, sizeof *times, by_value);
    double median = times[count / 2];
    free(times);
    return median;
}

// Gives the median time of a step.
static double report_and_close(engine *engine, job job) {
    double median = median_of(engine->step_times, job.steps);
    printf("%-7s %10.3f %10.3f %14.3f %12.2e %12.2e\n", engine->name, median, median_of(engine->cpu_times, job.steps),
           median_of(engine->contact_times, job.steps), engine->depth_sum / engine->depth_count, engine->most_depth);
    dJointGroupDestroy(engine->contacts);
    dSpaceDestroy(engine->space);
    dWorldDestroy(engine->world);
    free(engine->boxes);
    return median;
}

static long argument(int count, char **words, int place, long fallback) {
    char *end = "";
    long value = place < count ? strtol(words[place], &end, 10) : fallback;
    if (*end || value < 1 || value > 10000000 || count > 4) {
        (void)fprintf(stderr, "usage: %s [BOXES [STEPS [HEIGHT]]], each from 1 to 10000000\n", words[0]);
        exit(2);
    }
    return value;
}

// Any message means that the times are not of what they claim to be.
static void give_up(int number, const char *format, va_list arguments) {
    (void)number;
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    exit(1);
}

int main(int argc, char **argv) {
    job job = {argument(argc, argv, 1, 10125), argument(argc, argv, 2, 100), argument(argc, argv, 3, 5)};
    dInitODE();
    dSetMessageHandler(give_up);
    Dl_info found;
    void *ode = dladdr(dGetConfiguration(), &found) ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    engine own = open_engine("ODE", needed(ode, "ODE's library"), job),
           tumble = open_engine("Tumble", RTLD_DEFAULT, job);
    for (long number = -WARM_UP_STEPS; number < job.steps; number++) {
        take_step(&own, job, number);
        take_step(&tumble, job, number);
    }
    printf("%ld boxes in columns of %ld, %ld steps of %g s; median times in ms, and depths in m\n", job.boxes,
           job.height, job.steps, DURATION);
    printf("%-7s %10s %10s %14s %12s %12s\n", "", "step", "its CPU", "making joints", "mean depth", "most depth");
    double own_time = report_and_close(&own, job), tumble_time = report_and_close(&tumble, job);
    printf("Tumble's step is %.2f times as fast\n", own_time / tumble_time);
    dCloseODE();
    return 0;
}
