#!/usr/bin/env python3
"""Show what ten times the files, the kernels in a file or the launches in a function cost."""

import tempfile
from pathlib import Path

from timing import WARPLINT, measure

KERNEL = """__global__ void step{0}(float *out, const float *in, int n) {{
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (i < n) out[i] = tile[255 - threadIdx.x] * {0};
}}
"""
LAUNCH = "  step{0}<<<(n + 255) / 256, 256>>>(a, b, n);\n"
RUN = """cudaError_t run{0}(int n) {{
  float *a = nullptr, *b = nullptr;
  (void)cudaMalloc(&a, n * sizeof(float));
  (void)cudaMalloc(&b, n * sizeof(float));
{1}  (void)cudaFree(a);
  (void)cudaFree(b);
  return cudaGetLastError();
}}
"""


def program(kernels: int = 1, launches: int = 1) -> str:
    return "".join(KERNEL.format(index) + RUN.format(index, LAUNCH.format(index) * launches)
                   for index in range(kernels))


def sources(what: str, count: int) -> list[str]:
    return [program()] * count if what == "files" else [program(**{what: count})]


def main() -> None:
    for what, count in ("files", 10), ("kernels", 100), ("launches", 300):
        costs = []
        for size in count, 10 * count:
            with tempfile.TemporaryDirectory() as folder:
                for index, text in enumerate(sources(what, size)):
                    Path(folder, f"{index}.cu").write_text(text)
                # With the built-in declarations, no large fixed cost hides the growth.
                costs.append(measure([WARPLINT, "--no-cache", "--no-toolkit", folder]))
        small, large = costs
        print(f"{count} to {10 * count} {what}: {large.cpu / small.cpu:.1f} times the time, "
              f"{large.peak_mib / small.peak_mib:.1f} times the memory")


if __name__ == "__main__":
    main()
