// The tracer reads a real Python's frames, from a call that has let go of the GIL.
import { execa } from "execa";
import path from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { readProcesses } from "../../toolchain/trace/collect";
import { understandProcess } from "../../toolchain/trace/process";
import { userSite } from "../../toolchain/trace/sites";
import { folderWith, realSystem } from "../toolchain/real-machine";
import { PACKAGE_ROOT } from "./machine";
import { FILTER } from "./recorded";

const PYTHONS = process.env.WARPWISE_TEST_PYTHONS?.split(path.delimiter) ?? ["python3"];
const hasTools = (
  await Promise.all(["g++", "python3"].map((name) => execa(name, ["--version"], { reject: false })))
).every(({ failed }) => !failed);

const at = folderWith({
  "probe.cpp": `#include "platform.h"\n#include "stacks.h"
    WARPWISE_EXPORT int stack() { const int id = warpwise::currentStack(); warpwise::recorder().save(); return id; }`,
  "site-packages/framework.py": "def apply(function):\n    return function()\n",
  "训练 😀.py": `import ctypes, sys, threading
sys.path.append("site-packages")
import framework
stack = ctypes.CDLL("./probe.so").stack
def steps():
    for _ in range(300):
        yield stack()
print(stack())
print(framework.apply(stack))
print(*set(steps()))
thread = threading.Thread(target=lambda: print(stack()))
thread.start(); thread.join()
`,
});

describe.skipIf(!hasTools || process.platform !== "linux")("a script's lines", () => {
  beforeAll(async () => {
    const flags = ["-std=c++17", "-shared", "-fPIC", `-I${path.join(PACKAGE_ROOT, "toolchain", "tracer")}`];
    await execa("g++", [...flags, "probe.cpp", "-o", "probe.so", "-ldl"], { cwd: at() });
  });

  it.for(PYTHONS)("are found under %s, past a framework's, in a generator and in a thread", async (python) => {
    const folder = folderWith({})();
    const script = at("训练 😀.py");
    const { stdout } = await execa(python, [script], { cwd: at(), env: { WARPWISE_TRACE_FOLDER: folder } });
    const records = (await readProcesses(realSystem(), folder))[0];
    const traced = understandProcess(records, { nameOf: String, siteOf: (frames) => userSite(frames, FILTER) }, 0);
    const sites = stdout
      .split("\n")
      .map((ids) => [...new Set(ids.split(" ").map((id) => traced.siteOf(Number(id))?.line))]);
    expect(sites).toEqual([[8], [9], [7], [11]]);
    expect(traced.siteOf(parseInt(stdout)).file).toBe(script);
  });
});
