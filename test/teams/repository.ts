// A git repository that holds the small CMake project in gate/, committed once.
import { execaSync } from "execa";
import { cpSync } from "node:fs";
import { inProject } from "../cli/warpwise";
import type { Files } from "../workspace/project";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];

/** As CMake writes it for that project. */
export function gateDatabase(architectures = ["75"]) {
  const targets = architectures.map((each) => `--generate-code=arch=compute_${each},code=[compute_${each},sm_${each}]`);
  const nvcc = `nvcc -forward-unknown-to-host-compiler -DTILE=32 -I../include ${targets.join(" ")} -x cu`;
  return JSON.stringify([
    ...["scale.cu", "old.cu", "tile.cu", "legacy.cpp"].map((name) => ({ file: `../src/${name}`, command: nvcc })),
    ...["main.cpp", "host.cpp"].map((name) => ({ file: `../src/${name}`, command: "c++ -DTILE=32 -I../include" })),
  ]);
}

export function inGate(files: Files = {}) {
  const project = inProject();
  cpSync("test/teams/gate", project.root, { recursive: true });
  project.write({ ".gitignore": "build\n.bin\n.home\n", ...files });
  const git = (...args: string[]) => execaSync("git", [...IDENTITY, ...args], { cwd: project.root }).stdout;
  const commit = () => {
    git("add", "--all");
    git("commit", "--quiet", "--no-verify", "--message", "A change");
  };
  git("init", "--quiet", "--initial-branch", "main");
  commit();
  return { ...project, git, commit };
}

export const WIDER_BLOCK = { "include/params.h": "#define BLOCK 512\n" };
