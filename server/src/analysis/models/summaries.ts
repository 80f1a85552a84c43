// What a function does to its arguments, judged from its text, for the calls of it that are not entered.
import type { Declaration, Expression, FunctionDeclaration } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { calleeName, escapes, fatesOfArgument, type Fate } from "../escapes";
import { isStuck } from "../host/evidence";
import type { Host } from "../host/host";
import { contentsOf, fieldOf, forget } from "../interpreter/places";
import { onceEach } from "../../source/remembering";
import type { Source, VariablePlace } from "../values/value";

function fieldIn(place: Expression): string[] {
  if (place.kind === "member") return [place.member.text];
  return place.kind === "index" ? fieldIn(place.base) : place.kind === "cast" ? fieldIn(place.operand) : [];
}

/** The fields that a function assigns or takes the address of, and the calls that it makes. */
const outlineOf = onceEach((declaration: FunctionDeclaration) => {
  const nodes = descendants(declaration);
  const changed = nodes.flatMap((node) => {
    if (node.kind === "assign" || node.kind === "update") return fieldIn(node.target);
    if (node.kind === "variable")
      return node.type.kind === "reference" && node.initialiser ? fieldIn(node.initialiser) : [];
    return node.kind === "unary" && node.operator === "&" ? fieldIn(node.operand) : [];
  });
  return { changed, calls: nodes.filter((node) => node.kind === "call") };
});

class Summary {
  private readonly fates: ReadonlySet<Fate>[] = [];
  private changed?: ReadonlySet<string>;

  constructor(
    private readonly m: Host,
    private readonly declaration: FunctionDeclaration,
  ) {
    m.examined.add(declaration);
  }

  mayKeep(position: number): boolean {
    return escapes(this.fatesAt(position));
  }

  /** Forgets what the function may assign of a variable that it is given by address or by reference. */
  forgetChanges(position: number, place: VariablePlace, source: Source): void {
    const fates = this.fatesAt(position);
    const isFollowed =
      place.type.kind === "record" && !escapes(fates) && !fates.has("lent") && !fates.has("overwritten");
    if (isFollowed) this.forgetFields(place, source);
    else forget(this.m, place, source);
  }

  private forgetFields(place: VariablePlace, source: Source): void {
    const { m, declaration } = this;
    if (place.type.kind !== "record" || contentsOf(m, place).kind !== "aggregate") return forget(m, place, source);
    for (const [name, { type }] of place.type.fields) {
      const field = fieldOf(m, place, name, declaration.span) as VariablePlace;
      if (this.changedFields().has(name) || type.kind === "array" || type.kind === "foreign") forget(m, field, source);
      else if (type.kind === "record") this.forgetFields(field, source);
    }
  }

  private lookUp(name: string): readonly Declaration[] {
    const found = this.m.program.everyNamed(name);
    for (const each of found) if (each.kind === "function") this.m.examined.add(each);
    return found;
  }

  private fatesAt(position: number): ReadonlySet<Fate> {
    return (this.fates[position] ??= fatesOfArgument((name) => this.lookUp(name), this.declaration, position));
  }

  private changedFields(): ReadonlySet<string> {
    if (this.changed) return this.changed;
    const changed = new Set<string>();
    const reached = new Set([this.declaration]);
    for (const each of reached) {
      outlineOf(each).changed.forEach((name) => changed.add(name));
      for (const call of outlineOf(each).calls) {
        const callees = this.lookUp(calleeName(call)).filter((callee) => callee.kind === "function");
        for (const callee of callees) if (callee.body) reached.add(callee);
        const isByReference = (i: number): boolean =>
          calleeName(call) === "swap" || callees.some(({ parameters }) => parameters[i]?.type.kind === "reference");
        const given = [
          ...call.args.filter((_, i) => isByReference(i)),
          ...(call.callee.kind === "member" ? [call.callee.base] : []),
        ];
        for (const name of given.flatMap(fieldIn)) changed.add(name);
      }
    }
    return (this.changed = changed);
  }
}

const summariesOf = onceEach((m: Host) => onceEach((declaration: FunctionDeclaration) => new Summary(m, declaration)));

/** Undefined where knowing more would show nothing, so that edits to the function do not concern its caller. */
export function summaryOf(m: Host, declaration: FunctionDeclaration): Summary | undefined {
  return isStuck(m) ? undefined : summariesOf(m)(declaration);
}
