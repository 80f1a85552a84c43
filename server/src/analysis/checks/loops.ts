// Work in a loop that could be done once, or in one batch.
import type { Span } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { Buffer } from "../host/buffers";
import { isSameSite, type CopyEnd, type Effect } from "../host/effects";
import { isOnFailure } from "../host/evidence";
import type { Round } from "../interpreter/machine";
import { simpleName } from "../interpreter/shapes";
import { volume, type Launch } from "../scenario";
import { overlap } from "../values/ranges";
import { constantOf } from "../values/scalar";
import { kernelWrites, type BufferUse, type Check, type Surroundings } from "./check";

export interface LoopWaste {
  readonly kind: "loop-waste";
  readonly what: "same-upload" | "round-trip" | "unread-download" | "tiny-copies" | "allocation" | "sync" | "launches";
  readonly span: Span;
  readonly loop: Span;
  readonly name: string;
  readonly bytes?: number;
  /** It is waste only if none of these launches writes the buffer. */
  readonly unlessWritten?: readonly BufferUse[];
  /** It is waste only if these two rounds' launches leave each other's data alone. */
  readonly ifIndependent?: readonly [Launch, Launch];
}

type Copy = Effect<"copy">;
type Waste = Omit<LoopWaste, "kind" | "span" | "loop">;

/** A copy this small costs a call's latency and moves next to nothing. */
const TINY_COPY_BYTES = 64;
/** A launch this small leaves nearly all of any GPU idle. */
const SMALL_LAUNCH_THREADS = 8192;

interface LoopRun {
  readonly loop: Round["loop"];
  /** All that happened inside it, inner loops included. */
  readonly effects: Effect[];
  /** It is timed from outside or from inside. */
  isBenchmark: boolean;
}

function runsOf(history: readonly Effect[]): Map<object, LoopRun> {
  const runs = new Map<object, LoopRun>();
  history.forEach((effect, i) => {
    for (let round = effect.round; round; round = round.outer) {
      const run = runs.get(round.run) ?? {
        loop: round.loop,
        effects: [],
        isBenchmark: history[i - 1]?.kind === "timing",
      };
      run.effects.push(effect);
      run.isBenchmark ||= effect.kind === "timing";
      runs.set(round.run, run);
    }
  });
  return runs;
}

function isTransfer(effect: Effect): effect is Copy {
  return effect.kind === "copy" && effect.route !== undefined;
}

function hostEnd({ route, source, destination }: Copy): CopyEnd {
  return route === "upload" ? source : destination;
}

function deviceEnd({ route, source, destination }: Copy): CopyEnd {
  return route === "upload" ? destination : source;
}

function touches(effect: Effect, storage: object, kind?: "read" | "write"): boolean {
  if (effect.kind === "fill") return kind !== "read" && effect.end.storage === storage;
  return (
    (effect.kind === "read" || effect.kind === "write") &&
    effect.buffer === storage &&
    (kind ?? effect.kind) === effect.kind
  );
}

/** Whether the host's own code in the loop reads or writes the host end of a copy. */
function isUsedByHost({ loop, effects }: LoopRun, { storage, name }: CopyEnd, kind?: "read" | "write"): boolean {
  if (!storage || effects.some((each) => each.kind === "other" || (each.kind === "copy" && !each.route))) return true;
  if (storage instanceof Buffer) return effects.some((effect) => touches(effect, storage, kind));
  // Plain variables leave no effects, so count where the loop names this one.
  const mentions = descendants(loop).filter((node) => node.kind === "name" && simpleName(node) === name).length;
  const copies = effects.filter((effect) => isTransfer(effect) && hostEnd(effect).storage === storage);
  return mentions !== new Set(copies.map(({ span }) => span)).size;
}

function copyWaste(run: LoopRun, first: Copy, second: Copy): Waste | undefined {
  const [host, device, nextHost, nextDevice] = [hostEnd(first), deviceEnd(first), hostEnd(second), deviceEnd(second)];
  const { storage } = device;
  if (first.isAsync || !storage || nextDevice.storage !== storage || nextHost.storage !== host.storage)
    return undefined;
  const about = { name: host.name || device.name, bytes: first.rows ? undefined : constantOf(first.size.size.scalar) };
  const launches = run.effects.filter((effect) => effect.kind === "launch");
  if (nextDevice.offset !== device.offset)
    return launches.length === 0 && about.bytes! <= TINY_COPY_BYTES ? { what: "tiny-copies", ...about } : undefined;
  if (nextHost.offset !== host.offset || first.rows || second.size.size.scalar !== first.size.size.scalar)
    return undefined;

  const others = run.effects.filter(isTransfer).filter(({ span }) => span !== first.span);
  const sharingHost = others.filter((other) => hostEnd(other).storage === host.storage);
  if (first.route === "download")
    return isUsedByHost(run, host) || sharingHost.length > 0 ? undefined : { what: "unread-download", ...about };
  if (sharingHost.some(({ route }) => route === "download"))
    return isUsedByHost(run, host) ? undefined : { what: "round-trip", ...about };
  const isOverwritten =
    run.effects.some((effect) => touches(effect, storage, "write")) ||
    others.some((other) => other.route === "upload" && other.destination.storage === storage);
  if (isOverwritten || isUsedByHost(run, host, "write")) return undefined;
  const buffer = storage as Buffer;
  const uses = launches.filter(({ buffers }) => buffers.includes(buffer));
  return { what: "same-upload", ...about, unlessWritten: uses.map(({ launch }) => ({ launch, buffer: buffer.id })) };
}

function wasteOf(run: LoopRun, first: Effect, second: Effect): Waste | undefined {
  const has = (...kinds: Effect["kind"][]): boolean => run.effects.some(({ kind }) => kinds.includes(kind));
  const isBusy = (): boolean => has("read", "write", "fill", "copy", "other");
  if (isTransfer(first) && isTransfer(second) && first.route === second.route) return copyWaste(run, first, second);
  if (first.kind === "allocate" && second.kind === "allocate") {
    const { allocation, name } = first.buffer;
    const isFreed = run.effects.some((effect) => effect.kind === "free" && effect.target.buffer === first.buffer);
    const isSameSize = allocation!.size && allocation!.size.scalar === second.buffer.allocation!.size?.scalar;
    return isFreed && isSameSize && !allocation!.allocator.isPooled ? { what: "allocation", name } : undefined;
  }
  if (first.kind === "sync")
    return has("launch") && !isBusy() && !has("allocate") ? { what: "sync", name: "" } : undefined;
  if (first.kind !== "launch" || second.kind !== "launch" || first.hasStream || isBusy()) return undefined;
  const isAlone = run.effects.every(({ kind, span }) => kind !== "launch" || span === first.span);
  return isAlone
    ? { what: "launches", name: first.launch.kernel.at(-1)!, ifIndependent: [first.launch, second.launch] }
    : undefined;
}

const MAY_BE_WASTE: ReadonlySet<Effect["kind"]> = new Set(["copy", "allocate", "sync", "launch"]);

function findWaste(history: readonly Effect[]): LoopWaste[] {
  const found = new Map<Span, LoopWaste>();
  for (const [identity, run] of runsOf(history)) {
    const own = run.effects.filter(({ kind, round }) => round!.run === identity && MAY_BE_WASTE.has(kind));
    const direct = (number: number): Effect[] => own.filter(({ round }) => round!.number === number);
    const [firsts, seconds] = [direct(0), direct(1)];
    for (const first of run.isBenchmark ? [] : firsts) {
      const second = seconds.find((effect) => isSameSite(effect, first));
      const waste = second && wasteOf(run, first, second);
      if (waste) found.set(first.span, { kind: "loop-waste", span: first.span, loop: run.loop.span, ...waste });
    }
  }
  return [...found.values()];
}

function couldBeOneLaunch({ trialOf }: Surroundings, launches: readonly [Launch, Launch]): boolean {
  const [a, b] = launches.map((launch) => trialOf(launch)?.run);
  if (!a || !b || volume(a.shape.grid) * volume(a.shape.block) > SMALL_LAUNCH_THREADS) return false;
  const footprints = [...a.footprints].map(([key, first]) => [first, b.footprints.get(key)] as const);
  const isSameBuffers = [...trialOf(launches[0])!.case.buffers].every(
    ([key, { id }]) => trialOf(launches[1])!.case.buffers.get(key)?.id === id,
  );
  const interferes = footprints.some(
    ([first, second]) => overlap(first.written, second?.touched) || overlap(first.touched, second?.written),
  );
  return isSameBuffers && !interferes && footprints.some(([first]) => first.written);
}

export const loops: Check<LoopWaste> = {
  start: (m, report) => ({
    end: () => findWaste(m.history.filter(({ path }) => !isOnFailure(path))).forEach(report),
  }),
  confirm: ({ ifIndependent, unlessWritten = [] }, surroundings) =>
    ifIndependent
      ? couldBeOneLaunch(surroundings, ifIndependent)
      : unlessWritten.every((use) => kernelWrites(surroundings, use) === false),
};
