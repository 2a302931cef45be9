"""Print a program that calls one helper many times, of which only the last call is wrong.

Usage: many-calls.py CHECK [COUNT]
"""

import sys

HEAD = """#include "common.h"
__global__ void fill(float *out, int n) {
  if (int i = INDEX(x); i < n) out[i] = 1;
}
"""

# What `step` does, given its number `k` and whether it is `wrong`.
STEPS = {
    "unchecked-call": """
  cudaError_t status = cudaMemset(device, k, 4); // warning: stored but never read
  if (!wrong) must(status);""",
    "unchecked-launch": """
  fill<<<k, 32>>>(device, k); // warning: nothing checks
  if (!wrong) CHECK(cudaGetLastError());""",
    "device-pointer-on-host": """
  (wrong ? device : managed)[k] = 0; // error: the host writes""",
    "host-pointer-on-device": """
  fill<<<k, 32>>>(wrong ? host : device, k); // error: pageable host memory""",
    "memcpy-direction": """
  cudaMemcpy(wrong ? host : device, host, k, cudaMemcpyHostToDevice); // error: its destination""",
    "size-mismatch": """
  cudaMemset(onDevice<char>(k), 0, k + wrong); // error: past the end""",
    "memory-leak": """
  CHECK(cudaMalloc(&device, k)); // warning: is never freed
  if (!wrong) CHECK(cudaFree(device));""",
    "handle-leak": """
  CHECK(cudaStreamCreate(&stream)); // warning: is never destroyed
  if (!wrong) CHECK(cudaStreamDestroy(stream));""",
    "double-free": """
  device = onDevice<float>(k);
  if (wrong) CHECK(cudaFree(device));
  CHECK(cudaFree(device)); // error: released twice""",
    "use-after-free": """
  device = onDevice<float>(k);
  if (wrong) CHECK(cudaFree(device));
  fill<<<k, 32>>>(device, k); // error: has been released""",
    "mismatched-free": """
  CHECK(cudaFree(onDevice<float>(k) + wrong)); // error: 4 bytes into""",
    "invalid-launch": """
  fill<<<k, wrong ? 1025 : 32>>>(device, k); // error: is 1025""",
    "partial-warp": """
  fill<<<k, 32 + wrong>>>(device, k); // advice: 33 threads""",
    "shared-memory-limit": """
  fill<<<k, 32, wrong ? 50000 : k>>>(device, k); // error: needs 50000 bytes""",
    "grid-too-small": """
  fill<<<k, 32>>>(device, k * 32 + wrong); // error: too small""",
    # The last call reads what the first one queued, and nothing has waited since.
    "missing-sync": """
  fill<<<1, 32, 0, stream>>>(managed + k * 32, 24);
  cudaEvent_t done;
  CHECK(cudaEventCreate(&done));
  CHECK(cudaEventRecord(done, stream));
  host[0] = managed[wrong ? 32 : k * 32 + 24]; // error: may still be writing""",
    # Each chunk has more threads than items, so only the guard keeps it from the next.
    "stream-race": """
  CHECK(cudaStreamCreate(&stream));
  fill<<<1, 32, 0, stream>>>(device + k * 24 - wrong, 24); // error: on another stream""",
}


def program(check: str, count: int) -> str:
    buffers = "float *device, float *managed, float *host, cudaStream_t stream"
    calls = "".join(f"  step({k}, {int(k == count)}, device, managed, host, stream);\n"
                    for k in range(1, count + 1))
    return f"""{HEAD}static void step(int k, bool wrong, {buffers}) {{{STEPS[check]}
}}
int main() {{
  float *device = onDevice<float>(1 << 20), *managed, host[1 << 12];
  cudaStream_t stream;
  CHECK(cudaMallocManaged(&managed, 1 << 22));
  CHECK(cudaStreamCreate(&stream));
{calls}  CHECK(cudaFree(device));
  CHECK(cudaFree(managed));
  CHECK(cudaStreamDestroy(stream));
}}"""


if __name__ == "__main__":
    print(program(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 200))
