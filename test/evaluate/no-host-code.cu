// The launch bounds are evaluated before any walk has begun.
// RUN: %verify %s
__global__ void __launch_bounds__(sizeof(int) * 64) bounded() {} // quiet
