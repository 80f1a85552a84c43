// The lengths of strings that come from literals.
import { lengthOfLiteral } from "../interpreter/literals";
import { contentsOf, forget } from "../interpreter/places";
import { SIZE, type Type } from "../values/types";
import { aggregateFrom, numberValue, valueFrom, type Value } from "../values/value";
import type { Library } from "./model";
import { constructUnseen } from "./unseen";
import { method, replaceObject } from "./vectors";

const isString = (type: Type): boolean =>
  type.kind === "foreign" && type.name === "string" && (type.qualifier ?? "std") === "std";

function lengthOf(text: Value | undefined): Value | undefined {
  const length = lengthOfLiteral(text);
  return length === undefined ? undefined : numberValue(SIZE, length);
}

export const strings: Library = {
  types: [
    {
      names: "string",
      construct(m, type, args) {
        const size = args.length === 2 && args[0]!.kind === "number" ? args[0] : args.length === 1 && lengthOf(args[0]);
        return size && isString(type)
          ? aggregateFrom(m.unknown, type, "", new Map([["#size", size]]))
          : constructUnseen(m, type, args);
      },
      convertsFrom: (value, type) => isString(type) && lengthOfLiteral(value) !== undefined,
    },
  ],
  functions: [
    {
      names: "strlen",
      apply(m, { values: [text] }) {
        if (text?.kind !== "address") return lengthOf(text);
        const { place } = text;
        const [step, ...inner] = place.steps;
        const isStart = typeof step?.key === "object" && step.key.scalar === 0 && inner.length === 0;
        const array = isStart ? contentsOf(m, { ...place, steps: [], type: place.cell.type }) : undefined;
        const length = array?.kind === "aggregate" && array.parts.size === 1 ? array.parts.get("#size") : undefined;
        // The program's own array bounds it, so it is not for a caller to choose.
        return length ?? valueFrom(m.unknown, SIZE);
      },
    },
    {
      names: "strcpy strncpy strcat strncat strtok sprintf snprintf",
      apply: (m, { values: [text] }) => void (text?.kind === "address" && forget(m, text.place)),
    },
    {
      names: "getline",
      apply: (m, { args: [, line] }) => void (line?.kind === "variable" && isString(line.type) && forget(m, line)),
    },
    method("append replace", (m, call, object) =>
      isString(object.type) ? replaceObject(m, call, object, () => valueFrom(m.unknown, object.type)) : undefined,
    ),
  ],
};
