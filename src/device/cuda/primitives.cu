#include "device/cuda/primitives.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

// CUB and <<<>>> report through the thread's last error, which an unchecked release may have left set.
static void forget_last_error() {
    cudaGetLastError();
}

cudaError_t cuda_sort(cudaStream_t stream, void *scratch, size_t *scratch_bytes, uint64_t *keys, uint64_t *spare_keys,
                      uint32_t *values, uint32_t *spare_values, uint32_t count, uint32_t key_bits) {
    forget_last_error();
    cub::DoubleBuffer<uint64_t> key_sides(keys, spare_keys);
    cub::DoubleBuffer<uint32_t> value_sides(values, spare_values);
    cudaError_t error = cub::DeviceRadixSort::SortPairs(scratch, *scratch_bytes, key_sides, value_sides, count, 0,
                                                        static_cast<int>(key_bits), stream);
    if (error || key_sides.Current() == keys)
        return error;
    error = cudaMemcpyAsync(keys, spare_keys, count * sizeof *keys, cudaMemcpyDefault, stream);
    return error ? error : cudaMemcpyAsync(values, spare_values, count * sizeof *values, cudaMemcpyDefault, stream);
}

cudaError_t cuda_scan(cudaStream_t stream, void *scratch, size_t *scratch_bytes, uint32_t *values, uint32_t count) {
    forget_last_error();
    return cub::DeviceScan::ExclusiveSum(scratch, *scratch_bytes, values, count, stream);
}

static __global__ void set_condition(cudaGraphConditionalHandle condition, const uint32_t *flag) {
    cudaGraphSetConditional(condition, *flag != 0);
}

cudaError_t cuda_set_condition(cudaStream_t stream, cudaGraphConditionalHandle condition, const uint32_t *flag) {
    forget_last_error();
    set_condition<<<1, 1, 0, stream>>>(condition, flag);
    return cudaGetLastError();
}

cudaError_t cuda_built_capability(int *capability) {
    cudaFuncAttributes attributes = {};
    cudaError_t error = cudaFuncGetAttributes(&attributes, set_condition);
    *capability = attributes.ptxVersion;
    return error;
}
