// How calls report failure. The library never prints and never exits.
#ifndef TUMBLE_STATUS_H
#define TUMBLE_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tumble_status {
    TUMBLE_OK = 0,
    TUMBLE_BAD_INPUT = 1,    // an argument, scene or file is wrong, missing or past a limit
    TUMBLE_NO_DEVICE = 2,    // the back end or device asked for is absent or unusable
    TUMBLE_NO_MEMORY = 3,    // on the host or the device
    TUMBLE_IO_ERROR = 4,     // the system refused a write, as on a full disk
    TUMBLE_DEVICE_ERROR = 5, // a driver call failed
    TUMBLE_NON_FINITE = 6,   // the simulation reached infinity or NaN
    TUMBLE_INTERRUPTED = 7,  // the caller asked a run to stop
} tumble_status;

// Why this thread's latest failed call failed. Valid until the thread's next call.
const char *tumble_last_error(void);

// "MAJOR.MINOR.PATCH" of the library in use.
const char *tumble_version(void);

#ifdef __cplusplus
}
#endif
#endif
