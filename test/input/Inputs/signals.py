"""A worker that crashes costs only its file, and no worker outlives an interrupted run."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def wait_until(condition):
    for _ in range(600):
        if result := condition():
            return result
        time.sleep(0.05)
    sys.exit("timed out")


def state_and_parent(stat):
    try:
        return stat.read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return ["Z", "0"]


def start():
    run = subprocess.Popen(
        ["warplint", "--no-toolkit", "--no-cache", "-j1", *sys.argv[1:]], text=True,
        stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    [worker] = wait_until(lambda: [stat for stat in Path("/proc").glob("[0-9]*/stat")
                                   if state_and_parent(stat)[1] == str(run.pid)])
    return run, worker


run, worker = start()
os.kill(int(worker.parent.name), signal.SIGSEGV)
out, log = run.communicate()
assert run.returncode == 2 and "slow.cu: not analysed: the analysis crashed" in log, log
assert "good.cu:1" in out, out

before = sorted(Path().rglob("*"))
run, worker = start()
run.send_signal(signal.SIGINT)
assert run.wait() == -signal.SIGINT
wait_until(lambda: state_and_parent(worker)[0] == "Z")
assert sorted(Path().rglob("*")) == before
