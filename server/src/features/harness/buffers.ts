// Describes a call's buffers: how long each is, and what it holds at the start.
import { GUESS } from "../../analysis/guesses";
import { keyOfField, limitOf, OFFSETS_STEP } from "../../analysis/harness/contents";
import { evaluateFormula, printFormula } from "../../analysis/harness/formulas";
import type { Use } from "../../analysis/harness/probe";
import { namesReachedFrom, type Field, type PointerSlot } from "../../analysis/harness/signature";
import type { Subject } from "../../analysis/harness/subject";
import { namesIn } from "../../analysis/interpreter/shapes";
import { BOOL, type NumberType } from "../../analysis/values/types";
import type { Binary } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { pointOf, type Sizing } from "./sizing";
import type { Amount, Fill, NumberFormat, PlannedBuffer } from "./types";

const NEEDS_POSITIVE = /^(__)?h?(r?sqrt|log(2|10|1p)?|pow|acos|asin)f?$/;
const MOST_PLAIN_DATA = 100;

export interface Describing {
  readonly subject: Subject;
  readonly sizing: Sizing;
  readonly twins?: ReadonlyMap<string, PlannedBuffer>;
  /** A buffer is no longer than its sizes say, even where the code reaches further. */
  readonly isExact: boolean;
  readonly nameOf: (path: string) => string;
}

export const literal = (value: number): Amount => ({ value, text: String(value) });

function formatOf(type: NumberType): NumberFormat {
  if (type.isFloat) return type.name.includes("bfloat") ? "bfloat" : "float";
  return type === BOOL ? "bool" : type.isSigned ? "signed" : "unsigned";
}

function fillOf(
  { subject, sizing, nameOf }: Describing,
  slot: PointerSlot,
  field: Field,
  use: Use,
  count: Amount,
): Fill {
  const role = sizing.roles.get(keyOfField(slot, field));
  const { type } = field;
  if (use.atomic === "atomicMin") return { kind: "constant", value: type.isFloat ? 1e30 : 2 ** 31 - 1 };
  if (use.atomic || !use.isRead) return { kind: "zero" };
  if (role?.kind === "offsets") return { kind: "ascending", step: OFFSETS_STEP };
  if (role?.kind === "fraction") return { kind: "uniform", low: 0, high: type.size < 4 ? 0.99 : 0.999 };
  if (role) {
    const value = limitOf(role, sizing.layout.values);
    const limit = typeof role.limit === "string" ? { value, text: nameOf(role.limit) } : literal(value);
    const isDistinct = role.kind === "index" && role.isForStores && value >= count.value;
    return { kind: "below", limit, use: isDistinct ? "distinct" : role.kind };
  }
  if (!type.isFloat) {
    const limit = type === BOOL ? 2 : type.size === 1 && !type.isSigned ? 256 : MOST_PLAIN_DATA;
    return { kind: "below", limit: literal(limit), use: "data" };
  }
  const names = [...namesReachedFrom(subject.program, subject.declaration)];
  const isUntraced = [...sizing.layout.rooms.values()].some((room) => room.use.isUntraced);
  // Both signs, so that a lost max() or abs() shows; mostly one, so that sums do not cancel.
  return isUntraced || names.some((name) => NEEDS_POSITIVE.test(name))
    ? { kind: "uniform", low: 0.01, high: 0.99 }
    : { kind: "uniform", low: -1, high: 2 };
}

function countOf({ sizing, twins, isExact, nameOf }: Describing, { path }: PointerSlot): Amount {
  const { layout, formulas, rule } = sizing;
  const { count, margin, use } = layout.rooms.get(path)!;
  const twin = twins?.get(path);
  if (twin && !twin.isPerBlock)
    return literal(isExact ? twin.count.value : Math.max(twin.count.value, count + twin.margin));
  const formula = formulas.get(path);
  const value = formula && evaluateFormula(formula, new Map([...layout.values, ...pointOf([], rule, layout.values)]));
  const isKept = formula && (value! >= count || (isExact && !use.isUntraced && formula.terms.length > 0));
  // Where no formula fits, the furthest access need not be at a corner of the grid or an end of a loop.
  const roomy = formula || twins ? count : Math.max(2 * count, ...[...layout.rooms.values()].map((room) => room.count));
  const amount = isKept
    ? { value: value!, text: printFormula(formula, nameOf) }
    : literal(use.isUntraced ? count : roomy);
  return margin > 0 && !isExact ? { value: amount.value + margin, text: `${amount.text} + ${margin}` } : amount;
}

/** Whether the code calls a `max` or a `min`, compares an element, or chooses between the two things that it compares. */
function picksAmongData({ program, declaration }: Subject): boolean {
  const names = [...namesReachedFrom(program, declaration)];
  const isComparison = (node: IrNode): node is Binary => node.kind === "binary" && /^[<>]=?$/.test(node.operator);
  const nodes = [declaration, ...names.flatMap((name) => program.everyNamed(name))].flatMap(descendants);
  return nodes.some(
    (node) =>
      (node.kind === "call" && [...namesIn(node.callee)].some(GUESS.picks)) ||
      (isComparison(node) && [node.left, node.right].some(({ kind }) => kind === "index")) ||
      (node.kind === "conditional" &&
        isComparison(node.condition) &&
        node.then.kind === "name" &&
        node.otherwise.kind === "name"),
  );
}

export function describeBuffers(describing: Describing): PlannedBuffer[] {
  const { subject, sizing, twins, isExact, nameOf } = describing;
  const { layout, formulas, rows, roles } = sizing;
  return subject.signature.pointers.map((slot, position) => {
    const { path, spelling, size, fields } = slot;
    const { use, margin } = layout.rooms.get(path)!;
    const twin = twins?.get(path);
    const count = countOf(describing, slot);
    const formula = formulas.get(path);
    const row = rows.get(path);
    // Channels lie side by side in a row.
    const settings = formula?.terms.filter((term) => sizing.numbers.settings.has(term)) ?? [];
    const across = settings.reduce((all, term) => all * layout.values.get(term)!, formula?.factor ?? 1);
    const width = row && across * (layout.values.get(row)! + formula!.border);
    const inherited = (fill: Fill): Fill =>
      fill.kind === "below" ? { ...fill, limit: literal(fill.limit.value) } : fill;
    return {
      path,
      name: nameOf(path),
      type: spelling,
      elementBytes: size,
      fields: fields.map((field, i) => ({
        path: field.path,
        offset: field.offset,
        size: field.type.size,
        format: formatOf(field.type),
        fill: twin ? inherited(twin.fields[i]!.fill) : fillOf(describing, slot, field, use, count),
      })),
      seed: twin?.seed ?? position + 1 + (twins?.size ?? 0),
      count,
      margin: twin?.margin ?? (isExact ? 0 : margin),
      isRead: use.isRead,
      isWritten: use.isWritten,
      isAccumulated: use.atomic !== undefined,
      isPerBlock:
        twin?.isPerBlock ?? (use.isWritten && formula?.terms.some((term) => term.startsWith("grid."))) === true,
      mayHoldExtremes: use.isWritten && picksAmongData(subject),
      isSparse: use.isUntraced || roles.size > 0 || (!twin && !formula),
      isOnHost: layout.call.onHost.has(path),
      width: twin?.width ?? (width && Number.isInteger(width) && count.value % width === 0 ? width : undefined),
    };
  });
}
