// Checks a project of Python files in this process, as `warpwise check` does.
import { readFileSync } from "node:fs";
import path from "node:path";
import { checkFiles } from "../../server/src/workspace/check";
import { createEngine } from "../../server/src/workspace/engine";
import { fixAll } from "../../server/src/workspace/fix";
import { withPython } from "../../server/src/workspace/python-engine";
import { runToEnd } from "../../server/src/workspace/slices";
import { findTargets } from "../../server/src/workspace/targets";
import { runJob } from "../../server/src/workspace/thread";
import { countKernels, noticesOf } from "../../server/src/workspace/verdict";
import { createWorkspace } from "../../server/src/workspace/workspace";
import { createProject, type Files } from "../workspace/project";

const WASM = path.resolve("dist");

export async function inPython(files: Files) {
  const project = createProject(files);
  const workspace = createWorkspace({ otherwise: { base: project.root, configuration: {} } });
  const engine = withPython(await createEngine(workspace.sources, WASM), workspace.sources, WASM);
  const runners = [{ run: (job, detail) => runJob(engine, job, detail), stop() {} }];
  const report = () =>
    checkFiles(workspace, runToEnd(findTargets([project.root], workspace.projects)), {
      runners,
      detail: { hints: false, texts: true },
    });
  const spoken = ({ findings }) => findings.filter(({ severity }) => severity !== "hint");
  const where = ({ file, cell, line }) => [path.basename(file), cell, line].filter(Boolean).join(":");
  return {
    ...project,
    async check() {
      const made = await report();
      const findings = spoken(made);
      const found = findings.map(({ place, rule }) => `${where(place)} ${rule}`);
      return { ...made, findings, found, kernels: countKernels(made), notices: noticesOf(made) };
    },
    /** Makes the safe fixes, and gives the bytes of one file. */
    async fix(name: string) {
      await fixAll(report, spoken, { given: [project.root], projects: workspace.projects });
      return readFileSync(project.at(name), "utf8");
    },
  };
}

/** As Jupyter saves it. A cell that starts with `md:` is Markdown. */
export function notebook(...cells: string[]) {
  const saved = cells.map((text) => ({
    cell_type: text.startsWith("md:") ? "markdown" : "code",
    metadata: {},
    outputs: [{ output_type: "stream", text: ["__global__ void old(float* v) { v[-1] = 1.0; } é\n"] }],
    source: text.split(/(?<=\n)/),
  }));
  return `${JSON.stringify({ cells: saved, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}

export const UNGUARDED = `extern "C" __global__ void scale(float* v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[i] *= 2.0f;
}
`;
export const GUARDED = UNGUARDED.replace("v[i]", "if (i >= n) return;\n    v[i]");

/** Two lines. */
export function launching(n = 1000, blocks = "(n + 255) // 256") {
  return `n = ${n}; v = cp.zeros(n, dtype=cp.float32)\nkernel((${blocks},), (256,), (v, cp.int32(n)))\n`;
}
