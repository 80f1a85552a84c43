// Drives dist/cli.cjs as a user would. It needs nothing but Node, so it runs on a GPU machine with no node_modules.
import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "warpwise-gpu-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

const works = (file, ...args) => spawnSync(file, args).status === 0;
const needs = (tool, ...args) => !works(tool, ...args) && `${tool} is absent or does not work on this machine`;

/** Each is false, or the reason to skip. */
export const noGpu = needs("nvidia-smi", "-L") || needs("nvcc", "--version");
export const noProfiler = noGpu || needs("ncu", "--version");
export const noSanitizer = noGpu || needs("compute-sanitizer", "--version");
export const lacksPackage = (name) => noGpu || (!works("python3", "-c", `import ${name}`) && `python3 has no ${name}`);

export const program = (name) => path.join(root, "test", "gpu", "programs", `${name}.cu`);
export const template = (name) => path.join(root, "templates", name, "main.cu");

/** The number of the line that ends in the comment `// mark` or `# mark`. */
export function lineOf(file, mark) {
  const lines = fs.readFileSync(file, "utf8").split(/\r?\n/);
  const index = lines.findIndex((line) => line.endsWith(`// ${mark}`) || line.endsWith(`# ${mark}`));
  if (index < 0) throw new Error(`${file} has no line marked ${mark}`);
  return index + 1;
}

export function execute(file, args) {
  const env = { ...process.env, WARPWISE_CACHE_DIR: path.join(scratch, "cache"), NO_COLOR: "1" };
  return new Promise((resolve) => {
    const child = execFile(file, args, { env, cwd: root, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.end();
  });
}

export function warpwise(...args) {
  return execute(process.execPath, [path.join(root, "dist", "cli.cjs"), "--lang", "en", ...args]);
}

/** Set WARPWISE_GPU_REPORTS to a folder to keep each run's report and output. */
const kept = process.env.WARPWISE_GPU_REPORTS ?? scratch;
fs.mkdirSync(kept, { recursive: true });

export function keep(name, text) {
  fs.writeFileSync(path.join(kept, name), text);
}

/** Gives a command that takes `--report`, and reads that report. */
export async function reportOf(name, command, ...args) {
  const reportFile = path.join(kept, `${name}.json`);
  const result = await warpwise(command, "--report", reportFile, ...args);
  keep(`${name}.txt`, result.stdout + result.stderr);
  if (!fs.existsSync(reportFile)) throw new Error(`No report was written:\n${result.stderr}`);
  return { ...result, reportFile, report: JSON.parse(fs.readFileSync(reportFile, "utf8")) };
}

export const run = (name, ...args) => reportOf(name, "run", ...args);

export function eventsOf({ trace }, kind) {
  const { operation, row, startNs, durationNs } = trace.events;
  return operation
    .map((index, event) => ({
      ...trace.operations[index],
      row: row[event],
      startNs: startNs[event],
      ns: durationNs[event],
    }))
    .filter((event) => event.kind === kind);
}

export function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}
