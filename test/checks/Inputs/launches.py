"""Print a program that launches one kernel 200 times, and overruns a buffer only the last time.

Usage: launches.py argument|grid|buffer|block|same
"""

import sys

varied = sys.argv[1]
print("""#include "common.h"
__global__ void fill(float *out, int n, int modulus) {
  __shared__ float tile[300];
  tile[threadIdx.x] = 0;%s
  if (int i = INDEX(x); i < n)
    out[(i ^ 1) %% modulus] = 0;%s
}""" % ((" // error: past the end", "") if varied == "block" else ("", " // error: past the end")))
for turn in range(200):
    is_last = turn == 199
    n = size = modulus = 1000
    blocks, threads = 8, 128
    if varied == "argument":
        n, modulus = 1002 if is_last else 2 * turn + 2, 5000
    elif varied == "grid":
        blocks, threads, size = turn + 1, 2, 398
    elif varied == "buffer":
        size = 999 if is_last else 1000 + turn
    elif varied == "block":
        threads = 301 if is_last else turn + 1
    elif is_last:
        size = 999
    print(f"void test{turn}() {{ fill<<<{blocks}, {threads}>>>"
          f"(onDevice<float>({size}), {n}, {modulus}); }}")
