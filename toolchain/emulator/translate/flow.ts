import { labelOf, readsOf, type Register, type Step, targetsOf, writesOf } from "./routine";

export interface Block {
  steps: Step[];
  next: Block[];
  previous: Block[];
}

const ENDS = ["bra", "brx", "ret", "exit", "trap"];

export function blocksOf(steps: Step[]): Block[] {
  const blocks: Block[] = [{ steps: [], next: [], previous: [] }];
  const labelled = new Map<string | undefined, Block>();
  for (const step of steps) {
    const last = blocks.at(-1)!.steps.at(-1);
    if (last && (step.opcode === "label" || ENDS.includes(last.opcode)))
      blocks.push({ steps: [], next: [], previous: [] });
    blocks.at(-1)!.steps.push(step);
    if (step.opcode === "label") labelled.set(labelOf(step.operands[0]), blocks.at(-1)!);
  }
  blocks.forEach((block, index) => {
    const last = block.steps.at(-1);
    const fallsThrough = !last || last.guard || !ENDS.includes(last.opcode);
    const jumps = last ? targetsOf(last).map((name) => labelled.get(name)) : [];
    block.next = [...jumps, fallsThrough ? blocks[index + 1] : undefined].filter((next) => next !== undefined);
    for (const next of block.next) next.previous.push(block);
  });
  return blocks;
}

export interface Liveness {
  /** What may be read before it is written. */
  atEntry: Set<Register>;
  /** For each step asked about, what is live just before it. */
  before: Map<Step, Register[]>;
}

export function livenessOf(steps: Step[], isWanted: (step: Step) => boolean): Liveness {
  const blocks = blocksOf(steps);
  const killsOf = (step: Step): Register[] => (step.guard ? [] : writesOf(step));
  const facts = new Map(blocks.map((block) => [block, { live: new Set<Register>(), killed: new Set<Register>() }]));
  const pending: [Block, Register][] = [];
  for (const [block, { killed }] of facts)
    for (const step of block.steps) {
      for (const register of readsOf(step)) if (!killed.has(register)) pending.push([block, register]);
      for (const register of killsOf(step)) killed.add(register);
    }
  for (let item = pending.pop(); item; item = pending.pop()) {
    const [block, register] = item;
    const { live } = facts.get(block)!;
    if (live.has(register)) continue;
    live.add(register);
    for (const previous of block.previous)
      if (!facts.get(previous)!.killed.has(register)) pending.push([previous, register]);
  }

  const before = new Map<Step, Register[]>();
  for (const block of blocks.filter((candidate) => candidate.steps.some(isWanted))) {
    const live = new Set(block.next.flatMap((next) => [...facts.get(next)!.live]));
    for (const step of block.steps.toReversed()) {
      for (const register of killsOf(step)) live.delete(register);
      for (const register of readsOf(step)) live.add(register);
      if (isWanted(step)) before.set(step, [...live]);
    }
  }
  return { atEntry: facts.get(blocks[0]!)!.live, before };
}

/**
 * For each step asked about, which of `registers` may have been written since the last step that `resets`. On entry,
 * all have. A step's own writes come after its reset.
 */
export function changesBefore(
  steps: Step[],
  registers: Set<Register>,
  isWanted: (step: Step) => boolean,
  resets: (step: Step) => boolean,
): Map<Step, Set<Register>> {
  const before = new Map<Step, Set<Register>>();
  const walk = (block: Block, start: Iterable<Register>): Set<Register> => {
    const changed = new Set(start);
    for (const step of block.steps) {
      if (isWanted(step)) before.set(step, new Set(changed));
      if (resets(step)) changed.clear();
      for (const register of writesOf(step)) if (registers.has(register)) changed.add(register);
    }
    return changed;
  };

  const blocks = blocksOf(steps);
  const atStart = new Map(blocks.map((block, index) => [block, new Set(index === 0 ? registers : [])]));
  const pending = new Set(blocks);
  for (const block of pending) {
    pending.delete(block);
    const changed = walk(block, atStart.get(block)!);
    for (const next of block.next) {
      const known = atStart.get(next)!;
      const { size } = known;
      for (const register of changed) known.add(register);
      if (known.size > size) pending.add(next);
    }
  }
  return before;
}
