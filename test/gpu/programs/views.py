# Builds the extension that is named, and prints what becomes of three calls that a quick fix is for.
import json
import sys

import torch
from torch.utils.cpp_extension import load

extension = load(sys.argv[1], [sys.argv[2]])


def on_busy_stream():
    x = torch.zeros(1000, device="cuda")
    extension.doubled(x)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        x.fill_(0)
        torch.cuda._sleep(1_000_000_000)
        x.fill_(1)
        y = extension.doubled(x)
    torch.cuda.synchronize()
    return y, 2 * x


def outcome(call):
    try:
        return "right" if torch.equal(*call()) else "wrong"
    except RuntimeError as error:
        return str(error).splitlines()[0]


table = torch.rand(300, 200, device="cuda")
calls = {
    "slice": lambda: (extension.doubled(table[:, ::2]), 2 * table[:, ::2]),
    "transpose": lambda: (extension.doubled_transpose(table), 2 * table.t()),
    "stream": on_busy_stream,
}
print(json.dumps({name: outcome(call) for name, call in calls.items()}))
