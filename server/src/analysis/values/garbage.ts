// Numbers that come from memory or variables that nothing wrote. Each thread's is followed to where it is used.
import type { Operator } from "./arithmetic";
import { inLane, type DeviceScalar } from "./lanes";
import type { NumberValue, Value } from "./value";

export interface Garbage {
  readonly kind: "garbage";
  /** For each thread that holds some, where it came from. */
  readonly origins: readonly (object | undefined)[];
}

export function garbageIn(value: Value | undefined): Garbage | undefined {
  return value?.kind === "number" && value.derivation?.kind === "garbage" ? value.derivation : undefined;
}

export function garbageFrom(lanes: number, originOf: (lane: number) => object | undefined): Garbage | undefined {
  let origins: (object | undefined)[] | undefined;
  for (let lane = 0; lane < lanes; lane++) {
    const origin = originOf(lane);
    if (origin) (origins ??= new Array<undefined>(lanes).fill(undefined))[lane] = origin;
  }
  return origins && { kind: "garbage", origins };
}

export function mixed(a: Garbage | undefined, b: Garbage | undefined): Garbage | undefined {
  return a && b && a !== b ? garbageFrom(a.origins.length, (lane) => a.origins[lane] ?? b.origins[lane]) : (a ?? b);
}

/** That of an operation's result. A factor or a mask of 0 wipes it out. */
export function garbageAfter(operator: Operator, left: NumberValue, right: NumberValue): Garbage | undefined {
  const all = mixed(garbageIn(left), garbageIn(right));
  if (!all || (operator !== "*" && operator !== "&")) return all;
  const isWiped = (lane: number): boolean =>
    [left, right].some(({ scalar }) => inLane(scalar as DeviceScalar, lane) === 0);
  return garbageFrom(all.origins.length, (lane) => (isWiped(lane) ? undefined : all.origins[lane]));
}

/** Where it is not known which side a thread takes, it holds garbage only if both do. */
export function garbageAmong(when: DeviceScalar, a: NumberValue, b: NumberValue): Garbage | undefined {
  const [first, second] = [garbageIn(a)?.origins, garbageIn(b)?.origins];
  return garbageFrom((first ?? second)?.length ?? 0, (lane) => {
    const choice = inLane(when, lane);
    return choice === 1 ? first?.[lane] : choice === 0 ? second?.[lane] : first?.[lane] && second?.[lane];
  });
}

export function withoutGarbage(value: Value): Value {
  if (value.kind === "number") return garbageIn(value) ? { ...value, derivation: undefined } : value;
  if (value.kind !== "aggregate" || value.type.kind === "foreign") return value;
  const parts = new Map([...value.parts].map(([key, part]) => [key, withoutGarbage(part)]));
  return {
    kind: "aggregate",
    type: value.type,
    parts,
    rest: { part: (key, type) => withoutGarbage(value.rest.part(key, type)) },
  };
}
