// Plants one fault in a correct program, lets a run on the CPU say whether it is one, and asks `check`.
import { execaNode } from "execa";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const CLI = path.join(import.meta.dirname, "../dist/cli.cjs");
const KERNEL = /__global__[^;{]*\{[^]*?\n\}/g;

/** What each kind replaces, and whether only inside kernels. No edit moves a line. */
const KINDS = {
  guard: [/if \(\w+ < \w+( && \w+ < \w+)?\) |if \(\w+ >= \w+( \|\| \w+ >= \w+)?\) return;/g, () => "", true],
  barrier: [/__syncthreads\(\);/g, () => ";", true],
  bound: [/(?<=(if \(|; )\w+ )<(?= )/g, () => "<=", true],
  axes: [
    /.*threadIdx\.[xy].*/g,
    (line) => line.replace(/(?<=threadIdx\.)[xy]/g, (axis) => (axis === "x" ? "y" : "x")),
    true,
  ],
  free: [/(\w+\()?cudaFree\w*\([^;\n]*;/g, () => ";", false],
  copy: [/(\w+\()?cudaMemcpy\w*\([^;\n]*;/g, () => ";", false],
};

export function mutantsOf(text) {
  const kernels = [...text.matchAll(KERNEL)].map(({ index, 0: body }) => [index, index + body.length]);
  return Object.entries(KINDS).flatMap(([kind, [pattern, replace, isInKernel]]) =>
    [...text.matchAll(pattern)]
      .filter(({ index }) => !isInKernel || kernels.some(([start, end]) => start <= index && index < end))
      .map(({ index, 0: old }) => ({
        kind,
        line: text.slice(0, index).split("\n").length,
        text: text.slice(0, index) + replace(old) + text.slice(index + old.length),
      })),
  );
}

async function examine(text) {
  const cwd = mkdtempSync(path.join(os.tmpdir(), "warpwise-mutant-"));
  try {
    writeFileSync(path.join(cwd, "main.cu"), text);
    const options = { cwd, reject: false, ipc: false, stdin: "ignore" };
    const run = await execaNode(
      CLI,
      ["--lang", "en", "run", "--emulate", "--no-history", "--time-limit", "60", "main.cu"],
      options,
    );
    const check = await execaNode(CLI, ["check", "--format", "json", "main.cu"], options);
    const findings = JSON.parse(check.stdout).findings.filter(({ severity }) => severity !== "hint");
    const hasRun = run.exitCode === 0 || run.stdout !== "" || /\[[a-z-]+\]$/m.test(run.stderr);
    return { hasRun: hasRun && run.exitCode !== 2, isClean: run.exitCode === 0, output: run.stdout, findings };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/**
 * Returns a judge of the program's mutants, or undefined if the program itself does not run cleanly. A verdict is
 * `found`, `missed`, `harmless`, `not run`, or `contradicted`: an error of which the run shows nothing.
 */
export async function judgeFor(text) {
  const original = await examine(text);
  const known = new Set(original.findings.map(({ line, rule }) => `${line} ${rule}`));
  const judge = async (mutant) => {
    const { hasRun, isClean, output, findings } = await examine(mutant.text);
    const fresh = findings.filter(({ line, rule }) => !known.has(`${line} ${rule}`));
    if (!hasRun) return "not run";
    if (!isClean || output !== original.output) return fresh.length > 0 ? "found" : "missed";
    return fresh.some(({ severity }) => severity === "error") ? "contradicted" : "harmless";
  };
  return original.isClean ? judge : undefined;
}
