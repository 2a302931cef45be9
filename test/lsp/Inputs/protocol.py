"""Usage: protocol.py EXAMPLE. Talks to the language server as an editor does."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from lsp_client import Client

SERVER = ["warplint", "lsp", "--no-toolkit"]
FAULTY = Path(sys.argv[1]).read_text()
root = Path.cwd()
main = root / "größe 1.cu"


def codes(client, path, text=None):
    if text is not None:
        client.set_text(path, text)
    return [diagnostic["code"] for diagnostic in client.diagnostics(path)]


def at(path, line, character):
    place = {"line": line, "character": character}
    return {"textDocument": {"uri": path.as_uri()}, "position": place,
            "range": {"start": place, "end": place}, "context": {"diagnostics": []}}


def applied(text, action):
    [[edit]] = action["edit"]["changes"].values()
    lines = text.split("\n")
    line, column = edit["range"]["start"]["line"], edit["range"]["start"]["character"]
    lines[line] = lines[line][:column] + edit["newText"] + lines[line][column:]
    return "\n".join(lines)


def test_findings_are_those_of_the_command_line(client):
    client.set_text(main, FAULTY)
    [diagnostic] = client.diagnostics(main)
    assert not main.exists()
    run = subprocess.run(["warplint", "--format=json", sys.argv[1]], capture_output=True)
    [finding] = json.loads(run.stdout)["findings"]
    assert (diagnostic["code"], diagnostic["message"]) == (finding["check"], finding["message"])
    assert diagnostic["range"] == {"start": {"line": 13, "character": 2},
                                   "end": {"line": 13, "character": 8}}
    assert [(one["message"], one["location"]["uri"]) for one in diagnostic["relatedInformation"]
            ] == [(note["message"], main.as_uri()) for note in finding["notes"]]


def test_hovers(client):
    codes(client, main, FAULTY)
    finding, launch, nothing = (client.request("textDocument/hover", at(main, line, 3))
                                for line in (13, 23, 0))
    assert "with count = 257" in finding["contents"]["value"]
    assert "4096) + 255) / 256\n  block   256\n  shared  0 dyn" in (
        launch["contents"]["value"]), launch
    assert nothing is None


def test_actions_fix_and_suppress(client):
    codes(client, main, FAULTY)
    fix, suppress = client.request("textDocument/codeAction", at(main, 13, 0))
    assert "if (i >= count) return;" in applied(FAULTY, fix)
    assert "  // NOLINTNEXTLINE(cuda-missing-bounds-check)\n  out[i]" in applied(FAULTY, suppress)
    assert codes(client, main, applied(FAULTY, fix)) == []
    assert codes(client, main, applied(FAULTY, suppress)) == []


def test_half_typed_code_adds_nothing(client):
    assert len(codes(client, main, FAULTY)) == 1
    typing = FAULTY + "void more() { cudaDeviceSynchronize(); int x = ; }"
    assert codes(client, main, typing) == ["cuda-missing-bounds-check"]
    assert len(codes(client, main, typing.replace("= ;", "= 1;"))) == 2
    codes(client, main, typing)
    client.notify("textDocument/didSave", at(main, 0, 0))
    assert codes(client, main)[1:] == ["cuda-unchecked-call", "partial"]


def test_stale_work_is_dropped(client):
    endless = "#define A(x) x x x x x x x x\nA(A(A(A(A(A(A(A(;))))))))\n"
    for _ in range(20):
        client.set_text(main, endless)
    assert len(codes(client, main, FAULTY)) == 1
    assert client.unread == []


def test_headers_and_configuration_are_watched(client):
    header = root / "shape.cuh"
    header.write_text("const int threads = 32;\n")
    text = ('#include "shape.cuh"\n__global__ void k() {}\n'
            'void f() { k<<<2, threads>>>(); } // NOLINT(*-launch)')
    assert codes(client, main, text) == []
    header.write_text("const int threads = 33;\n")
    assert codes(client, main) == ["cuda-partial-warp"]
    (root / ".warplint.yaml").write_text("chekcs: []\n")
    [failure] = client.diagnostics(main)
    assert "did you mean 'checks'" in failure["message"], failure
    (root / ".warplint.yaml").write_text("checks: -cuda-partial-warp\n")
    assert codes(client, main) == []
    (root / ".warplint.yaml").unlink()
    assert codes(client, main) == ["cuda-partial-warp"]
    unsaved = "const int threads = 64;\ninline void g() { cudaDeviceReset(); }\n"
    assert codes(client, header, unsaved) == ["cuda-unchecked-call"]
    assert codes(client, main) == []
    client.close(header)
    assert codes(client, header) == [] and codes(client, main) == ["cuda-partial-warp"]


def test_an_open_header_shows_what_its_instances_do(client):
    header = root / "launch.cuh"
    template = ("__global__ void k() {}\n"
                "template <int n> void f() { k<<<2, n>>>(); } // NOLINT(*-launch)\n")
    header.write_text(template)
    assert codes(client, header, template) == []
    client.close(header)
    assert codes(client, header) == []
    assert codes(client, main, '#include "launch.cuh"\ntemplate void f<33>();\n') == []
    client.set_text(header, template)
    while not (found := codes(client, header)):
        pass
    assert found == ["cuda-partial-warp"]


def test_malformed_messages(client):
    for body in b"{", b"[]", b"\xff\xfe", b'{"method": "x"}', b'{"jsonrpc": "2.0"}', b"[" * 100000:
        client.send_bytes(body)
        assert client.wait_for(lambda message: "error" in message)["id"] is None
    for method in "didOpen", "didChange", "didSave", "didClose":
        client.notify("textDocument/" + method, {"textDocument": 7})
    assert client.request("textDocument/hover", [1]) is None
    assert client.request("textDocument/unknown", {})["code"] == -32601
    assert len(codes(client, main, FAULTY)) == 1


def test_a_crash_is_reported_and_survived(client):
    client.set_text(main, "#define A(x) x x x x x x x x\nA(A(A(A(A(A(A(A(;))))))))\n")
    while not (workers := [stat.parent.name for stat in Path("/proc").glob("[0-9]*/stat")
                           if parent_of(stat) == client.process.pid]):
        time.sleep(0.005)
    os.kill(int(workers[0]), signal.SIGSEGV)
    assert "the analysis crashed" in client.diagnostics(main)[0]["message"]
    assert codes(client, main, FAULTY) == ["cuda-missing-bounds-check"]


def parent_of(stat):
    try:
        return int(stat.read_text().rpartition(")")[2].split()[1])
    except OSError:
        return 0


for name, test in list(globals().items()):
    if name.startswith("test_"):
        print(name, flush=True)
        session = Client(SERVER, root)
        test(session)
        assert session.stop() == 0

for offered, column in ([], 9), (["utf-16", "utf-8"], 11), (["utf-32"], 8):
    session = Client(SERVER, root, {"general": {"positionEncodings": offered}})
    assert session.server["capabilities"]["positionEncoding"] == (offered or ["utf-16"])[-1]
    session.set_text(main, "void f() {\r\n/* 😀 */ cudaDeviceSynchronize(); }")
    assert session.diagnostics(main)[0]["range"]["start"] == {"line": 1, "character": column}
    assert session.request("textDocument/hover", at(main, 1, column))
    assert not session.request("textDocument/hover", at(main, 1, column - 1))
    session.process.stdin.close()
    assert session.process.wait() == 1
