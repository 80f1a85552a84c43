import type { Report } from "./types";

/** FNV-1a over the text, blind to a BOM and to the kind of line end, so that a file and its editor buffer agree. */
export function fingerprint(text: string): string {
  // Only ASCII counts: the editor and the command line may decode a comment differently.
  const plain = text.replace(/\r\n?/g, "\n").replace(/[^\n -~]+/g, "");
  let hash = 0x811c9dc5;
  for (let index = 0; index < plain.length; index++) hash = Math.imul(hash ^ plain.charCodeAt(index), 0x01000193);
  return `${plain.length.toString(16)}-${(hash >>> 0).toString(16)}`;
}

export interface Sourced {
  readonly program: Pick<Report["program"], "sources">;
}

/** Whether `file` now differs from what was run. Undefined for a file that the report knows nothing of. */
export function isStale(report: Sourced, file: string, text: string): boolean | undefined {
  const source = report.program.sources.find((candidate) => candidate.file === file);
  return source && source.fingerprint !== fingerprint(text);
}
