#include "launch.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : -1;
}

// By Open MPI, by MPICH or srun's PMI, or by srun's PMIx.
static bool is_one_of_several(void) {
    return number_in("TUMBLE_MPI") != 0 && (number_in("OMPI_COMM_WORLD_SIZE") > 1 || number_in("PMI_SIZE") > 1 ||
                                            (getenv("PMIX_RANK") && number_in("SLURM_STEP_NUM_TASKS") > 1));
}

static uint64_t hashed(uint64_t hash, const char *text) {
    do
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    while (*text++);
    return hash;
}

// A launcher may as well have been asked for separate runs, each with its own scene, folder or settings.
static bool have_one_job(const tumble_team *team, int argc, char **argv) {
    char folder[PATH_MAX];
    uint64_t hash = hashed(1, getcwd(folder, sizeof folder) ? folder : "");
    for (int i = 0; i < argc; i++)
        if (strcmp(argv[i], "--device") == 0)
            i++;
        else if (strncmp(argv[i], "--device=", strlen("--device=")) != 0)
            hash = hashed(hash, argv[i]);
    uint64_t words[] = {hash >> 1, ~hash >> 1};
    return team->maximum(words, 2, team->context) && words[0] == hash >> 1 && words[1] == ~hash >> 1;
}

bool launch_join(int argc, char **argv, launch *launch) {
    *launch = (struct launch){0};
    if (!is_one_of_several())
        return true;
    void *library = dlopen("libtumble_mpi.so.1", RTLD_NOW | RTLD_GLOBAL); // as MPI's own plug-ins need
    if (!library) {
        report_error(EXIT_DONE, "warning: each process runs alone, since this Tumble has no MPI: %s", dlerror());
        return true;
    }
    bool (*start)(tumble_team *) = dlsym(library, "tumble_mpi_start");
    if (!start || !start(&launch->team)) {
        report_error(EXIT_FAILED, "MPI would not start");
        return false;
    }
    launch->finish = dlsym(library, "tumble_mpi_finish");
    launch->is_joined = launch->team.ranks > 1 && have_one_job(&launch->team, argc, argv);
    return true;
}

void launch_leave(launch *launch) {
    (void)fflush(stdout);
    if (launch->finish)
        launch->finish(&launch->team);
}
