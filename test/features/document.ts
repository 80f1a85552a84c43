import type { ProgramSummary } from "../../server/src/analysis/summary";
import { positionAt, textAt, type Location } from "../../server/src/source/file";
import { createReader } from "../../server/src/syntax/reader";

const reader = await createReader();

export const CURSOR = "‸";

/** Reads text in which ‸ marks the cursor. */
export function read(marked: string, headers: Record<string, string> = {}, path = "/project/main.cu") {
  const load = (wanted: string) => {
    const text = headers[wanted.split(/[\\/]/).at(-1)!];
    return text === undefined ? undefined : { path: wanted, text };
  };
  const unit = reader.read({ path, text: marked.replace(CURSOR, "") }, { includePaths: [], defines: {}, load });
  return { unit, offset: marked.indexOf(CURSOR) };
}

export const NO_FACTS: ProgramSummary = {
  kernels: [],
  launches: [],
  pictureAt: () => undefined,
  rangeAt: () => undefined,
};

/** Such as `main.cu:3 add`. */
export function place(location: Location) {
  return `${location.file.path.split(/[\\/]/).at(-1)}:${positionAt(location.file, location.start).line} ${textAt(location)}`;
}
