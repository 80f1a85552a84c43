// The user's own functions and kernels.
import type { Location } from "../source/file";
import type { Declaration, FunctionDeclaration } from "../syntax/ir";
import { printSpan } from "../syntax/print";
import type { TranslationUnit } from "../syntax/unit";
import { descendants } from "../syntax/walk";
import type { LaunchSite } from "./calls";
import { contains, joinTokens, tokensIn } from "./tokens";

export type Side = "host" | "device" | "both" | "file-scope";

export function isInOwnFile(unit: TranslationUnit, location: Location): boolean {
  return location.file.path === unit.file.path;
}

/** Methods too. */
export function functionsIn(declarations: readonly Declaration[]): FunctionDeclaration[] {
  return declarations.flatMap((each) => {
    if (each.kind === "record") return functionsIn(each.members);
    return each.kind === "function" ? [each] : [];
  });
}

/** Definitions and prototypes, headers included. */
export function kernelsOf(unit: TranslationUnit): FunctionDeclaration[] {
  return functionsIn(unit.declarations).filter(({ space }) => space === "global");
}

/** The kernels that a launch may mean: its namespace and its number of arguments choose among namesakes. */
export function matchingKernels(kernels: readonly FunctionDeclaration[], site: LaunchSite): FunctionDeclaration[] {
  const count = site.args?.after === undefined ? undefined : site.args.starts.filter(Boolean).length;
  const tests = [
    ({ scope }: FunctionDeclaration) => site.qualifier === undefined || scope.at(-1) === site.qualifier,
    ({ parameters }: FunctionDeclaration) => count === undefined || parameters.length === count,
  ];
  return tests.reduce(
    (left, test) => (left.some(test) ? left.filter(test) : left),
    kernels.filter(({ name }) => name === site.name.text),
  );
}

export function printParameters(unit: TranslationUnit, { parameters, isVariadic }: FunctionDeclaration): string[] {
  const print = ({ span }: Declaration): string =>
    unit.isEditable(span) ? joinTokens(tokensIn(unit.locate(span))) : printSpan(unit, span);
  return [...parameters.map(print), ...(isVariadic ? ["..."] : [])];
}

export function printKernel(unit: TranslationUnit, kernel: FunctionDeclaration): string {
  return `__global__ void ${kernel.name}(${printParameters(unit, kernel).join(", ")})`;
}

/** Where the code at `offset` runs. A function that lacks its closing brace reaches to the next declaration. */
export function sideAt(unit: TranslationUnit, offset: number): Side {
  if (unit.unreadableKernels.some(({ location }) => isInOwnFile(unit, location) && contains(location, offset))) {
    return "device";
  }
  const declaration = unit.declarations.findLast(({ span }) => {
    const location = unit.locate(span);
    return isInOwnFile(unit, location) && location.start < offset;
  });
  const [outer, ...inner] = (declaration ? descendants(declaration) : []).flatMap((node) => {
    if (node.kind !== "function" || !node.body) return [];
    const { start, end } = unit.locate(node.body.span);
    return start < offset && (offset < end || (node.isDamaged && !isBalanced(unit, node))) ? [node] : [];
  });
  if (!outer) return "file-scope";
  // A lambda with no qualifier runs where the code round it does.
  const { space } = inner.findLast(({ span }) => unit.tokens(span).includes("__device__")) ?? outer;
  return space === "host" ? "host" : space === "host-device" ? "both" : "device";
}

function isBalanced(unit: TranslationUnit, { span }: FunctionDeclaration): boolean {
  const written = tokensIn(unit.locate(span));
  return written.filter(({ text }) => text === "{").length <= written.filter(({ text }) => text === "}").length;
}
