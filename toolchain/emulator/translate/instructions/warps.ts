import { bitsIn, type Coder, type Handlers } from "../coder";

/** Joins the lanes of the mask, which is the last operand, and waits for them. */
function meet(c: Coder, operation: string, value = "0", shadow = "0", b = "0", third = "0"): void {
  const mask = c.read(c.step.operands.length - 1, "u32");
  c.lines.push(`t->meet(WarpOperation::${operation}, ${c.step.site}, ${mask}, ${value}, ${shadow}, ${b}, ${third});`);
  c.wait();
}

function receive(c: Coder, type: string, shadow = "0", value = "t->result"): void {
  const [result, flag] = c.items(0);
  c.write(result, type, value);
  c.write(flag, "pred", "t->resultFlag");
  c.setShadow(result, shadow);
  c.setShadow(flag, "0");
}

function barrier(c: Coder): void {
  if (c.has("warp")) return c.has("sync") ? meet(c, "sync") : c.refuse();
  c.has("cta");
  const isAligned = c.has("aligned") || c.step.opcode === "bar";
  const reduces = c.has("red");
  const kind = reduces ? c.choose({ popc: "count", and: "all", or: "any" }) : (c.take("sync", "arrive") ?? c.refuse());
  const [id, threads] = reduces ? c.step.operands.slice(1, -1) : c.step.operands;
  const vote = reduces ? c.read(c.step.operands.at(-1), "pred") : "false";
  const described = `{${c.step.site}, Barrier::${kind}, ${isAligned}}`;
  c.lines.push(`t->arrive(${described}, ${c.read(id, "u32")}, ${threads ? c.read(threads, "u32") : 0}, ${vote});`);
  c.wait();
  if (reduces) receive(c, c.type());
}

/** The forms with no `.sync` went with the architectures that ran warps in lockstep. */
function synchronised(handler: (c: Coder, type: string) => void): (c: Coder) => void {
  return (c) => (c.has("sync") ? handler(c, c.type()) : c.refuse());
}

export const WARPS: Handlers = {
  bar: barrier,
  barrier,
  shfl: synchronised((c, type) => {
    const operation = c.choose({ up: "shuffleUp", down: "shuffleDown", bfly: "shuffleButterfly", idx: "shuffleIndex" });
    meet(c, operation, bitsIn(c, 1, type), c.shadow(c.operand(1)), c.read(2, "u32"), c.read(3, "u32"));
    receive(c, type, "t->resultShadow");
  }),
  vote: synchronised((c, type) => {
    meet(c, c.choose({ all: "voteAll", any: "voteAny", uni: "voteUniform", ballot: "ballot" }), c.read(1, "pred"));
    receive(c, type);
  }),
  match: synchronised((c, type) => {
    meet(c, c.choose({ any: "matchAny", all: "matchAll" }), bitsIn(c, 1, type));
    receive(c, "u32");
  }),
  redux: synchronised((c, type) => {
    if (!/^[bsu]32$/.test(type)) c.refuse();
    const operation = c.choose({ add: "Add", min: "Min", max: "Max", and: "And", or: "Or", xor: "Xor" });
    meet(c, `reduce${operation}`, `s64(${c.read(1, type)})`, c.shadow(c.operand(1)));
    receive(c, type, "t->resultShadow");
  }),
  activemask(c) {
    c.converge();
    receive(c, c.type());
  },
};
