// The code that an `#if` left out of a unit, but that another build may compile.
import { textAt, type Location } from "../source/file";
import { lexUncached } from "../source/lexer";
import { enclose, unreadBranchesOf } from "../source/stretch";
import { endOfLine, startsDirective } from "../source/token";
import type { Pass } from "./pass";
import type { SidedChunk } from "./sides";
import type { TranslationUnit } from "./unit";

/** Around and inside a declaration that only the host's pass reads as it stands, that pass decides. */
export function findUnreadBranches(device: Pass, host: Pass | undefined, chunks: readonly SidedChunk[]): Location[] {
  const ofHost = chunks.flatMap(({ source, chunk, side }) =>
    side === "host" ? (enclose(source, chunk.start, chunk.end) ?? []) : [],
  );
  const touchesHost = (branch: Location): boolean =>
    ofHost.some(({ file, start, end }) => file === branch.file && start < branch.end && branch.start < end);
  const skippedByHost = host && ofHost.length > 0 ? unreadBranchesOf(host.source) : [];
  return [
    ...unreadBranchesOf(device.source).filter((branch) => !touchesHost(branch)),
    ...skippedByHost.filter(touchesHost),
  ];
}

export function namesIn(branch: Location): TranslationUnit["namesInSkippedCode"] {
  const { tokens } = lexUncached({ path: "", text: textAt(branch) });
  const names: { name: string; location: Location }[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const { kind, text, start, end } = tokens[index]!;
    if (startsDirective(tokens[index]!)) index = endOfLine(tokens, index) - 1;
    else if (kind === "name")
      names.push({ name: text, location: { file: branch.file, start: branch.start + start, end: branch.start + end } });
  }
  return names;
}
