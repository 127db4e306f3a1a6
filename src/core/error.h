// Setting and passing up errors.
#pragma once

#include "tumble/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

void error_set(const char *format, ...) PRINTF_LIKE(1);

// Puts "CONTEXT: " before the current message.
void error_prefix(const char *format, ...) PRINTF_LIKE(1);

// Sets the message and gives the status. A macro, so that analysers see that the result is a failure.
#define FAIL(status, ...) (error_set(__VA_ARGS__), (status))

#define TRY(call)                            \
    do {                                     \
        tumble_status tried_status = (call); \
        if (tried_status)                    \
            return tried_status;             \
    } while (0)

// Refuses bad input.
#define REQUIRE(condition, ...)                         \
    do {                                                \
        if (!(condition))                               \
            return FAIL(TUMBLE_BAD_INPUT, __VA_ARGS__); \
    } while (0)

#ifdef __cplusplus
}
#endif
