// Decides which choices of values a launch is tried under.
import { MAX_BLOCK_THREADS } from "../../device/shape";
import type { LaunchCase, Rounding } from "../../scenario";
import { CHOSEN } from "../../values/basis";
import { and, apply, type Scalar } from "../../values/scalar";
import type { Variable } from "../../values/term";
import { LONG } from "../../values/types";
import type { NumberValue } from "../../values/value";
import { writeCase } from "./case-writer";
import { Choice, rolesOf, type Roles, type Wishes } from "./choices";
import type { LaunchValues, Parts } from "./launch-values";
import type { Host } from "../host";
import { divisorsIn, roundingOf } from "./rounding";
import { freeSides, hasSides } from "./sides";
import { tellingSizes, unequalSizes } from "./unequal";

/** They fit vector loads but no usual block. The smaller ones are for products of several sizes. */
const AWKWARD_SIZES = [1000, 104, 24];
/** A product of those can fit the blocks after all. These do not, but they only serve to look for surplus threads. */
const ODD_SIZES = [
  [1002, 102, 18],
  [1001, 101, 19],
];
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

/** Finds choices of values for one launch. */
class Chooser {
  readonly quantities: Roles;
  private readonly isValid: Scalar;

  constructor(
    private readonly m: Host,
    private readonly launch: LaunchValues,
    private readonly parts: Parts,
  ) {
    const scalars = (values: readonly NumberValue[]): Scalar[] => values.map(({ scalar }) => scalar);
    const { grid, block, numbers, sizes } = parts;
    const shared = launch.sharedBytes ? [launch.sharedBytes] : [];
    const amounts = scalars([...grid, ...block, ...numbers, ...sizes, ...shared]);
    this.quantities = rolesOf({
      amounts,
      blockExtents: scalars(block),
      gridExtents: scalars(grid),
      passed: scalars(numbers),
    });
    this.isValid = validity(parts).reduce(and, 1);
  }

  find(wishes: Wishes): Choice | undefined {
    const { m, launch, quantities, isValid } = this;
    const plain = Choice.find(m, [launch.when], quantities, wishes);
    if (!plain || plain.valueOf(isValid)) return plain;
    // What the program does when it is given no arguments is tried even if the launch fails.
    const threads = productOf(this.parts.block);
    if (plain.valueOf(threads) > MAX_BLOCK_THREADS && plain.basisOf(threads) === 0) return plain;
    return Choice.find(m, [launch.when, isValid], quantities, wishes) ?? plain;
  }

  /** The same choice, with more than one block of work and two equal sizes made to differ, if the program allows it. */
  apart(choice: Choice): Choice {
    const sizes =
      choice.wishes.size === AWKWARD_SIZES[0] && tellingSizes(this.parts, choice, this.roundedUp(choice)[0]?.perBlock);
    const other = sizes && this.find({ ...choice.wishes, sizes });
    return other && this.isModest(other) && other.valueOf(this.isValid) ? other : choice;
  }

  isModest(choice: Choice): boolean {
    const { grid, block } = this.parts;
    return [productOf([...grid, ...block]), ...this.quantities.passed].every(
      (amount) => choice.valueOf(amount) < MAX_CHOSEN_ELEMENTS / 4 || !(choice.basisOf(amount) & CHOSEN),
    );
  }

  /** With the first of the sizes under which no product nears the limits of 32 bits. */
  modest(sizes: readonly number[], takesOptions: boolean, smaller?: Variable): Choice | undefined {
    let choice: Choice | undefined;
    for (const size of sizes) {
      choice = this.find({ size, takesOptions, smaller });
      if (!choice || this.isModest(choice)) break;
    }
    return choice;
  }

  roundedUp(choice: Choice): Rounding[] {
    return this.parts.grid.flatMap((blocks) => {
      const rounding =
        typeof blocks.scalar === "number" ? undefined : roundingOf(blocks, ({ scalar }) => choice.valueOf(scalar));
      return rounding?.direction === "up" ? [rounding] : [];
    });
  }

  /** With and without the program's options, unless both come to the same or one leaves nothing to do. */
  usual(): Choice[] {
    const { amounts } = this.quantities;
    const options = amounts.every((amount) => typeof amount === "number") ? [false] : [false, true];
    const [first, second] = options.flatMap((takesOptions) => this.modest(AWKWARD_SIZES, takesOptions) ?? []);
    if (!first || !second || amounts.every((amount) => first.valueOf(amount) === second.valueOf(amount)))
      return first ? [first] : [];
    const telling = [first, second].filter((choice) => this.roundedUp(choice).every(({ work }) => work > 1));
    return telling.length > 0 ? telling : [first, second];
  }
}

export function casesOf(m: Host, launch: LaunchValues, parts: Parts): LaunchCase[] {
  const chooser = new Chooser(m, launch, parts);
  const usual = chooser.usual();
  const cases = usual.map((choice) => writeCase(m, launch, parts, chooser.apart(choice)));

  for (const tries of usual.length > 0 ? unequalSizes(parts, usual.at(-1)!) : []) {
    const oblong = tries
      .map((sizes, i) => chooser.find({ size: AWKWARD_SIZES[i]!, takesOptions: true, sizes }))
      .find((choice) => choice && chooser.isModest(choice));
    if (oblong) cases.push(writeCase(m, launch, parts, oblong));
  }

  for (const smaller of usual.length > 0 ? freeSides(parts, usual[0]!) : []) {
    const oblong = chooser.modest(AWKWARD_SIZES, false, smaller);
    if (oblong && chooser.isModest(oblong)) cases.push(writeCase(m, launch, parts, oblong));
  }

  const hasSurplus = (choice: Choice): boolean =>
    chooser.roundedUp(choice).some(({ work, perBlock }) => work % perBlock !== 0);
  const fitsByChance = usual.some((choice) => chooser.roundedUp(choice).length > 0) && !usual.some(hasSurplus);
  // The sides of an array may each have any length, so none of them may fit its blocks.
  const fitsNowhere = (choice: Choice): boolean =>
    chooser.roundedUp(choice).every(({ work, perBlock }) => work % perBlock !== 0);
  const fitsOneSide = !fitsByChance && usual.some((choice) => hasSides(parts, choice) && !fitsNowhere(choice));
  const odd = (fitsByChance || fitsOneSide ? ODD_SIZES : [])
    .flatMap((sizes) => chooser.modest(sizes, true) ?? [])
    .find(fitsByChance ? hasSurplus : fitsNowhere);
  if (odd) {
    const written = writeCase(m, launch, parts, odd);
    cases.push({ ...written, scenario: { ...written.scenario, isForSurplusOnly: true } });
  }
  return cases;
}
