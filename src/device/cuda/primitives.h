// The parts of the CUDA back end that need C++.
#pragma once

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t cuda_sort(cudaStream_t stream, void *scratch, size_t *scratch_bytes, uint64_t *keys, uint64_t *spare_keys,
                      uint32_t *values, uint32_t *spare_values, uint32_t count, uint32_t key_bits);
cudaError_t cuda_scan(cudaStream_t stream, void *scratch, size_t *scratch_bytes, uint32_t *values, uint32_t count);

// Queues a kernel that turns a graph's conditional node on if the flag is not zero.
cudaError_t cuda_set_condition(cudaStream_t stream, cudaGraphConditionalHandle condition, const uint32_t *flag);

// What the code that this device runs was compiled for, such as 90. It can be older than the device.
cudaError_t cuda_built_capability(int *capability);

#ifdef __cplusplus
}
#endif
