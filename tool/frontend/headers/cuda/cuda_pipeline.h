#pragma once

__device__ void __pipeline_memcpy_async(void *, const void *, size_t, size_t zeros = 0),
    __pipeline_commit(), __pipeline_wait_prior(size_t);
