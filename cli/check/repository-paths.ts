import path from "node:path";
import { absolutePath, ancestors, isWithin, realPathOf, statOf, withForwardSlashes } from "../../server/src/api";
import type { Namer } from "../workspace";

/** Names files as a forge does: from the root of the repository that the command runs in, else from its folder. */
export function repositoryNamer(): Namer {
  const here = absolutePath(".");
  const root = [...ancestors(here)].find((folder) => statOf(path.join(folder, ".git"))) ?? here;
  return (file) => withForwardSlashes(path.relative(root, isWithin(root, file) ? file : realPathOf(file))) || ".";
}
