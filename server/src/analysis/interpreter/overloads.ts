import type { FunctionDeclaration, TypeSyntax } from "../../syntax/ir";
import { BUILT_IN_TYPES, DIM3, pointerTo, typeKey, VOID, type Type } from "../values/types";
import type { Machine } from "./machine";
import { scopeOf } from "./names";
import { LIST } from "./objects";
import { Scope, type Declared, type TemplateValue } from "./scope";
import { onceEach } from "../../source/remembering";
import { bindTemplate, deduce, matchesSpecialisation } from "./templates";
import { isVolatile, resolveType } from "./type-resolution";

export interface Overload {
  readonly declaration: FunctionDeclaration;
  /** Holds its template arguments. */
  readonly scope: Scope;
  /** Another declaration of it, which may carry the default arguments. */
  readonly prototype?: FunctionDeclaration;
}

/** An array parameter is a pointer. */
export function parameterType(m: Machine, syntax: TypeSyntax): Type {
  const type = resolveType(m, syntax);
  return type.kind === "array" && syntax.kind !== "reference" ? pointerTo(type.of, isVolatile(syntax)) : type;
}

function fit(parameter: Type, given: Type): number {
  const argument = given.kind === "array" && parameter.kind === "pointer" ? pointerTo(given.of) : given;
  if (typeKey(parameter) === typeKey(argument)) return 4;
  if (argument === LIST && parameter.kind === "foreign" && parameter.name === "initializer_list") return 12;
  if (parameter.kind === "foreign" || argument.kind === "foreign") return 1;
  if (parameter.kind !== argument.kind) return -8;
  if (parameter.kind === "number" && argument.kind === "number") return parameter.isFloat === argument.isFloat ? 3 : 2;
  return parameter.kind === "pointer" && parameter.to === VOID ? 2 : 0;
}

function bind(
  m: Machine,
  declaration: FunctionDeclaration,
  scope: Scope,
  given: readonly TemplateValue[],
  argumentTypes: readonly Type[],
): TemplateValue[] {
  const deduced = new Map<string, TemplateValue>();
  const parameters = declaration.templateParameters ?? [];
  declaration.parameters.forEach(({ type }, i) => {
    const actual = argumentTypes[i];
    const decays = actual?.kind === "array" && type.kind !== "reference";
    if (actual && parameters.length > 0) deduce(type, decays ? pointerTo(actual.of) : actual, parameters, deduced);
  });
  return bindTemplate(m, scope, parameters, given, deduced);
}

/** No number converts to a `float2`, so `min(a, b)` on numbers is not the `min` that a header adds for vectors. */
function needsUnseenOverload(declaration: FunctionDeclaration, argumentTypes: readonly Type[]): boolean {
  return vectorPositionsOf(declaration).some((i) => argumentTypes[i]?.kind === "number");
}

const vectorPositionsOf = onceEach(({ parameters }: FunctionDeclaration) =>
  parameters.flatMap(({ type }, i) => {
    const builtIn = type.kind === "named" ? BUILT_IN_TYPES.get(type.name.at(-1)!.text) : undefined;
    return builtIn?.kind === "record" && builtIn !== DIM3 ? [i] : [];
  }),
);

export function chooseOverload(
  m: Machine,
  meaning: Declared,
  given: readonly TemplateValue[],
  argumentTypes: readonly Type[],
): Overload | undefined {
  const count = argumentTypes.length;
  const only = meaning.declarations.length === 1 ? meaning.declarations[0]! : undefined;
  if (only?.kind === "function" && !only.templateParameters && !only.specialisation && only.parameters.length === count)
    return needsUnseenOverload(only, argumentTypes) ? undefined : { declaration: only, scope: scopeOf(only, meaning) };

  const functions = meaning.declarations.filter((declaration) => declaration.kind === "function");
  const prototypeOf = (declaration: FunctionDeclaration): FunctionDeclaration | undefined =>
    functions.find(
      ({ parameters }) => parameters.length === declaration.parameters.length && parameters[count]?.initialiser,
    );
  const candidates = functions.filter((declaration) => {
    const { parameters, isVariadic, space } = declaration;
    if (space === (m.side === "host" ? "device" : "host") && functions.some((other) => other.space !== space))
      return false;
    return parameters.length > count ? prototypeOf(declaration) : parameters.length === count || isVariadic;
  });

  let best: (Overload & { score: number }) | undefined;
  for (const declaration of candidates) {
    const scope = scopeOf(declaration, meaning);
    let score = declaration.body ? 0.5 : 0;
    if (declaration.specialisation) {
      const primary = candidates.find(
        ({ specialisation, templateParameters }) => !specialisation && templateParameters?.length,
      );
      const actual = primary ? bind(m, primary, new Scope(scope), given, argumentTypes) : given;
      if (!matchesSpecialisation(m, scope, declaration, actual)) continue;
      score += 0.25;
    } else if (
      !meaning.scope?.record?.definition?.declaration.templateParameters ||
      declaration.scope.length === 0 ||
      !declaration.body
    ) {
      if (given.length > (declaration.templateParameters?.length ?? 0) && candidates.length > 1) score -= 16;
      if (!declaration.templateParameters?.length) score += 0.125;
      bind(m, declaration, scope, given, argumentTypes);
    }
    if (candidates.length > 1) {
      m.within(scope, () => {
        declaration.parameters
          .slice(0, count)
          .forEach(({ type }, i) => (score += fit(parameterType(m, type), argumentTypes[i]!)));
      });
    }
    if (!best || score > best.score) best = { declaration, scope, prototype: prototypeOf(declaration), score };
  }
  return best && !needsUnseenOverload(best.declaration, argumentTypes) ? best : undefined;
}
