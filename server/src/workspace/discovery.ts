// Finds the source files below a folder.
import * as l10n from "@vscode/l10n";
import { readdirSync, type Dirent } from "node:fs";
import path from "node:path";
import { describeFileError } from "./disk";
import { isWithin, realPathOf, statOf } from "./paths";
import type { Problem } from "./results";

export type Discovery =
  | { readonly kind: "file"; readonly file: string }
  /** Lets a caller pause or give up in a huge tree that holds no CUDA file. */
  | { readonly kind: "folder"; readonly folder: string }
  | { readonly kind: "problem"; readonly problem: Problem };

export interface DiscoveryOptions {
  isWanted(file: string): boolean;
  isExcluded(file: string): boolean;
  readonly isShallow?: boolean;
}

/** Hidden folders, and those that package managers and CMake fill, hold nothing that the user wrote. */
export function isSkippedFolder(name: string): boolean {
  return name.startsWith(".") || ["node_modules", "CMakeFiles", "_deps", "site-packages"].includes(name);
}

const TOOLKIT_MARKS = ["cuda_runtime_api.h", "crt"];

/** In a fixed order. Links are followed last, so that a file goes by its own name where it has one below `root`. */
export function* discover(root: string, options: DiscoveryOptions): Generator<Discovery> {
  const visited = new Set<string>();
  const links: string[] = [];

  function* visit(folder: string, real: string): Generator<Discovery> {
    if (visited.has(real)) return;
    visited.add(real);
    yield { kind: "folder", folder };
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      yield { kind: "problem", problem: { file: folder, message: describeFileError(error), isRefusal: true } };
      return;
    }
    // A copy of the toolkit's headers, as in a conda environment.
    if (folder !== root && TOOLKIT_MARKS.every((mark) => entries.some(({ name }) => name === mark))) return;
    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && statOf(file)?.isDirectory());
      const isWanted = isFolder ? !options.isShallow && !isSkippedFolder(entry.name) : options.isWanted(file);
      if (!isWanted || options.isExcluded(file)) continue;
      if (entry.isSymbolicLink()) links.push(file);
      else if (isFolder) yield* visit(file, path.join(real, entry.name));
      else yield* visitFile(file, path.join(real, entry.name));
    }
  }

  function* visitFile(file: string, real: string): Generator<Discovery> {
    if (!visited.has(real)) yield { kind: "file", file };
    visited.add(real);
  }

  yield* visit(root, realPathOf(root));
  for (const link of links) {
    const real = realPathOf(link);
    if (!statOf(link)?.isDirectory()) yield* visitFile(link, real);
    else if (!isWithin(real, realPathOf(path.dirname(link)))) yield* visit(link, real);
    else {
      const message = l10n.t("This link leads back to a folder that contains it, so it was not followed.");
      yield { kind: "problem", problem: { file: link, message, isRefusal: false } };
    }
  }
}
