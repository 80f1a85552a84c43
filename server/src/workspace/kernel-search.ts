import type { Location } from "../source/file";
import { lexUncached } from "../source/lexer";
import { findKernelName } from "../source/scan";
import type { Workspace } from "./workspace";

export interface FoundKernel {
  readonly name: string;
  readonly location: Location;
}

/** The index holds no positions, so each file is lexed again. */
const MAX_FILES = 30;

/** The workspace's kernels whose names contain `query`; files with that very name first. */
export function kernelsMatching({ index, sources }: Workspace, query: string): FoundKernel[] {
  const matches = (name: string): boolean => name.toLowerCase().includes(query.toLowerCase());
  const others = index.files().filter((file) => index.get(file)?.scan.kernelsDefined.some(matches));
  return [...new Set([...index.definersOf(query), ...others])].slice(0, MAX_FILES).flatMap((path) => {
    const loaded = sources.peek(path);
    if (loaded.kind === "refused") return [];
    const { tokens } = lexUncached(loaded.file);
    return tokens.flatMap(({ text }, at) => {
      const kernel = text === "__global__" ? findKernelName(tokens, at) : undefined;
      return kernel?.hasBody && matches(kernel.name.text) ? [{ name: kernel.name.text, location: kernel.name }] : [];
    });
  });
}
