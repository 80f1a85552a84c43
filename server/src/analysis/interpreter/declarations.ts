// Declaring variables and types inside a function.
import type { Declaration, Expression, Span, VariableDeclaration } from "../../syntax/ir";
import { SIZE, UNKNOWN_TYPE, type Type } from "../values/types";
import { aggregateFrom, numberValue, valueFrom, type Value, type VariablePlace } from "../values/value";
import { convert } from "./conversions";
import { copyOf } from "./copying";
import { evaluate, placeOf } from "./expressions";
import { lengthOfInitialiser } from "./literals";
import type { Machine } from "./machine";
import { staticPlace } from "./names";
import { construct, destroy, hasConstructor, needsDestruction } from "./objects";
import { contentsOf, write, type Place } from "./places";
import { Scope, type TemplateValue } from "./scope";
import { templateKey } from "./templates";
import { layOut, resolveType } from "./type-resolution";

export function variableType(m: Machine, { type: syntax, initialiser }: VariableDeclaration): Type {
  const type = resolveType(m, syntax);
  if (type.kind !== "array" || syntax.kind !== "array" || syntax.length) return type;
  const length = initialiser?.kind === "list" ? initialiser.items.length : lengthOfInitialiser(initialiser)! + 1;
  return Number.isNaN(length) ? type : { ...type, length };
}

function isDeduced({ type }: VariableDeclaration): boolean {
  return (type.kind === "pointer" ? type.to : type).kind === "auto";
}

/** `auto i{x}` is `auto i = x`. */
function unbraced(initialiser: Expression): Expression {
  const isBraced = initialiser.kind === "list" && !initialiser.type && initialiser.items.length === 1;
  return isBraced ? initialiser.items[0]!.value : initialiser;
}

function initialise(m: Machine, place: VariablePlace, declaration: VariableDeclaration): void {
  const { initialiser, constructorArguments, span } = declaration;
  const isList = initialiser?.kind === "list" && !initialiser.type;
  const length = place.type.kind === "array" && m.side === "host" ? lengthOfInitialiser(initialiser) : undefined;
  if (length !== undefined)
    return write(m, place, aggregateFrom(m.unknown, place.type, "", new Map([["#size", numberValue(SIZE, length)]])));
  if (initialiser && !(isList && hasConstructor(m, place.type))) {
    return write(m, place, convert(m, copyOf(m, placeOf(m, initialiser), place.type), place.type, initialiser.span));
  }
  const args = constructorArguments ?? (isList ? initialiser.items.map(({ value }) => value) : []);
  construct(
    m,
    place,
    args.map((arg) => placeOf(m, arg)),
    span,
  );
}

/** The value that a global or static variable starts with, if its declaration gives one. */
export function initialValue(m: Machine, declaration: VariableDeclaration, type: Type): Value | undefined {
  if (!declaration.initialiser && !declaration.constructorArguments) return undefined;
  if (declaration.initialiser && isDeduced(declaration)) return evaluate(m, unbraced(declaration.initialiser));
  const place = m.newLocal(declaration.name, type, valueFrom(m.unknown, type));
  initialise(m, place, declaration);
  return contentsOf(m, place);
}

function destroyOnLeaving(m: Machine, place: VariablePlace, span: Span): void {
  (m.scope.cleanups ??= []).push(() => destroy(m, place, span));
}

/** Binds a parameter or a loop variable to what it is given. */
export function bindVariable(m: Machine, declaration: VariableDeclaration, given: Place, declared: Type): void {
  if (declaration.type.kind === "reference" && given.kind !== "temporary") return m.scope.bind(declaration.name, given);
  const takesGivenType = isDeduced(declaration) || declared === UNKNOWN_TYPE;
  const value = copyOf(m, given, takesGivenType ? given.type : declared);
  const type = takesGivenType ? value.type : declared;
  const converted = convert(m, value, type);
  const place = m.newLocal(declaration.name, type, converted);
  m.scope.bind(declaration.name, place);
  m.onDeclare?.(declaration, place.cell);
  m.onWrite?.(place, converted);
  if (declaration.type.kind !== "reference" && needsDestruction(m, type)) destroyOnLeaving(m, place, declaration.span);
}

/** Each instantiation of a function has static variables of its own. */
function instanceOf({ frame, scope }: Machine): string {
  const values = (frame?.declaration.templateParameters ?? []).flatMap(({ name }): TemplateValue[] => {
    const binding = scope.find(name);
    return binding?.kind === "type"
      ? [binding]
      : binding?.kind === "temporary"
        ? [{ kind: "value", value: binding.value }]
        : [];
  });
  return `${frame?.scope.parent?.parent?.record?.key}<${templateKey(values)}>`;
}

function declareVariable(m: Machine, declaration: VariableDeclaration): void {
  const { name, initialiser, span } = declaration;
  if (declaration.isExtern && !declaration.space) return;
  if (declaration.space || (declaration.isStatic && !declaration.isConstant)) {
    return m.scope.bind(name, staticPlace(m, declaration, instanceOf(m)));
  }
  const type = variableType(m, declaration);
  if (initialiser && (declaration.type.kind === "reference" || isDeduced(declaration))) {
    return bindVariable(m, declaration, placeOf(m, unbraced(initialiser)), type);
  }
  const isScalar = initialiser && (type.kind === "number" || type.kind === "pointer");
  const value = isScalar
    ? convert(m, evaluate(m, initialiser), type, initialiser.span)
    : valueFrom(m.unknown, type, name);
  const place = m.newLocal(name, type, value);
  m.scope.bind(name, place);
  m.onDeclare?.(declaration, place.cell);
  if (isScalar) return m.onWrite?.(place, value);
  initialise(m, place, declaration);
  if (!initialiser && !declaration.constructorArguments) m.onUnset?.(declaration, place.cell);
  if (needsDestruction(m, type)) destroyOnLeaving(m, place, span);
  else if (type.kind === "foreign" && m.destroyForeign)
    (m.scope.cleanups ??= []).push(() => m.destroyForeign!(contentsOf(m, place), span));
}

export function declare(m: Machine, declaration: Declaration): void {
  switch (declaration.kind) {
    case "variable":
      return declareVariable(m, declaration);
    case "alias":
      return m.scope.bind(declaration.name, { kind: "type", type: resolveType(m, declaration.type) });
    case "record":
      return m.scope.bind(declaration.name, { kind: "type", type: layOut(m, declaration, new Scope(m.scope), "") });
    case "function":
  }
}
