import type { FunctionDeclaration } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { functionsIn, isInOwnFile, printParameters } from "./functions";
import type { OutlineSymbol, ReferenceOptions } from "./types";

const SPACES: Record<FunctionDeclaration["space"], { kind: OutlineSymbol["kind"]; qualifier: string }> = {
  global: { kind: "kernel", qualifier: "__global__ " },
  device: { kind: "device-function", qualifier: "__device__ " },
  "host-device": { kind: "device-function", qualifier: "__host__ __device__ " },
  host: { kind: "host-function", qualifier: "" },
};

/** The functions defined in the unit's own file. Other C++ tools give an outline of their own. */
export function outline(unit: TranslationUnit, { besideCppTools }: ReferenceOptions = {}): OutlineSymbol[] {
  if (besideCppTools) return [];
  return functionsIn(unit.declarations).flatMap((declaration) => {
    const location = unit.locate(declaration.span);
    if (!declaration.body || !declaration.name || !isInOwnFile(unit, location)) return [];
    const named = unit.locate(declaration.nameSpan);
    const isInside = isInOwnFile(unit, named) && location.start <= named.start && named.end <= location.end;
    const { kind, qualifier } = SPACES[declaration.space];
    const name = [...declaration.scope.filter(Boolean), declaration.name].join("::");
    const detail = `${qualifier}(${printParameters(unit, declaration).join(", ")})`;
    return [{ name, kind, detail, location, nameLocation: isInside ? named : location }];
  });
}
