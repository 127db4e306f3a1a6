#include "tumble/status.h"

const char *tumble_version(void) {
    return TUMBLE_VERSION;
}
