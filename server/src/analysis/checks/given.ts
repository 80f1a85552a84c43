// A buffer as a launch is given it, and what its kernel then does with it.
import type { Span } from "../../syntax/ir";
import type { Footprint } from "../device/coverage";
import { UNTOUCHED, type Reach } from "../device/reach";
import { buffersIn, targetsOf, type Buffer } from "../host/buffers";
import type { Effect, Length } from "../host/effects";
import { onceEach } from "../../source/remembering";
import type { Launch } from "../scenario";
import type { Trial } from "../trials";
import type { ByteRange } from "../values/ranges";
import { constantOf, type Scalar } from "../values/scalar";
import type { Value } from "../values/value";
import type { Surroundings } from "./check";

export interface Given {
  readonly launch: Launch;
  readonly id: number;
  readonly name: string;
  /** Absent where it is only one of several buffers that the argument may be. */
  readonly argument?: Span;
  /** The numbers and the offsets among the arguments. */
  readonly amounts: readonly Scalar[];
}

export interface Seen {
  readonly trial: Trial;
  readonly key: string;
  readonly footprint?: Footprint;
  /** Its offsets are those of the buffer, under the values that it is compared under. */
  readonly isPlaced: boolean;
  /** Undefined where it may do anything. */
  reach(): Reach | undefined;
}

function amountsIn(value: Value): Scalar[] {
  if (value.kind === "aggregate") return [...value.parts.values()].flatMap(amountsIn);
  if (value.kind === "number") return value.type.isFloat ? [] : [value.scalar];
  return targetsOf(value).map(({ pointer }) => pointer.offset);
}

const partsOf = onceEach(({ args }: Effect<"launch">) => ({
  buffers: args.map((arg) => (arg.kind === "either" ? [] : buffersIn(arg))),
  amounts: args.flatMap(amountsIn).filter((amount) => typeof amount !== "number"),
}));

export function givenAt(effect: Effect<"launch">, buffer: Buffer): Given {
  const { launch, argSpans } = effect;
  const { buffers, amounts } = partsOf(effect);
  const position = buffers.findIndex((each) => each.includes(buffer));
  return { launch, id: buffer.id, name: buffer.name, argument: argSpans[position], amounts };
}

/** Its value where the trial's launch was made. With no trial, only a constant has one. */
export function amountUnder(trial: Trial | undefined, amount: Length): number | undefined {
  if (amount === "unknown") return undefined;
  return typeof amount === "number" ? constantOf(amount) : trial?.case.amountOf?.(amount);
}

export function rangeUnder(trial: Trial | undefined, offset: Scalar, bytes: Length): ByteRange | undefined {
  const [start, length] = [amountUnder(trial, offset), amountUnder(trial, bytes)];
  return start === undefined || length === undefined ? undefined : [start, start + length];
}

/** @param under Another launch's trial, whose values this one's must agree with. */
export function seenOn(surroundings: Surroundings, given: Given, under?: Trial): Seen | undefined {
  const trial = surroundings.trialOf(given.launch);
  const isOurs = ({ id, name }: { id: number; name: string }): boolean =>
    id === given.id && (id >= 0 || name === given.name);
  const [key, ...others] = [...(trial?.case.buffers ?? [])].flatMap(([key, passed]) => (isOurs(passed) ? key : []));
  if (!trial || trial.run.isCutShort || !key || others.length > 0) return undefined;
  const isPlaced = given.amounts.every((amount) => {
    const own = amountUnder(trial, amount);
    return own !== undefined && (!under || own === amountUnder(under, amount));
  });
  const reach = (): Reach | undefined => {
    const all = surroundings.reachOf(trial);
    return all && (all.get(key) ?? UNTOUCHED);
  };
  return { trial, key, footprint: trial.run.footprints.get(key), isPlaced, reach };
}
