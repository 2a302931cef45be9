"""Print a program with a great many methods, launches, instances or calls, and one fault after."""

import sys

COUNT = 200
HEAD = '#include "common.h"\n'
KERNEL = """{0}__global__ void fill(float *out, int n) {{
  {1}
  if (int i = INDEX(x); i < n) out[i] = 1;{2}
}}
"""
OVERRUN = " // error: past the end"
# Unrolled, this takes more steps than a kernel gets for 200 walks.
BALLAST = "for (int k = 0; k < 60; ++k) __shfl_sync(~0U, k * threadIdx.x % (k + 3), 0);"


def methods() -> str:
    text = "struct Grid {\n  float *cells;\n  Grid() { CHECK(cudaMalloc(&cells, 400)); }\n"
    for index in range(1, COUNT):
        text += f"  void set{index}() {{ CHECK(cudaMemset(cells, {index}, 400)); }} // quiet\n"
    text += "  void last() const { CHECK(cudaMemset(cells, 0, 800)); } // error: past the end\n"
    return text + "  ~Grid() { cudaFree(cells); }\n};\n"


def launches(kernel: str, launch: str) -> str:
    for index in range(1, COUNT + 1):
        size = index * 32 - (index == COUNT)
        call = launch.format(index=index, n=index * 32)
        kernel += f"void run{index}() {{ {call}(onDevice<float>({size}), {index * 32}); }}\n"
    return kernel


def rules(call: str) -> str:
    """Functions that take more steps together than a walk's first budget."""
    body = ("  int sum = 0;\n  for (int i = 0; i < 16; ++i)\n    for (int k = 0; k < 16; ++k)\n"
            "      sum += text[i] * text[k] % (i + k + {0});\n  return sum;\n")
    numbers = range(1, COUNT)
    text = "".join(f"int rule{n}(const char *text) {{\n{body.format(n)}}}\n" for n in numbers)
    calls = "".join(f"  rule{n}(text);\n" for n in numbers)
    return text + f"void parse(const char *text) {{\n{calls}{call}}}\n"


PARSER = KERNEL.format("", "", OVERRUN) + rules("") + """
void run(int size) { fill<<<1, 32>>>(onDevice<float>(size), 32); }
int main(int, char **argv) { parse(argv[1]), run(32), run(31); }
"""
ROUNDS = rules(f"  CHECK(cudaMemset(onDevice<float>(100), 0, 800));{OVERRUN}\n") + """
int main(int, char **argv) { for (int round = 0; round < 10; ++round) parse(argv[1]); }
"""

PROGRAMS = {
    "parser": PARSER,
    "rounds": ROUNDS,
    "methods": methods(),
    "constants": launches(KERNEL.format("", "", OVERRUN), "fill<<<{index}, 32>>>"),
    "blocks": launches(KERNEL.format("", "", OVERRUN), "fill<<<32, {index}>>>"),
    "instances": launches(KERNEL.format("template <int> ", "", OVERRUN),
                          "fill<{index}><<<{index}, 32>>>"),
    "heavy-launches": launches(KERNEL.format("", BALLAST, OVERRUN), "fill<<<32, {index}>>>"),
    "heavy-instances": launches(KERNEL.format("template <int> ", BALLAST, OVERRUN),
                                "fill<{index}><<<{index}, 32>>>"),
}

if __name__ == "__main__":
    print(HEAD + PROGRAMS[sys.argv[1]])
