// The lengths of strings that come from literals.
import { pointerInto, type Allocator } from "../host/buffers";
import type { Host } from "../host/host";
import { lengthOfLiteral } from "../interpreter/literals";
import { contentsOf, forget } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { CHAR, SIZE, type Type } from "../values/types";
import { aggregateFrom, numberValue, valueFrom, type Value } from "../values/value";
import { VECTOR } from "./allocators";
import { isStandard } from "./containers";
import { objectOf, type Call, type Library, type Model } from "./model";
import { constructUnseen } from "./unseen";
import { method, replaceObject } from "./vectors";

const isString = (type: Type): boolean => isStandard(type, "string");
const STRING: Allocator = { ...VECTOR, name: "std::string" };

function lengthOf(text: Value | undefined): Value | undefined {
  const length = lengthOfLiteral(text);
  return length === undefined ? undefined : numberValue(SIZE, length);
}

/** It gives the same for as long as the string holds the same value. */
function onString(names: string, make: (m: Host, call: Call) => Value): Model {
  return {
    names,
    on: "object",
    apply(m, call) {
      const text = isString(call.receiver!.type) ? objectOf(m, call) : undefined;
      const isKnown = names.includes("size") && text?.kind === "aggregate" && text.parts.has("#size");
      return text && !isKnown ? m.remembered(`${names} ${identityOf(text)}`, () => make(m, call)) : undefined;
    },
  };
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
    // A string whose length is not known was read or put together, and may have any.
    onString("size length", (m) => m.parameters.number(SIZE, "")),
    onString("c_str data", (m, { span, receiver }) => {
      const buffer = m.newBuffer("host", CHAR, { allocator: STRING, span, frame: m.frame });
      if (receiver?.kind === "variable") buffer.name = receiver.cell.name;
      // What is done with its characters through the string itself is not followed.
      m.expose(buffer, span);
      return pointerInto(buffer);
    }),
    method("append replace", (m, call, object) =>
      isString(object.type) ? replaceObject(m, call, object, () => valueFrom(m.unknown, object.type)) : undefined,
    ),
  ],
};
