// Runs a host function that nothing in sight calls, with parameters that are free to choose.
import { invoke } from "../interpreter/calls";
import { membersNamed } from "../interpreter/names";
import { destroy } from "../interpreter/objects";
import { parameterType } from "../interpreter/overloads";
import { contentsOf, temporary, type Place } from "../interpreter/places";
import { Scope } from "../interpreter/scope";
import { bindTemplate } from "../interpreter/templates";
import { namedType } from "../interpreter/type-resolution";
import { INT, typeKey } from "../values/types";
import { numberValue, valueFrom } from "../values/value";
import { isBuffer } from "./buffers";
import type { Host } from "./host";
import type { HostRoot } from "./roots";

export function runRoot(m: Host, { declaration, scope: names }: HostRoot): void {
  const owner = m.program.isRecord(names.at(-1))
    ? namedType(
        m,
        names.map((text) => ({ text })),
      )
    : undefined;
  const record = owner?.kind === "record" ? owner : undefined;
  const scope = (m.scope = new Scope(record?.definition?.scope, record ? undefined : names));
  bindTemplate(m, scope, declaration.templateParameters, []);
  const { commandLine } = declaration;
  const words = commandLine?.kind === "string" ? ["program", ...(commandLine.text.match(/\S+/g) ?? [])] : undefined;
  const args = declaration.parameters.map(({ name, type: syntax }, i): Place => {
    const type = parameterType(m, syntax);
    const isCount = m.isWholeProgram && i === 0;
    if (isCount && words) return temporary(numberValue(INT, words.length));
    const value = valueFrom(isCount ? m.source("count") : m.parameters, type, name);
    if (value.kind === "pointer" && isBuffer(value.memory) && typeKey(type) === "char**")
      Object.assign(value.memory, { isCommandLine: true, words });
    return syntax.kind === "reference" ? m.newHeapCell(name, type, value) : temporary(value);
  });
  const receiver = record && m.newHeapCell("", record, valueFrom(m.parameters, record));
  invoke(m, declaration, scope, { args, receiver });

  const destructor =
    record &&
    membersNamed(m, record, `~${record.name}`)?.declarations.find(
      (member) => member.kind === "function" && member.body,
    );
  if (!receiver || !destructor || destructor === declaration) return;
  m.isSupposing = true;
  destroy(m, receiver, destructor.span);
  m.isSupposing = false;
  m.emit({ kind: "destroyed", object: contentsOf(m, receiver), owner: record.name }, destructor.nameSpan);
}
