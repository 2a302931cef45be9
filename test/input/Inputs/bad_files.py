import os
import sys
from pathlib import Path

root = Path(sys.argv[1])
files = root / "files"
files.mkdir(parents=True)
(root / ".git").mkdir()

(files / "good.cu").write_text("void f() { cudaFree(0); }\n")
(files / "binary.cu").write_bytes(bytes(range(256)) * 8)
(files / "cycle.cu").write_text('#include "cycle.cu"\n' * 2)
(files / "nested.cu").write_text("int x = " + "(" * 10000 + "1" + ")" * 10000 + ";")
(files / "deep-templates.cu").write_text("template <int N> struct A : A<N + 1> {};\nA<0> a;\n")
(files / "wide-templates.cu").write_text("""
template <int N, long Id> struct A { A<N - 1, 2 * Id> left; A<N - 1, 2 * Id + 1> right; };
template <long Id> struct A<0, Id> {};
A<40, 1> a;
""")
(files / "macros.cu").write_text(
    "#define M0\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60)) + "M60\n")
with (files / "huge.cu").open("wb") as huge:
    huge.truncate(33 << 20)
os.mkfifo(files / "pipe.cu")

# Each assertion stays under Clang's own limit on steps.
(root / "slow.cu").write_text(
    "constexpr int spin(int n) { for (int i = 0; i < 200000; ++i) n ^= i; return 1; }\n"
    + "".join(f"static_assert(spin({n}), \"\");\n" for n in range(20000)))
