// Plants one fault in a correct program, lets a run on the CPU say whether it is one, and asks `check`.
import { execaNode } from "execa";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const CLI = path.join(import.meta.dirname, "../dist/cli.cjs");
const KERNEL = /__global__[^;{]*\{[^]*?\n\}/g;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
/** Lines of output that may differ between two runs: timings, and the program's own path. */
const VARYING = /time|elapsed|sec|\d ?[mu]?s\b|flop|b\/s|bandwidth|speed|took|[\\/]\S+[\\/]/i;
/** Swapped axes are a fault once they cost this many times the sectors. */
const COSTLIER = 1.5;

const below = String.raw`\(?\s*[\w.]+\s*<\s*[\w.]+\s*\)?`;
const past = String.raw`\(?\s*[\w.]+\s*>=\s*[\w.]+\s*\)?`;
const GUARD = String.raw`if\s*\(${below}(&&\s*${below})*\)|if\s*\(${past}(\|\|\s*${past})*\)\s*\{?\s*return`;
const call = (name) => new RegExp(String.raw`(?<=^[ \t]*|; *)(\w+\s*\(\s*)?${name}\w*\([^;]*;`, "gm");
const lineBreaksOf = (old) => old.replace(/[^\n]/g, "");
const swapped = (axis) => (axis === "x" ? "y" : "x");

/** What each kind replaces, and whether only inside kernels. No edit moves a line. */
const KINDS = {
  guard: [new RegExp(GUARD, "g"), (old) => old.replace(/\([^]*\)/, old.includes(">=") ? "(0)" : "(1)"), true],
  barrier: [/__syncthreads\(\)/g, () => "", true],
  bound: [/(?<=(if\s*\(\(?|&&\s*\(?|;\s*)\w+\s*)<(?![<=])/g, () => "<=", true],
  axes: [
    KERNEL,
    (old) => (/threadIdx\.y[^]*\[/.test(old) ? old.replace(/(?<=(threadIdx|blockIdx|blockDim)\.)[xy]/g, swapped) : old),
    true,
  ],
  free: [call("cudaFree"), (old) => `;${lineBreaksOf(old)}`, false],
  copy: [call("cudaMemcpy"), (old) => `;${lineBreaksOf(old)}`, false],
};

export function mutantsOf(text) {
  const code = text.replace(COMMENT, (comment) => comment.replace(/[^\n]/g, " "));
  const kernels = [...code.matchAll(KERNEL)].map(({ index, 0: body }) => [index, index + body.length]);
  return Object.entries(KINDS).flatMap(([kind, [pattern, replace, isInKernel]]) =>
    [...code.matchAll(pattern)]
      .filter(({ index }) => !isInKernel || kernels.some(([start, end]) => start <= index && index < end))
      .filter(({ 0: old }) => replace(old) !== old)
      .map(({ index, 0: old }) => ({
        kind,
        line: code.slice(0, index).split("\n").length,
        text: code.slice(0, index) + replace(old) + code.slice(index + old.length),
      })),
  );
}

function sectorsByKernel(report) {
  const sectors = new Map();
  for (const { kernel, space, transactions } of JSON.parse(readFileSync(report, "utf8")).emulation?.accesses ?? [])
    if (space === "global") sectors.set(kernel, (sectors.get(kernel) ?? 0) + transactions);
  return sectors;
}

async function examine(text, folder, seconds) {
  const cwd = mkdtempSync(path.join(os.tmpdir(), "warpwise-mutant-"));
  try {
    writeFileSync(path.join(cwd, "main.cu"), text.replace(/\bsrand\s*\([^;\n]*;/g, "srand(1);"));
    const options = { cwd, reject: false, ipc: false, stdin: "ignore" };
    const warpwise = (...args) => execaNode(CLI, ["--lang", "en", ...args, "-I", folder, "main.cu"], options);
    const run = await warpwise("run", "--emulate", "--no-history", "--report", "run.json", "--time-limit", seconds);
    const faults = [...run.stderr.matchAll(/^\S+:(\d+): .*\[([a-z-]+)\]$/gm)].map(
      ([, line, rule]) => `${line} ${rule}`,
    );
    const hasGivenUp = run.exitCode !== 0 && faults.length === 0;
    const isCutShort = run.exitCode === 2 || /time limit/i.test(run.stderr) || !existsSync(path.join(cwd, "run.json"));
    if (isCutShort) return undefined;
    const { findings } = JSON.parse((await warpwise("check", "--format", "json")).stdout);
    const lines = run.stdout.split("\n").filter((line) => !VARYING.test(line));
    return {
      faults,
      hasGivenUp,
      output: `${run.exitCode} ${lines.join("\n")}`,
      sectors: sectorsByKernel(path.join(cwd, "run.json")),
      findings: findings.filter(({ severity }) => severity !== "hint"),
    };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/**
 * Returns a judge of the program's mutants, or undefined if the program does not run, or has a fault other than a leak.
 * A verdict is `found`, `missed`, `harmless`, `not run`, or `contradicted`: an error of which the run shows nothing.
 * One that is found `isLoud` if it draws an error or a warning.
 * @param folder Where its headers are.
 */
export async function judgeFor(text, folder = ".", seconds = 60) {
  const original = await examine(text, path.resolve(folder), String(seconds));
  if (!original || original.hasGivenUp || original.faults.some((fault) => !fault.endsWith("memory-leak")))
    return undefined;
  const known = new Set(original.findings.map(({ line, rule }) => `${line} ${rule}`));
  return async (mutant) => {
    const result = await examine(mutant.text, path.resolve(folder), String(2 * seconds));
    if (!result) return { verdict: "not run", shown: [] };
    const fresh = result.findings.filter(({ line, rule }) => !known.has(`${line} ${rule}`));
    const shown = result.faults.filter((fault) => !original.faults.includes(fault));
    if (shown.length === 0 && result.output !== original.output) shown.push("other output");
    const isCostlier = ([kernel, sectors]) => sectors > COSTLIER * original.sectors.get(kernel);
    if (mutant.kind === "axes" && [...result.sectors].some(isCostlier)) shown.push("more sectors");
    const isLoud = fresh.some(({ severity }) => severity !== "info");
    if (shown.length > 0) return { verdict: fresh.length > 0 ? "found" : "missed", shown, isLoud };
    const errors = fresh.filter(({ severity }) => severity === "error").map(({ line, rule }) => `${line} ${rule}`);
    return { verdict: errors.length > 0 ? "contradicted" : "harmless", shown: errors };
  };
}
