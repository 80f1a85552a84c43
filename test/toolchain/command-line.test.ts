// Through the built command line.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLI } from "../cli/warpwise";
import { folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, realSystem } from "./real-machine";

function warpwise(args: string[], cwd = ".", env = {}) {
  return spawnSync(process.execPath, [CLI, "--lang", "en", ...args], {
    cwd,
    env: realSystem(env).env,
    encoding: "utf8",
  });
}

describe("warpwise build", () => {
  it("prints the command and the executable, and errors as file:line: message", (context) => {
    needs(context, MACHINE_TOOLKIT, NO_NVCC);
    const at = folderWith({ "-good.cu": "int main() {}", "bad.cu": "__global__ void k() {}\nint main() { k(); }" });
    const good = warpwise(["build", "-o", "out/app", "--arch", "sm_90", "--", "-good.cu"], at());
    expect([good.status, good.stdout, existsSync(at("out/app"))]).toEqual([0, `${at("out/app")}\n`, true]);
    expect(good.stderr).toMatch(/^\$ \S*nvcc .*-arch=sm_90/);
    const bad = warpwise(["build", "./bad.cu"], at());
    expect([bad.status, bad.stdout]).toEqual([1, ""]);
    expect(bad.stderr).toMatch(/^\.\/bad\.cu:2: error: .*must be configured\n {2}A kernel is called like/m);
  });

  it("exits with 2 and the cause when it cannot start", () => {
    const { status, stderr } = warpwise(["build", "absent.cu"]);
    expect([status, stderr.split("\n")[0]]).toEqual([2, "warpwise: There is no file absent.cu."]);
  });
});

describe.skipIf(process.platform !== "linux")("warpwise doctor", () => {
  it("gives up on an nvidia-smi that really hangs, and still reports the rest", () => {
    const at = folderWith({ "nvidia-smi": "#!/bin/sh\ntrap '' TERM\nsleep 600\n" });
    chmodSync(at("nvidia-smi"), 0o755);
    const { status, stdout } = warpwise(["doctor", "--format", "json"], ".", { PATH: `${at()}:${process.env.PATH}` });
    const { checks } = JSON.parse(stdout);
    expect(status).toBe(1);
    expect(checks[0]).toMatchObject({ id: "driver", status: "fail", problem: "driver-hung" });
    expect(checks.map(({ id }) => id)).toEqual(
      expect.arrayContaining(["gpu", "toolkit", "compatibility", "host-compiler", "paths", "cudnn", "smoke-test"]),
    );
    expect(checks.find(({ id }) => id === "toolkit").status).toBe(MACHINE_TOOLKIT ? "ok" : "fail");
  });
});
