// `sizeof`.
import type { SizeOf } from "../../syntax/ir";
import { SIZE, sizeOf, type Type } from "../values/types";
import { numberValue, type Value } from "../values/value";
import { asNumber } from "./conversions";
import { typeOfExpression } from "./expressions";
import type { Machine } from "./machine";
import { lookUp } from "./names";
import { resolveType } from "./type-resolution";

function sizedType(m: Machine, { of, span }: SizeOf): Type {
  if (of.kind === "value") return typeOfExpression(m, of.value);
  if (of.type.kind !== "named") return resolveType(m, of.type);
  const meaning = lookUp(m, of.type.name);
  const isVariable =
    meaning?.kind === "declared" ? meaning.declarations[0]!.kind === "variable" : meaning && meaning.kind !== "type";
  return isVariable ? typeOfExpression(m, { kind: "name", name: of.type.name, span }) : resolveType(m, of.type);
}

export function evaluateSizeOf(m: Machine, expression: SizeOf): Value {
  const type = sizedType(m, expression);
  const bytes = sizeOf(type);
  // An array of variable length has a size of its own, which cannot be chosen apart from that length.
  const scalar =
    bytes || (type.kind === "array" ? m.unknown.number(SIZE, "") : asNumber(m, m.foreignName("sizeof"))).scalar;
  return numberValue(SIZE, scalar, 0, { kind: "sizeof", type, span: expression.span });
}
