// Global and static variables, as host code sees them.
import type { VariableDeclaration } from "../../syntax/ir";
import type { Machine } from "../interpreter/machine";
import { contentsOf, forget, type Place } from "../interpreter/places";
import { sizeOf, type Type } from "../values/types";
import { partOf, valueFrom, type Cell, type Source, type Value, type VariablePlace } from "../values/value";
import { Buffer, pointerInto } from "./buffers";

type Owner = Machine & { readonly isWholeProgram: boolean; readonly parameters: Source };

/** Zero, or a struct of zeros and nulls, which in a global stands for a value that is yet to be set. */
function isBlank(value: Value): boolean {
  if (value.kind !== "aggregate") return value.kind === "number" && value.scalar === 0;
  const fields = value.type.kind === "record" ? [...value.type.fields] : [];
  const isUnset = (part: Value): boolean => (part.kind === "pointer" ? !part.memory : isBlank(part));
  return fields.length > 0 && fields.every(([name, { type }]) => isUnset(partOf(value, name, type)));
}

/** A global that other files can name. */
interface Exported {
  readonly place: VariablePlace;
  /** An `extern` declaration in sight shows that they do. */
  readonly isShared: boolean;
}

export class Globals {
  /** The static variables of functions. */
  readonly statics: Set<Cell> = new Set();
  private readonly exported: Exported[] = [];
  private hasRunOtherFile = false;

  constructor(private readonly m: Owner) {}

  storageFor(declaration: VariableDeclaration, type: Type, initial: () => Value | undefined): Place {
    const { m } = this;
    const { name, space, isStatic } = declaration;
    if (space) return this.onDevice(declaration, type);
    const declarations = m.program.variablesNamed(name);
    const isExported = !isStatic && declarations.includes(declaration);
    const isShared = isExported && declarations.some(({ isExtern }) => isExtern);
    // Outside `main`, any function may have changed a global since the program began.
    let value = m.isWholeProgram || type.kind === "array" ? initial() : undefined;
    if (value && isExported && this.hasRunOtherFile && (isShared || isBlank(value)))
      value = valueFrom(m.unknown, type, name);
    // What its initialiser allocates lasts as long as the program.
    if (value) m.lose?.(value);
    const place = m.newHeapCell(name, type, value ?? valueFrom(m.parameters, type, name));
    if (isExported && m.isWholeProgram) this.exported.push({ place, isShared });
    if (isStatic && !declarations.includes(declaration)) this.statics.add(place.cell);
    return place;
  }

  /** A function has been called that may be in another file of the program. */
  allowForOtherFile(): void {
    this.hasRunOtherFile = true;
    for (const { place, isShared } of this.exported) {
      const value = contentsOf(this.m, place);
      const isSettled = value.kind === "number" && typeof value.scalar === "number";
      if ((isShared && isSettled) || isBlank(value)) forget(this.m, place);
      else if (isShared) this.m.lose?.(value);
    }
  }

  private onDevice({ name, space, span, isConstant, initialiser }: VariableDeclaration, type: Type): Place {
    const buffer = new Buffer(-1, name, space === "managed" ? "managed" : "foreign", type, 1);
    buffer.variable = {
      bytes: sizeOf(type) || undefined,
      isSymbol: space === "device" || space === "constant",
      isMirrored: initialiser !== undefined && (isConstant || space === "constant"),
    };
    return { kind: "memory", pointer: pointerInto(buffer), type, span };
  }
}
