// Functions that are long tables of settings.
import type { FunctionDeclaration } from "../../syntax/ir";
import { nodesOfKind } from "../../syntax/walk";
import { constantOf } from "../values/scalar";
import type { CallSite } from "./calls";
import type { Machine } from "./machine";
import { read } from "./places";
import { onceEach } from "../../source/remembering";

const LEAST_ROWS = 48;

const isTable = onceEach(
  (declaration: FunctionDeclaration) =>
    nodesOfKind(declaration, "return").length >= LEAST_ROWS && nodesOfKind(declaration, "index").length === 0,
);

/** Under an argument that is not known, every row would be run, and the result would still not be known. */
export function isOpenLookUp(m: Machine, declaration: FunctionDeclaration, { args }: CallSite): boolean {
  const isOpen = (arg: CallSite["args"][number]): boolean => {
    const value = arg.kind === "memory" ? undefined : read(m, arg);
    return value?.kind !== "number" || constantOf(value.scalar) === undefined;
  };
  return isTable(declaration) && args.some(isOpen);
}
