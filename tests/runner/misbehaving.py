"""A target that is right, but for the misbehaviour named by its first argument.

It meets the last word of base cell 4 with it. It notes the id of each process in the file named second.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

HOW, IDS = sys.argv[1], Path(sys.argv[2])
SLEEPER = [sys.executable, "-c", "import time; time.sleep(120)"]


def note(process_id):
    with IDS.open("a") as file:
        print(process_id, file=file)


def send(message):
    print(json.dumps(message), flush=True)


def answer(item):
    prefix = int(item["word"]) >> 60
    return {"ok": prefix - 1} if 1 <= prefix <= 12 else {"rejected": "no base cell"}


def misbehave(reply):
    if HOW in ("crashes", "always-crashes"):
        sys.exit("boom \x1b[2J")
    elif HOW == "is-killed":
        os.kill(os.getpid(), 9)
    elif HOW == "hangs":
        note(subprocess.Popen(SLEEPER, start_new_session=True).pid)
        time.sleep(120)
    elif HOW == "crashes-leaving-a-child":
        note(subprocess.Popen(SLEEPER).pid)
        os._exit(3)
    elif HOW == "floods-lines":
        while True:
            print("spam")
    elif HOW == "floods-one-line":
        while True:
            sys.stdout.write("x" * 65536)
    elif HOW == "floods-its-log":
        sys.stderr.write("x" * 5_000_000)
    elif HOW == "prints-noise":
        print("loading tables")
    elif HOW == "answers-twice":
        send(reply)
    elif HOW == "answers-out-of-turn":
        reply["id"] += 1
    elif HOW == "drops-a-result":
        reply["results"].pop()
    elif HOW == "garbles":
        sys.stdout.buffer.write(b"\xff{")
    elif HOW == "crashes-on-batches" and len(reply["results"]) > 1:
        sys.exit(1)


note(os.getpid())
input()
if HOW == "exits-at-once":
    sys.exit("missing libfoo")
if HOW == "never-greets":
    time.sleep(120)
protocol = 2 if HOW == "speaks-protocol-2" else 1
send(
    {"protocol": protocol, "name": "evil \x1b]0;title\x07", "version": "1", "operations": ["word_base_cell"]}
)
for request in map(json.loads, sys.stdin):
    reply = {"id": request["id"], "results": [answer(item) for item in request["items"]]}
    if HOW == "always-crashes" or {"word": os.environ["TRIGGER"]} in request["items"]:
        misbehave(reply)
    send(reply)
