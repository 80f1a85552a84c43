// Installs the dependencies where they are missing, so that a fresh clone needs one command.
// It runs before there are any, and so uses Node alone.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
if (Object.keys(devDependencies).some((name) => !existsSync(`node_modules/${name}/package.json`))) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
