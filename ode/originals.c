#include "originals.h"

#include <dlfcn.h>
#include <pthread.h>

static originals found;

// Nothing comes next when ODE was loaded first, and then the first definition is ODE's.
static void *look_up(const char *name) {
    void *next = dlsym(RTLD_NEXT, name);
    return next ? next : dlsym(RTLD_DEFAULT, name);
}

static void find_all(void) {
#define FIND(name) found.name = look_up(#name);
#define FIND_CREATION(kind) FIND(dJointCreate##kind)
    WRAPPED_CALLS(FIND)
    KNOWN_JOINTS(FIND_CREATION)
    UNKNOWN_JOINTS(FIND_CREATION)
}

// On first use, since another library's constructors may make a world before this one's have run.
const originals *original(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_all);
    return &found;
}
