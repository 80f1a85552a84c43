import type { TemplateArgument, TemplateParameter, TypeSyntax } from "../../syntax/ir";
import { constantOf } from "../values/scalar";
import { INT, typeKey, UNKNOWN_TYPE, type Type } from "../values/types";
import { numberValue, valueFrom } from "../values/value";
import { convert } from "./conversions";
import { evaluate } from "./expressions";
import type { Machine } from "./machine";
import { lookUp, lookUpNearby, placeOfName } from "./names";
import { read, temporary } from "./places";
import type { Scope, TemplateValue } from "./scope";
import { resolveType } from "./type-resolution";

const NOWHERE = { chunk: {}, first: 0, last: 0 };
const NO_VALUES: readonly TemplateValue[] = [];

function templateValue(m: Machine, argument: TemplateArgument): TemplateValue {
  if (argument.kind === "value") return { kind: "value", value: evaluate(m, argument.value) };
  if (argument.type.kind === "named") {
    const { name } = argument.type;
    const only = name.length === 1 ? name[0] : undefined;
    const nearby = only && lookUpNearby(m, only);
    if (only && !nearby && m.program.isFunction(only.text)) {
      const templateArguments = templateValues(m, only.templateArguments);
      return { kind: "value", value: { kind: "function", type: UNKNOWN_TYPE, name, templateArguments } };
    }
    const meaning = nearby ?? lookUp(m, name);
    const first = meaning?.kind === "declared" ? meaning.declarations.at(-1)!.kind : meaning?.kind;
    if (first && first !== "type" && first !== "record" && first !== "alias") {
      return { kind: "value", value: read(m, placeOfName(m, { kind: "name", name, span: NOWHERE }, meaning)) };
    }
  }
  return { kind: "type", type: resolveType(m, argument.type) };
}

export function templateValues(m: Machine, args?: readonly TemplateArgument[]): readonly TemplateValue[] {
  if (!args) return NO_VALUES;
  const values: TemplateValue[] = [];
  for (const argument of args) values.push(templateValue(m, argument));
  return values;
}

function keyOf(argument: TemplateValue): string | number {
  if (argument.kind === "type") return typeKey(argument.type);
  if (argument.value.kind === "function") return argument.value.name.map(({ text }) => text).join("::");
  return (argument.value.kind === "number" ? constantOf(argument.value.scalar) : undefined) ?? "?";
}

export function templateKey(values: readonly TemplateValue[]): string {
  let key = "";
  for (let i = 0; i < values.length; i++) key += `${i > 0 ? "," : ""}${keyOf(values[i]!)}`;
  return key;
}

function bindParameter(m: Machine, scope: Scope, parameter: TemplateParameter, given?: TemplateValue): void {
  if (!parameter.type) {
    const type: Type = given?.kind === "type" ? given.type : { kind: "foreign", name: parameter.name };
    return scope.bind(parameter.name, { kind: "type", type });
  }
  const type = resolveType(m, parameter.type);
  const value = given?.kind === "value" ? convert(m, given.value, type) : m.foreignName(`template ${parameter.name}`);
  scope.bind(parameter.name, temporary(value.kind === "function" ? value : convert(m, value, type)));
}

/** Binds each parameter to what was given, deduced or defaulted, in that order, and returns what they came to. */
export function bindTemplate(
  m: Machine,
  scope: Scope,
  parameters: readonly TemplateParameter[] = [],
  given: readonly TemplateValue[],
  deduced?: ReadonlyMap<string, TemplateValue>,
): TemplateValue[] {
  if (parameters.length === 0) return [];
  return m.within(scope, () =>
    parameters.map((parameter, i) => {
      const value =
        given[i] ?? deduced?.get(parameter.name) ?? (parameter.fallback && templateValue(m, parameter.fallback));
      bindParameter(m, scope, parameter, parameter.isPack ? undefined : value);
      return value ?? { kind: "value", value: valueFrom(m.unknown, UNKNOWN_TYPE) };
    }),
  );
}

/** Fills in the template parameters that `pattern` mentions, so that it would equal `actual`. */
export function deduce(
  pattern: TypeSyntax,
  actual: Type,
  parameters: readonly TemplateParameter[],
  deduced: Map<string, TemplateValue>,
): void {
  const learn = (name: string | undefined, value: TemplateValue): void => {
    if (name && !deduced.has(name) && parameters.some((parameter) => parameter.name === name)) deduced.set(name, value);
  };
  if (pattern.kind === "reference") deduce(pattern.to, actual, parameters, deduced);
  else if (pattern.kind === "named" && pattern.name.length === 1 && actual !== UNKNOWN_TYPE) {
    learn(pattern.name[0]!.text, { kind: "type", type: actual });
    const scope = actual.kind === "record" ? actual.definition?.scope : undefined;
    const inner = actual.kind === "record" ? actual.definition?.declaration.templateParameters : undefined;
    pattern.name[0]!.templateArguments?.forEach((argument, i) => {
      const bound = scope?.own(inner?.[i]?.name ?? "");
      if (argument.kind !== "type" || argument.type.kind !== "named") return;
      if (bound?.kind === "type") learn(argument.type.name[0]!.text, bound);
      else if (bound?.kind === "temporary") learn(argument.type.name[0]!.text, { kind: "value", value: bound.value });
    });
  } else if (
    (pattern.kind === "pointer" || pattern.kind === "array") &&
    (actual.kind === "pointer" || actual.kind === "array")
  ) {
    deduce(
      pattern.kind === "pointer" ? pattern.to : pattern.of,
      actual.kind === "pointer" ? actual.to : actual.of,
      parameters,
      deduced,
    );
    if (pattern.kind === "array" && actual.kind === "array" && pattern.length?.kind === "name") {
      learn(pattern.length.name[0]!.text, { kind: "value", value: numberValue(INT, actual.length) });
    }
  }
}

/** Binds a specialisation's own parameters in `scope`, and says whether it is the one for these arguments. */
export function matchesSpecialisation(
  m: Machine,
  scope: Scope,
  {
    templateParameters = [],
    specialisation = [],
  }: { templateParameters?: readonly TemplateParameter[]; specialisation?: readonly TemplateArgument[] },
  actual: readonly TemplateValue[],
): boolean {
  const deduced = new Map<string, TemplateValue>();
  specialisation.forEach((pattern, i) => {
    const value = actual[i];
    if (pattern.kind !== "type" || !value) return;
    if (value.kind === "type") deduce(pattern.type, value.type, templateParameters, deduced);
    else if (pattern.type.kind === "named") deduced.set(pattern.type.name[0]!.text, value);
  });
  bindTemplate(m, scope, templateParameters, [], deduced);
  const wanted = m.within(scope, () => templateKey(templateValues(m, specialisation)));
  return !wanted.includes("?") && wanted === templateKey(actual.slice(0, specialisation.length));
}
