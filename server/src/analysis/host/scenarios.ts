// Decides which choices of values a launch is tried under.
import { MAX_BLOCK_THREADS } from "../device/shape";
import { scenarioKey, type LaunchCase, type Rounding } from "../scenario";
import { CHOSEN } from "../values/basis";
import { and, apply, type Scalar } from "../values/scalar";
import type { Variable } from "../values/term";
import { LONG } from "../values/types";
import type { NumberValue } from "../values/value";
import { writeCase } from "./case-writer";
import { Choice, type Wishes } from "./choices";
import { partsOf, type LaunchValues, type Parts } from "./launch-values";
import type { HostMachine } from "./machine";
import { divisorsIn, roundingOf } from "./rounding";

/** They fit vector loads but no usual block. The smaller ones are for products of several sizes. */
const AWKWARD_SIZES = [1000, 104, 24];
/** A product of those can fit the blocks after all. These do not, but they only serve to look for surplus threads. */
const ODD_SIZES = [1002, 102, 18];
const MAX_CHOSEN_ELEMENTS = 2 ** 31;

function productOf(factors: readonly NumberValue[]): Scalar {
  return factors.reduce((product: Scalar, { scalar }) => apply("*", LONG, product, scalar), 1);
}

/** Conditions that a chosen value should meet, since nobody means a launch to fail. */
function validity({ grid, block }: Parts): Scalar[] {
  const conditions = [
    ...[...grid, ...block, ...grid.flatMap((blocks) => divisorsIn(blocks))].map(({ scalar }) =>
      apply(">", LONG, scalar, 0),
    ),
    apply("<=", LONG, productOf(block), MAX_BLOCK_THREADS),
  ];
  return conditions.filter((condition) => typeof condition !== "number");
}

/** The size along y, where the user types one size for each of two axes. */
function secondInput({ grid }: Parts, choice: Choice): Variable | undefined {
  const [across, down] = grid.map((blocks) => {
    const size = roundingOf(blocks, ({ scalar }) => choice.valueOf(scalar))?.dividend;
    const [variable, ...others] = size ? choice.ingredients(size.scalar) : [];
    return variable?.freedom === "input" && others.length === 0 ? variable : undefined;
  });
  return across && across !== down ? down : undefined;
}

export function casesOf(m: HostMachine, launch: LaunchValues): LaunchCase[] {
  const parts = partsOf(m, launch);
  const amounts = [
    ...parts.grid,
    ...parts.block,
    ...parts.numbers,
    ...parts.sizes,
    ...(launch.sharedBytes ? [launch.sharedBytes] : []),
  ].map(({ scalar }) => scalar);
  const quantities = {
    amounts,
    blockExtents: parts.block.map(({ scalar }) => scalar),
    passed: parts.numbers.map(({ scalar }) => scalar),
  };
  const isValid = validity(parts).reduce(and, 1);
  // What the program does when it is given no arguments is tried even if the launch fails.
  const isTooWideByDefault = (choice: Choice): boolean =>
    choice.valueOf(productOf(parts.block)) > MAX_BLOCK_THREADS && choice.basisOf(productOf(parts.block)) === 0;
  const find = (wishes: Wishes): Choice | undefined => {
    const plain = Choice.find(m, [launch.when], quantities, wishes);
    if (!plain || plain.valueOf(isValid) || isTooWideByDefault(plain)) return plain;
    return Choice.find(m, [launch.when, isValid], quantities, wishes) ?? plain;
  };
  const isModest = (choice: Choice): boolean => {
    return [productOf([...parts.grid, ...parts.block]), ...quantities.passed].every(
      (amount) => choice.valueOf(amount) < MAX_CHOSEN_ELEMENTS / 4 || !(choice.basisOf(amount) & CHOSEN),
    );
  };

  const roundedUp = (choice: Choice): Rounding[] =>
    parts.grid.flatMap((blocks) => {
      const rounding =
        typeof blocks.scalar === "number" ? undefined : roundingOf(blocks, ({ scalar }) => choice.valueOf(scalar));
      return rounding?.direction === "up" ? [rounding] : [];
    });
  const modest = (sizes: readonly number[], takesOptions: boolean): Choice | undefined => {
    let choice: Choice | undefined;
    for (const size of sizes) {
      choice = find({ size, takesOptions });
      if (!choice || isModest(choice)) break;
    }
    return choice;
  };
  const isTrivial = (choice: Choice): boolean => roundedUp(choice).some(({ work }) => work <= 1);
  const hasSurplus = (choice: Choice): boolean => roundedUp(choice).some(({ work, perBlock }) => work % perBlock !== 0);

  const options = amounts.every((amount) => typeof amount === "number") ? [false] : [false, true];
  const choices = options.flatMap((takesOptions) => modest(AWKWARD_SIZES, takesOptions) ?? []);
  const telling = choices.every(isTrivial) ? choices : choices.filter((choice) => !isTrivial(choice));
  const cases = telling.map((choice) => writeCase(m, launch, parts, choice));
  const smaller = telling.at(-1) && secondInput(parts, telling.at(-1)!);
  const oblong = smaller && find({ size: AWKWARD_SIZES[0]!, takesOptions: true, smaller });
  if (oblong && isModest(oblong)) cases.push(writeCase(m, launch, parts, oblong));
  const odd =
    telling.some((choice) => roundedUp(choice).length > 0) && !telling.some(hasSurplus)
      ? modest(ODD_SIZES, true)
      : undefined;
  if (odd && hasSurplus(odd)) {
    const written = writeCase(m, launch, parts, odd);
    cases.push({ ...written, scenario: { ...written.scenario, isForSurplusOnly: true } });
  }
  return cases.filter((each, i) => i === 0 || scenarioKey(each.scenario) !== scenarioKey(cases[0]!.scenario));
}
