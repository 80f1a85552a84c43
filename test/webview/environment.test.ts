import { describe, expect, it } from "vitest";
import { press, textOf, usePanel } from "./harness/suite";
import { ENVIRONMENT_SCENES, environmentScene, HEALTHY, TOO_NEW, withNoCard } from "./samples/doctor";

const open = usePanel();

describe("the Environment page", () => {
  it("starts with the root cause, and copies its cure exactly", async () => {
    const panel = await open(ENVIRONMENT_SCENES["environment-broken"]);
    expect((await textOf(panel)).trim()).toMatch(/^CUDA 13.0 needs driver 580/);
    await press(panel, "Copy");
    expect(await panel.sent()).toEqual([{ type: "copy", text: TOO_NEW.checks[0]!.command }]);
  });

  it("with no card, starts with what a run on the CPU needs", async () => {
    expect(await textOf(await open(ENVIRONMENT_SCENES["environment-no-card"]), ".boxed")).toMatch(
      /run on the CPU.*New project$/,
    );
    const report = withNoCard({ id: "toolkit", title: "Toolkit", status: "fail", summary: "No nvcc.", fix: "Get it." });
    expect(await textOf(await open(environmentScene({ report })), ".boxed")).toMatch(
      /^No nvcc. Get it.*then run on the CPU/,
    );
  });

  it("shows which link does not fit, and the toolkits on either side of the driver's ceiling", async () => {
    const panel = await open(ENVIRONMENT_SCENES["environment-broken"]);
    expect(await textOf(panel, ".chain")).toContain("does not fit Toolkit CUDA 13.0");
    expect(await textOf(panel, ".ceiling")).toMatch(
      /^Toolkit 13.0 in use newer than the driver The driver's ceiling: CUDA 12.4 Toolkit 12.2/,
    );
    expect(await textOf(panel, "#toolkits")).toContain("CUDA_HOME missing folder /usr/local/cuda-11.8");
  });

  it("orders versions as numbers", async () => {
    const toolkits = [{ ...HEALTHY.toolkits[0]!, version: "12.10" }];
    expect(
      await textOf(await open(environmentScene({ report: { ...HEALTHY, toolkits } })), ".ceiling .above"),
    ).toContain("12.10");
  });

  it("follows the GPU, largest process first, and leaves out what nvidia-smi did not give", async () => {
    const panel = await open(ENVIRONMENT_SCENES["environment-healthy"]);
    expect(await textOf(panel, "#gpus")).toMatch(/6.25 GiB \/ 8 GiB.*37%.*61 °C.*python3 PID 4242 6 GiB Xorg/);
    await panel.post({
      type: "gpuStatus",
      status: { kind: "ok", gpus: [{ index: 0, name: "Old GPU", utilizationPercent: 0 }], processes: [] },
    });
    expect(await textOf(panel, "#gpus")).toBe("GPU now 0 Old GPU Utilisation 0%");
  });

  it("offers the smoke test and the report", async () => {
    const panel = await open(ENVIRONMENT_SCENES["environment-healthy"]);
    for (const name of ["Smoke test", "Copy report", "Check again"]) await press(panel, name);
    expect(await panel.sent()).toEqual(
      ["smokeTest", "copyEnvironmentReport", "checkEnvironment"].map((action) => ({ type: "action", action })),
    );
  });

  it("says why there is no report", async () => {
    expect(await textOf(await open(environmentScene({ isTrusted: false })))).toContain("not trusted");
    expect(await textOf(await open(environmentScene({ error: "The disk is full." })))).toMatch(
      /The disk is full.*Check now/,
    );
  });
});
