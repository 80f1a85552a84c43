// A template's arguments: the user's, the launch's, or some to try.
import * as l10n from "@vscode/l10n";
import { GUESS } from "../../analysis/guesses";
import { machineFor } from "../../analysis/harness/signature";
import type { TemplateValue } from "../../analysis/interpreter/scope";
import { namesIn } from "../../analysis/interpreter/shapes";
import { deduce } from "../../analysis/interpreter/templates";
import { namedType, resolveType } from "../../analysis/interpreter/type-resolution";
import { BOOL, FLOAT, INT, typeName, type Type } from "../../analysis/values/types";
import { numberValue } from "../../analysis/values/value";
import type { TemplateParameter } from "../../syntax/ir";
import type { Entry } from "./entries";
import { HarnessRefusal, type PlannedTemplateArgument } from "./types";

export interface Instance {
  readonly values: readonly TemplateValue[];
  readonly planned: readonly PlannedTemplateArgument[];
}

/** A block's tile, its depth, and then a thread's tile, each for 256 threads. */
const NESTED_TILES = [
  [64, 64, 16, 4],
  [64, 64, 4, 16],
];

function spellType(type: Type): string {
  const { declaration, scope } = (type.kind === "record" && type.definition) || {};
  const inner = declaration?.templateParameters?.map(({ name }) => {
    const bound = scope!.own(name);
    return bound?.kind === "type"
      ? spellType(bound.type)
      : bound?.kind === "temporary"
        ? spell({ kind: "value", value: bound.value })
        : "";
  });
  return (
    [...(declaration?.scope ?? []).filter(Boolean), typeName(type)].join("::") +
    (inner?.length ? `<${inner.join(", ")}>` : "")
  );
}

/** Empty where it is not known. */
function spell(argument: TemplateValue | undefined): string {
  if (argument?.kind === "type") return argument.type.kind === "foreign" ? "" : spellType(argument.type);
  const value = argument?.value;
  if (value?.kind === "function") return value.closure ? "" : value.name.map(({ text }) => text).join("::");
  if (value?.kind !== "number" || typeof value.scalar !== "number" || Number.isNaN(value.scalar)) return "";
  return value.type === BOOL ? String(value.scalar !== 0) : String(value.scalar);
}

export function wholeNumberOf(name: string, text: string): number {
  const value = { true: 1, false: 0 }[text] ?? (/^(-?\d+|0x[\da-f]+|\d+e\d+)$/i.test(text) ? Number(text) : NaN);
  if (Number.isSafeInteger(value)) return value;
  throw new HarnessRefusal(l10n.t("{0} needs a whole number, not '{1}'.", name, text));
}

function parse({ code, declaration }: Entry, { name, type }: TemplateParameter, text: string): TemplateValue {
  if (type) return { kind: "value", value: numberValue(INT, wholeNumberOf(name, text)) };
  const parts = text.split("::").map((part) => ({ text: part }));
  const found = namedType(machineFor(code.program, declaration, []), parts);
  if (found) return { kind: "type", type: found };
  throw new HarnessRefusal(l10n.t("{0} needs a type that the file knows, not '{1}'.", name, text));
}

function launchedWith({ declaration, trial }: Entry): (TemplateValue | undefined)[] {
  const parameters = declaration.templateParameters ?? [];
  const { templateArguments = [], args = [] } = trial?.case.scenario ?? {};
  const deduced = new Map<string, TemplateValue>();
  declaration.parameters.forEach(({ type }, i) => args[i] && deduce(type, args[i].type, parameters, deduced));
  return parameters.map(({ name }, i) => [templateArguments[i], deduced.get(name)].find((each) => spell(each) !== ""));
}

/** The likeliest first. There are several only where some number had to be made up. */
export function instancesOf(
  entry: Entry,
  chosen: Readonly<Record<string, string>>,
  inherited: Instance["planned"] = [],
): Instance[] {
  const { code, declaration } = entry;
  const parameters = (declaration.templateParameters ?? []).filter(({ isPack }) => !isPack);
  const launched = launchedWith(entry);
  const given = parameters.map((parameter, i) => {
    const own = Object.hasOwn(chosen, parameter.name) ? chosen[parameter.name] : undefined;
    const kept = inherited.find(({ name, origin }) => name === parameter.name && origin !== "program");
    const text = own ?? (kept?.origin === "user" || !launched[i] ? kept?.text || undefined : undefined);
    const origin: PlannedTemplateArgument["origin"] = own ? "user" : text ? kept!.origin : "program";
    return { value: text === undefined ? launched[i] : parse(entry, parameter, text), origin, text };
  });
  const open = parameters.filter(({ type, fallback }, i) => type && !fallback && !given[i]!.value);
  const isFlat = !namesIn(declaration).has("y") && open.length === 1;
  const guesses = !open[0]
    ? [0]
    : !isFlat
      ? [16, 32, 8, 4]
      : GUESS.isBlockWidth(open[0].name)
        ? [256, 32, 16]
        : [4, 32, 256];
  return [...(open.length > 3 ? NESTED_TILES : []), ...guesses.map((each) => [each])].map((tiles) => {
    const values: TemplateValue[] = [];
    const planned = parameters.map(({ name, type, fallback }, i): PlannedTemplateArgument => {
      const guess = tiles[open.indexOf(parameters[i]!)] ?? tiles.at(-1)!;
      const m = machineFor(code.program, declaration, values);
      const declared = type && resolveType(m, type);
      const bound = m.scope.own(name);
      const byDefault: TemplateValue | undefined =
        bound?.kind === "temporary"
          ? { kind: "value", value: bound.value }
          : bound?.kind === "type"
            ? bound
            : undefined;
      const madeUp: TemplateValue = !declared
        ? { kind: "type", type: FLOAT }
        : { kind: "value", value: numberValue(INT, declared === BOOL ? 1 : declared.kind === "number" ? guess : NaN) };
      const value = given[i]!.value ?? (fallback && byDefault) ?? madeUp;
      values.push(value);
      const written = type?.kind === "named" ? type.name.map(({ text }) => text).join("::") : "auto";
      const text = (!type && given[i]!.text) || spell(value);
      return { name, type: type && written, text, origin: value === madeUp ? "assumed" : given[i]!.origin };
    });
    return { values, planned };
  });
}
