// How much host memory this process may use. The system grants more than that and kills the process later, so larger
// requests are refused beforehand.
#pragma once

#include <stdint.h>

// The machine's memory, or less under the control group of a container or batch job.
uint64_t memory_limit(void);

// The least `memory.max` on the way up from the version 2 group that the file `membership` names, under `mount`.
uint64_t memory_limit_of_group(const char *membership, const char *mount);
