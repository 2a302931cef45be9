"""The least of a language client, for tests and benchmarks."""

import json
import queue
import subprocess
import threading
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 180


class Client:
    def __init__(self, command: list[str], root: Path, capabilities: Any = None) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.DEVNULL)
        self.inbox: queue.Queue[Any] = queue.Queue()
        self.unread: list[Any] = []
        self.versions: dict[Path, int] = {}
        self.requests = 0
        threading.Thread(target=self._read, daemon=True).start()
        self.server = self.request("initialize", {
            "processId": None, "rootUri": root.as_uri(), "capabilities": capabilities or {}})
        self.notify("initialized", {})

    def _read(self) -> None:
        stream = self.process.stdout
        assert stream is not None
        length = 0
        while line := stream.readline():
            if line.startswith(b"Content-Length:"):
                length = int(line.split()[1])
            elif not line.strip():
                self.inbox.put(json.loads(stream.read(length)))
        self.inbox.put(None)

    def send_bytes(self, body: bytes) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: Any) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def wait_for(self, is_wanted: Any) -> Any:
        """Give the first such message, and keep the others for later."""
        while not (wanted := [message for message in self.unread if is_wanted(message)]):
            message = self.inbox.get(timeout=PATIENCE_SECONDS)
            if message is None:
                raise EOFError("the server has gone")
            self.unread.append(message)
        self.unread.remove(wanted[0])
        return wanted[0]

    def request(self, method: str, params: Any) -> Any:
        self.requests += 1
        self.send_bytes(json.dumps(
            {"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}).encode())
        reply = self.wait_for(lambda message: message.get("id") == self.requests)
        return reply["result"] if "result" in reply else reply["error"]

    def set_text(self, path: Path, text: str) -> None:
        self.versions[path] = self.versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        if self.versions[path] == 1:
            self.notify("textDocument/didOpen",
                        {"textDocument": {**document, "languageId": "cuda", "text": text}})
        else:
            self.notify("textDocument/didChange",
                        {"textDocument": document, "contentChanges": [{"text": text}]})

    def diagnostics(self, path: Path) -> Any:
        """Wait for those of the file's present version."""
        return self.wait_for(
            lambda message: message.get("method") == "textDocument/publishDiagnostics"
            and message["params"]["uri"] == path.as_uri()
            and message["params"].get("version") == self.versions.get(path)
        )["params"]["diagnostics"]

    def close(self, path: Path) -> None:
        del self.versions[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def stop(self) -> int:
        self.request("shutdown", None)
        self.notify("exit", None)
        return self.process.wait(PATIENCE_SECONDS)
