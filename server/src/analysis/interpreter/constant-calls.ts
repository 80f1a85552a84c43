// A `constexpr` function gives the same for the same constants, so each such call is run once.
import { garbageIn } from "../values/garbage";
import { constantOf } from "../values/scalar";
import type { NumberValue } from "../values/value";
import type { CallSite } from "./calls";
import type { Machine } from "./machine";
import { read, type Place } from "./places";
import { identityOf } from "./program";
import type { Declared } from "./scope";
import { templateKey } from "./templates";

export interface ConstantCall {
  readonly result: Place;
  /** They count each time, so that a limit is met at the same place however warm the cache is. */
  readonly steps: number;
}

function constantIn(m: Machine, place: Place): NumberValue | undefined {
  const value = place.kind === "memory" || place.type.kind !== "number" ? undefined : read(m, place);
  const isConstant = value?.kind === "number" && value.basis === 0 && constantOf(value.scalar) !== undefined;
  return isConstant && !value.type.isFloat && !garbageIn(value) ? value : undefined;
}

function keyOf(m: Machine, { declarations, scope }: Declared, call: CallSite): string | undefined {
  const isOfConstexpr = declarations.every((each) => each.kind === "function" && each.isConstexpr);
  if (!isOfConstexpr || scope || call.receiver) return undefined;
  let key = `${m.side} ${identityOf(declarations[0]!)} ${templateKey(call.templateArguments)}`;
  for (const argument of call.templateArguments)
    if (argument.kind === "value" && (argument.value.kind !== "number" || argument.value.basis !== 0)) return undefined;
  for (const arg of call.args) {
    const value = constantIn(m, arg);
    // How it was computed, as from a `sizeof`, would go into the result.
    if (!value || value.derivation) return undefined;
    key += `,${value.type.name} ${value.scalar as number}`;
  }
  return key.includes("?") ? undefined : key;
}

export function callOnce(
  m: Machine,
  meaning: Declared,
  call: CallSite,
  run: (m: Machine, meaning: Declared, call: CallSite) => Place,
): Place {
  const key = keyOf(m, meaning, call);
  if (key === undefined) return run(m, meaning, call);
  const known = m.program.constantCalls.get(key);
  if (known) {
    m.tick(known.steps);
    return known.result;
  }
  const { steps, activity, outsideReads } = m;
  const { path } = m.state;
  const result = run(m, meaning, call);
  const takesPlace = meaning.declarations.some(
    (each) => each.kind === "function" && each.parameters.some(({ type }) => type.kind === "reference"),
  );
  const isPure = !takesPlace && m.activity === activity && m.outsideReads === outsideReads && m.state.path === path;
  if (isPure && result.kind === "temporary" && constantIn(m, result))
    m.program.constantCalls.set(key, { result, steps: m.steps - steps });
  return result;
}
