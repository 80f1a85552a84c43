// Runs the built command line.
import { execa, type Options } from "execa";
import { fileURLToPath } from "node:url";
import { createProject, type Files } from "../workspace/project";

export const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));
export const PLAIN_ENGLISH = { LC_ALL: "C", NO_COLOR: "1" };

export function warpwise(args: string[], { env, ...options }: Options = {}) {
  return execa(process.execPath, [CLI, ...args], { env: { ...PLAIN_ENGLISH, ...env }, reject: false, ...options });
}

export function inProject(files: Files = {}) {
  const project = createProject(files);
  const run = (...args: string[]) => warpwise(args, { cwd: project.root });
  async function check(...args: string[]) {
    const { stdout, stderr, exitCode } = await run("check", "--format", "json", ...args);
    const report = JSON.parse(stdout);
    const spoken = report.findings
      .filter(({ severity }) => severity !== "hint")
      .map(({ file, line, rule }) => `${file.replaceAll("\\", "/")}:${line} ${rule}`);
    return { ...report, spoken, stderr, exitCode };
  }
  return { ...project, run, check };
}
