// What a compiler must be given to make the GPU code of one document.
import { createHash } from "node:crypto";
import { onceEach } from "../source/remembering";
import type { SourceFile } from "../source/file";
import { compiledWith, usersOf } from "../workspace/links";
import { isHeader } from "../workspace/paths";
import type { DeviceSources } from "./messages";
import type { Session } from "./session";

const digestOf = onceEach(({ text }: SourceFile) => createHash("sha256").update(text).digest("base64"));

/** A header has no code of its own: a template needs the file that instantiates it, and a macro the one that sets it. */
function unitsFor({ workspace: { index } }: Session, file: string): string[] {
  const kernels = index.get(file)?.scan.kernelsDefined ?? [];
  const users = new Set<string>();
  for (const kernel of kernels) {
    const launching = usersOf(index, file, [kernel]);
    if (launching[0] && !launching.some((user) => users.has(user))) users.add(launching[0]);
  }
  return users.size > 0 || !isHeader(file) ? [...users] : compiledWith(index, file).slice(0, 1);
}

export function deviceSourcesOf(session: Session, file: string): DeviceSources {
  const { live, documents } = session;
  const users = unitsFor(session, file).flatMap((user) => live.analysisOf(user).unit ?? []);
  // The index goes by #include lines, whatever #if they stand in.
  const including = users.filter(({ headers }) => headers.some(({ path }) => path === file));
  const units = including.length > 0 ? including : [live.analysisOf(file).unit ?? []].flat();
  const read = units.flatMap((unit) => [unit.file, ...unit.headers]);
  return {
    includers: including.map((unit) => documents.uriOf(unit.file.path)),
    inputs: Object.fromEntries(read.map((each) => [documents.uriOf(each.path), digestOf(each)])),
  };
}
