import path from "node:path";
import { createWorkspace, openPlanner, type HarnessPlan } from "../../server/src/api";
import { createProject, type Files } from "../workspace/project";

export const program = (name: string) => path.join(import.meta.dirname, "programs", `${name}.cu`);

export function plannerOf(file: string) {
  const workspace = createWorkspace({ otherwise: { base: path.dirname(file), configuration: {} } });
  return openPlanner(workspace, file, { file: path.resolve("dist/program.cjs") });
}

/** Of the first of the files. */
export function plannerIn(files: Files | string) {
  const all = typeof files === "string" ? { "a.cu": files } : files;
  return plannerOf(createProject(all).at(Object.keys(all)[0]!));
}

/** A plan on one line: `<<<grid | block | shared>>> buffer[count] …`. */
export function brief({ launch, buffers }: HarnessPlan) {
  const grid = launch?.grid
    .map(({ text }) => text)
    .join(", ")
    .replace(/(, 1)+$/, "");
  const shape = [grid, launch?.block.join("x").replace(/(x1)+$/, ""), launch?.sharedBytes || []].flat().join(" | ");
  return [launch ? `<<<${shape}>>>` : [], buffers.map(({ name, count }) => `${name}[${count.text}]`)].flat().join(" ");
}

export const valuesOf = ({ scalars }: HarnessPlan) =>
  Object.fromEntries(scalars.map(({ name, value }) => [name, value]));
