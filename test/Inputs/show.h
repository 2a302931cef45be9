// Puts a value into the output of --dump-trace, as "grid (VALUE,".
#pragma once

__global__ void show() {}
#define SHOW(value) show<<<(value), 1>>>()
