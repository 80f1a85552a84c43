import type { Declaration, Instruction, Operand, PtxFunction, Statement } from "../ptx/tree";
import { addLocal, homeParameters } from "./frames";
import type { Register, Routine, Value, Variable } from "./routine";
import { type Sites, Whereabouts } from "./sites";
import { alignmentOf, bytesOf, cppType, isType, roundUp, sizeOf } from "./types";
import { declareVariable, initialise } from "./variables";

/** What a function's text can see outside itself. */
export interface Unit {
  files: Map<number, string>;
  sites: Sites;
  variables: Variable[];
  resolve: (name: string) => Value;
}

interface Scope {
  names: Map<string, Value>;
  /** `%r<8>`: its registers are made as they are met. */
  ranges: Map<string, Declaration>;
  outer?: Scope;
}

const LANES = ["xr", "yg", "zb", "wa"];

/** Fills in a routine from its text. */
export function flatten(definition: PtxFunction, routine: Routine, unit: Unit): void {
  const where = new Whereabouts(unit.sites, unit.files);
  let count = 0;

  function makeRegister(declaration: Declaration): Register {
    const { space, type, extents, lanes, name } = declaration;
    const id = count++;
    if (space === "reg" && isType(type)) {
      // The depot's two pointers are known by name.
      const cppName = name === "%SP" || name === "%SPL" ? name.slice(1) : `r${id}`;
      return { name: cppName, type: cppType(type.replace(/^s/, "u")), bytes: bytesOf(type), isBlob: false };
    }
    const bytes = Math.max(sizeOf(declaration), 1);
    const isBlob = extents.length > 0 || lanes > 1 || bytes > 8;
    return { name: `p${id}`, type: isBlob ? `Blob<${bytes}>` : "u64", bytes: isBlob ? bytes : 8, isBlob };
  }

  function declare(declaration: Declaration, scope: Scope): void {
    const { name, space, range, lanes } = declaration;
    if (range !== undefined) scope.ranges.set(name, declaration);
    else if (space === "local")
      scope.names.set(name, { kind: "local", object: addLocal(routine, sizeOf(declaration)), offset: 0n });
    else if (space === "reg" && lanes > 1) {
      const items = Array.from({ length: lanes }, (): Value => ({
        kind: "register",
        register: makeRegister(declaration),
      }));
      scope.names.set(name, { kind: "vector", items });
      items.forEach((item, lane) =>
        [...(LANES[lane] ?? "")].forEach((letter) => scope.names.set(`${name}.${letter}`, item)),
      );
    } else if (space === "reg" || space === "param")
      scope.names.set(name, { kind: "register", register: makeRegister(declaration) });
    else {
      const variable = declareVariable(declaration, unit.variables);
      scope.names.set(name, { kind: "variable", variable, offset: 0n });
      initialise(variable, declaration, (other) => lookUp(other, scope));
    }
  }

  function lookUp(name: string, innermost: Scope): Value {
    const stem = name.replace(/\d+$/, "");
    for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
      const range = scope.ranges.get(stem);
      if (range && !scope.names.has(name) && stem !== name && Number(name.slice(stem.length)) < range.range!)
        declare({ ...range, name, range: undefined }, scope);
      const value = scope.names.get(name);
      if (value) return value;
    }
    return unit.resolve(name);
  }

  function resolve(operand: Operand, scope: Scope): Value {
    const resolveAll = (operands: Operand[]): Value[] => operands.map((item) => resolve(item, scope));
    switch (operand.kind) {
      case "name": {
        const value = lookUp(operand.name, scope);
        if ("offset" in value) return { ...value, offset: value.offset + operand.offset };
        if (operand.offset) return { kind: "address", base: value, offset: operand.offset, rest: [] };
        return value.kind === "register" && operand.isNegated ? { ...value, isNegated: true } : value;
      }
      case "address": {
        const base: Value = operand.base ? lookUp(operand.base, scope) : { kind: "integer", value: 0n };
        return { ...operand, base, rest: resolveAll(operand.rest) };
      }
      case "integer":
      case "float":
        return operand;
      case "generic":
      case "masked":
        return { kind: "name", name: operand.kind };
      default:
        return { kind: operand.kind, items: resolveAll(operand.items) };
    }
  }

  function add({ opcode, modifiers, operands, guard }: Instruction, scope: Scope): void {
    const values = operands.map((operand) => resolve(operand, scope));
    const none: Value = { kind: "list", items: [] };
    // Every call gets the form `call (results), callee, (arguments)`.
    if (opcode === "call" && values[0]?.kind !== "list") values.unshift(none);
    if (opcode === "call" && values[2]?.kind !== "list") values.splice(2, 0, none);
    if (opcode === "ret" && routine.result) values.push(none, { kind: "register", register: routine.result });
    const predicate = guard && resolve({ kind: "name", ...guard, offset: 0n }, scope);
    routine.steps.push({
      opcode,
      modifiers,
      operands: values,
      guard: predicate,
      site: where.site,
      inLibrary: where.inLibrary,
    });
  }

  function addBlock(body: Statement[], outer: Scope): void {
    const scope: Scope = { names: new Map(), ranges: new Map(), outer };
    for (const statement of body)
      if (statement.kind === "label") scope.names.set(statement.name, { kind: "label", name: `L${count++}` });
    for (const statement of body) {
      if (statement.kind === "instruction") add(statement, scope);
      else if (statement.kind === "declaration") declare(statement, scope);
      else if (statement.kind === "block") addBlock(statement.body, scope);
      else if (statement.kind === "targets")
        scope.names.set(statement.name, { kind: "list", items: statement.targets.map((name) => lookUp(name, scope)) });
      else if (statement.kind === "label") {
        const operands = [lookUp(statement.name, scope)];
        routine.steps.push({ opcode: "label", modifiers: [], operands, site: where.site, inLibrary: where.inLibrary });
      } else if (statement.kind === "location") {
        where.moveTo(statement.at, statement.inlinedAt);
        routine.site ||= where.site;
      }
    }
  }

  const top: Scope = { names: new Map(), ranges: new Map() };
  const declareRegister = (declaration: Declaration): Register => {
    const register = makeRegister(declaration);
    top.names.set(declaration.name, { kind: "register", register });
    return register;
  };
  if (routine.isKernel) layOutParameters(definition.parameters, routine, top);
  else routine.parameters = definition.parameters.map(declareRegister);
  routine.result = definition.results.map(declareRegister)[0];
  addBlock(definition.body ?? [], top);
  homeParameters(routine);
}

function layOutParameters(parameters: Declaration[], { layout }: Routine, scope: Scope): void {
  let end = 0;
  for (const parameter of parameters) {
    const offset = roundUp(end, alignmentOf(parameter));
    layout.push({ offset, bytes: sizeOf(parameter) });
    scope.names.set(parameter.name, { kind: "kernelParameter", offset: BigInt(offset) });
    end = offset + sizeOf(parameter);
  }
}
