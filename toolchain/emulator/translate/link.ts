import { parsePtx } from "../ptx/parse";
import type { Declaration, Linkage, PtxFunction } from "../ptx/tree";
import { markBlindAtomics } from "./blind-atomics";
import { CallGraph } from "./call-graph";
import { flatten, type Unit } from "./flatten";
import { addLocal, splitDepot } from "./frames";
import { fuseProducts } from "./fusion";
import type { Routine, Value, Variable } from "./routine";
import { Sites } from "./sites";
import { declareVariable, initialise } from "./variables";
import { rejoinVectors } from "./vectors";

export interface Program {
  routines: Routine[];
  variables: Variable[];
  sites: Sites;
  calls: CallGraph;
}

/**
 * Reads one module: one PTX text, or several that are linked as relocatable device code. `isLibrary` says whether a
 * file is the toolkit's or the system's; findings are shown outside such files. Throws `PtxSyntaxError`.
 */
export function link(ptx: readonly string[], isLibrary: (file: string) => boolean): Program {
  const routines: Routine[] = [];
  const variables: Variable[] = [];
  const sites = new Sites(isLibrary);
  const exported = new Map<string, Value>();
  const bodies: (() => void)[] = [];

  for (const module of ptx.map(parsePtx)) {
    const own = new Map<string, Value>();
    const aliases = new Map(module.functions.flatMap(({ name, aliasOf }) => (aliasOf ? [[name, aliasOf]] : [])));
    const find = (name: string): Value => own.get(name) ?? exported.get(name) ?? { kind: "name", name };
    const unit: Unit = { files: module.files, sites, variables, resolve: (name) => find(aliases.get(name) ?? name) };
    // Of weak definitions, the first stands.
    const define = (name: string, linkage: Linkage | undefined, make: () => Value): void => {
      const scope = linkage && linkage !== "extern" ? exported : own;
      if (!scope.has(name)) scope.set(name, make());
    };

    for (const declaration of module.variables.filter(isDefinition))
      define(declaration.name, declaration.linkage, () => {
        const variable = declareVariable(declaration, variables);
        bodies.push(() => initialise(variable, declaration, (name) => takeAddress(unit.resolve(name))));
        return { kind: "variable", variable, offset: 0n };
      });
    for (const definition of module.functions.filter(({ body }) => body))
      define(definition.name, definition.linkage, () => {
        const routine = declareRoutine(definition, routines);
        bodies.push(() => flatten(definition, routine, unit));
        return { kind: "function", routine };
      });
  }

  for (const resolveBody of bodies) resolveBody();
  for (const routine of routines) {
    splitDepot(routine);
    // With an object in it the routine has a frame, whose end also releases what `alloca` took.
    if (routine.steps.some(({ opcode }) => opcode === "alloca")) addLocal(routine, 0);
    fuseProducts(routine);
    rejoinVectors(routine);
    for (const step of routine.steps) if (step.opcode !== "call") step.operands.forEach(takeAddress);
  }
  const calls = new CallGraph(routines);
  markBlindAtomics(routines, sites, calls);
  return { routines, variables, sites, calls };
}

function isDefinition({ linkage, space, extents, type }: Declaration): boolean {
  return !type.endsWith("ref") && (linkage !== "extern" || (space === "shared" && extents[0] === 0));
}

function takeAddress(value: Value): Value {
  if (value.kind === "function") value.routine.isAddressTaken = true;
  return value;
}

function declareRoutine({ name, kind, directives }: PtxFunction, routines: Routine[]): Routine {
  const bounds = directives.get("maxntid") ?? directives.get("reqntid") ?? [0];
  const routine: Routine = {
    index: routines.length,
    symbol: name,
    isKernel: kind === "entry",
    isAddressTaken: false,
    site: 0,
    parameters: [],
    layout: [],
    maxThreads: bounds.reduce((threads, extent) => threads * extent, 1),
    locals: [],
    steps: [],
  };
  routines.push(routine);
  return routine;
}
