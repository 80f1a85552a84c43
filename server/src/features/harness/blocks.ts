// Blocks as users write them, and the one that a kernel's own code calls for where no launch gives one.
import * as l10n from "@vscode/l10n";
import { startKernel } from "../../analysis/device/kernel";
import { MAX_BLOCK_THREADS } from "../../analysis/device/shape";
import { probe, type Probe } from "../../analysis/harness/probe";
import { misfitsOf } from "../../analysis/harness/reach";
import { scenarioOf, startKernelAlone, type Subject, type Values } from "../../analysis/harness/subject";
import { volume } from "../../analysis/scenario";
import type { Dim3 } from "../../analysis/summary";
import { AXES } from "../../analysis/values/basis";
import type { Entry } from "./entries";
import { plainSettings } from "./numbers";
import { HarnessRefusal } from "./types";

/** Tiles fit it, and none is a multiple of it. */
const ROUND_SIZE = 7 * 256;
const MAX_BLOCK_DEPTH = 64;
const DIVISORS = [1, 2, 4, 8];

export function parseBlock(text: string): Dim3 {
  const [x = 0, y = 1, z = 1] = /^\d+([x×]\d+){0,2}$/i.test(text) ? text.split(/\D/).map(Number) : [];
  if (x * y * z >= 1) return [x, y, z];
  throw new HarnessRefusal(l10n.t("A block is written as 256 or 16x16, not '{0}'.", text));
}

export function printBlock([x, y, z]: Dim3): string {
  return (z > 1 ? [x, y, z] : y > 1 ? [x, y] : [x]).join("x");
}

export function isValidBlock(block: Dim3): boolean {
  return volume(block) <= MAX_BLOCK_THREADS && block[2] <= MAX_BLOCK_DEPTH;
}

export function roundValues(subject: Subject, { trial }: Entry): Values {
  const settings = plainSettings({ subject, scenario: trial?.case.scenario });
  const { numbers } = subject.signature;
  const size = numbers.length - settings.size > 2 ? ROUND_SIZE / 8 : ROUND_SIZE;
  return new Map(numbers.map(({ path }) => [path, settings.get(path) ?? size]));
}

function storesMeet(a: Probe, b: Probe): boolean {
  return [...a.uses].some(
    ([name, { stored, atomic }]) => !atomic && [...stored].some((at) => b.uses.get(name)?.stored.has(at)),
  );
}

/** The analyser's own guess keeps to the shared arrays, but need not fill them, nor keep the blocks apart. */
export function suggestedBlock(subject: Subject, entry: Entry): Dim3 {
  const values = roundValues(subject, entry);
  const scenario = scenarioOf(subject, values, undefined, undefined);
  const { shape, sharedArrays, builtIns } = startKernel(subject.program, subject.declaration, scenario).first;
  const guess = shape.block;
  if (builtIns.has("blockDim.x") || !builtIns.has("threadIdx.x")) return guess;

  const run = (block: Dim3, index: readonly number[]): Probe =>
    probe(startKernelAlone(subject, values, [4, 4, 4], block), index as unknown as Dim3);
  const { positions } = run(guess, [1, 1, 1]).run;
  const [across, down] = [0, 1].map((axis) => {
    const stride = positions.find((each) => each.axis === axis && each.stride % 7 !== 0)?.stride;
    return guess[axis]! > 1 ? (stride ?? guess[axis]!) : 1;
  }) as [number, number];
  const lengths = sharedArrays.flatMap(({ type }) =>
    type.kind === "array" && across % type.length === 0 ? [type.length] : [],
  );
  const candidates = [
    ...(down > 1 ? DIVISORS.map((each) => [across, down / each, guess[2]]) : []),
    ...(down > 1 ? DIVISORS.map((each) => [across / each, down / each, guess[2]]) : []),
    ...[...DIVISORS.map((each) => across / each), ...lengths]
      .sort((a, b) => b - a)
      .flatMap((x) => (down === 1 && x >= guess[0] ? [[x, 1, 1]] : [])),
    ...DIVISORS.map((each) => guess.with(0, guess[0] / each)),
  ] as unknown as Dim3[];
  const axes = AXES.filter((axis) => builtIns.has(`blockIdx.${"xyz"[axis]}`));
  const fits = (block: Dim3): boolean => {
    if (!block.every(Number.isInteger) || volume(block) > MAX_BLOCK_THREADS) return false;
    const first = run(block, [0, 0, 0]);
    return (
      misfitsOf(first).length === 0 && !axes.some((axis) => storesMeet(first, run(block, [0, 0, 0].with(axis, 1))))
    );
  };
  return candidates.find(fits) ?? guess;
}
