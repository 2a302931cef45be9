"""Fail unless warplint gives a file the macros that nvcc gives it, for each of many commands.

nvcc's preprocessor says what each macro is, and a file that asserts as much must be complete.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

MACROS = """__CUDACC__ __CUDA_ARCH__ __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH_FAMILY_SPECIFIC__
    __CUDA_ARCH_LIST__ __CUDA_ARCH_FEAT_SM90_ALL __CUDA_ARCH_FEAT_SM100_ALL __CUDACC_RDC__
    __CUDACC_EWP__ __CUDA_API_VER_MAJOR__ __CUDACC_DEVICE_ATOMIC_BUILTINS__ __cplusplus
    __cpp_pack_indexing CUDA_VERSION N FOUND""".split()
FORWARD = "-forward-unknown-to-host-compiler"
# Each has nvcc's prepended flags, its command's and its appended ones.
COMMANDS = [
    ("", "-arch=sm_90a -dc", ""),
    ("", "-arch=sm_100f -rdc=true -rdc=false", ""),
    ("", "-arch=sm_100a -rdc true", ""),
    ("", "-arch=compute_75 -code=sm_86 -ewp", ""),
    ("", "-gencode arch=compute_80,code=sm_86 -gencode arch=compute_90,code=sm_90a", ""),
    ("", "-arch=sm_90 -arch=sm_80 -DN=1 -Xcompiler -UN,-Ihost -Iown -include found.h", ""),
    ("", f"-arch=sm_80 {FORWARD} -Wp,-DN=2 -UN -Xcompiler -std=c++20 -std=c++17", ""),
    ("-arch=sm_90 -DN=3 -Iown", "-arch=sm_80 -Xcompiler -UN -Ihost -include found.h", "-dlto"),
    ("-gencode arch=compute_75,code=sm_75", "-arch=sm_80 -DN=4", "-UN -DN=5 -arch=sm_86"),
]


def spelled_by_nvcc(flags: list[str], environment: dict[str, str]) -> dict[str, str]:
    """The macros of its pass for the newest architecture."""
    Path("k.cu").write_text("")
    plan = subprocess.run(["nvcc", "--dryrun", "-c", *flags, "k.cu"], env=environment, check=True,
                          capture_output=True, text=True).stderr
    passes = re.findall(r"^#\$ (.*-D__CUDA_ARCH__=(\d+).* -E .*) -o ", plan, re.MULTILINE)
    command = shlex.split(max(passes, key=lambda one: (int(one[1]), "SPECIFIC" in one[0]))[0])
    text = subprocess.run([*command, "-dM"], check=True, capture_output=True, text=True).stdout
    defined = dict(re.findall(r"^#define (\w+) (.*)$", text, re.MULTILINE))
    return {name: defined.get(name, name) for name in MACROS}


def check(prepended: str, command: str, appended: str) -> bool:
    flags = command.split()
    environment = os.environ | {"NVCC_PREPEND_FLAGS": prepended, "NVCC_APPEND_FLAGS": appended}
    assertions = "".join(f'static_assert(same(TEXT({name}), "{value}"), "{name} is {value}");\n'
                         for name, value in spelled_by_nvcc(flags, environment).items())
    Path("k.cu").write_text(
        "#define QUOTE(...) #__VA_ARGS__\n#define TEXT(...) QUOTE(__VA_ARGS__)\n"
        "constexpr bool same(const char *a, const char *b) {\n"
        "  return *a == *b && (!*a || same(a + 1, b + 1));\n}\n" + assertions)
    entry = {"directory": os.getcwd(), "file": "k.cu", "arguments": ["nvcc", *flags, "k.cu"]}
    Path("compile_commands.json").write_text(json.dumps([entry]))
    run = subprocess.run(["warplint", "--format=json", "--no-cache", "-p", ".", "k.cu"],
                         env=environment, capture_output=True, text=True, check=False)
    file = json.loads(run.stdout)["files"][0]
    if file["status"] != "complete":
        print(prepended, command, appended, file, sep="\n")
    return bool(file["status"] == "complete")


for number, folder in enumerate(["own", "host"]):
    Path(folder).mkdir()
    Path(folder, "found.h").write_text(f"#define FOUND {number}\n")
sys.exit(0 if all([check(*command) for command in COMMANDS]) else 1)
