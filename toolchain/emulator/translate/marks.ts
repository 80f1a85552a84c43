import { type Block, blocksOf } from "./flow";
import { definitionsIn, labelOf, type Routine, type Step, targetsOf, writesOf } from "./routine";

/**
 * Puts a `poll` on the way back of each loop that may be waiting for another thread, and gives those steps. Such a
 * loop polls, or carries nothing from one round to the next, as `while (!flag);`.
 */
export function markPolls(routine: Routine, polls: (step: Step) => boolean): Step[] {
  const { steps } = routine;
  const labels = new Map<string | undefined, number>();
  const marks = new Map<Step, Step>();
  let lastPoll = -1;
  let lastEffect = -1;
  let definitions: ReturnType<typeof definitionsIn> | undefined;
  const carries = (step: Step): boolean =>
    writesOf(step).some(
      (register) => register.type !== "bool" && (definitions ??= definitionsIn(steps)).get(register)!.length > 1,
    );

  steps.forEach((step, index) => {
    if (step.opcode === "label") labels.set(labelOf(step.operands[0]), index);
    if (polls(step)) lastPoll = index;
    if (step.opcode === "st" || step.opcode === "call") lastEffect = index;
    const start = Math.min(...targetsOf(step).map((name) => labels.get(name) ?? Infinity));
    if (start === Infinity) return;
    if (lastPoll > start || (lastEffect < start && !step.inLibrary && !steps.slice(start, index).some(carries)))
      marks.set(step, { ...step, opcode: "poll", modifiers: [], operands: [] });
  });
  insertBefore(routine, marks);
  return [...marks.values()];
}

/**
 * Marks each `return` statement that is not the function's last. A thread that leaves so is not missed at a later
 * barrier, as one is that passes round it. Unoptimised, a `return` is a jump to a block that only returns.
 */
export function markEarlyReturns(routine: Routine): void {
  const blocks = blocksOf(routine.steps);
  const isIdle = ({ steps }: Block): boolean => steps.every(isBookkeeping);
  const leaving = new Set(blocks.filter((block) => block.steps.at(-1)?.opcode === "ret" && isIdle(block)));
  for (const block of leaving)
    for (const previous of block.previous) if (previous.next.length === 1 && isIdle(previous)) leaving.add(previous);

  const marks = new Map<Step, Step>();
  blocks.forEach((block, index) => {
    const [jump, target] = [block.steps.at(-1), block.next[0]];
    // nvcc writes a two-way branch as two jumps; the second has no label, and is no statement.
    if (jump?.opcode !== "bra" || jump.guard || block.steps[0] === jump || !target || !leaving.has(target)) return;
    const isBare = isIdle(block) && block.previous.length === 1;
    if (isBare || (!isIdle(block) && blocks[index + 1] !== target))
      marks.set(jump, { ...jump, opcode: "returnEarly", modifiers: [], operands: [] });
  });
  insertBefore(routine, marks);
}

function isBookkeeping({ opcode, modifiers }: Step): boolean {
  return ["label", "bra", "ret", "mov"].includes(opcode) || (opcode === "st" && modifiers.includes("param"));
}

function insertBefore(routine: Routine, marks: Map<Step, Step>): void {
  if (marks.size) routine.steps = routine.steps.flatMap((step) => (marks.has(step) ? [marks.get(step)!, step] : step));
}
