import type { Coder, Handlers } from "../coder";
import { labelOf, type Routine } from "../routine";

/** How many rounds of a loop that polls a thread makes before it lets the others run. */
const POLLS_PER_TURN = 16;

export function leaving({ locals }: Routine): string {
  return locals.length ? "t->leave(frame);" : "";
}

const stopping = (why: string) => (c: Coder) => void c.lines.push(`t->stop(Stop::${why}, ${c.step.site}, nullptr);`);

export const CONTROL: Handlers = {
  label: (c) => void c.lines.push(`${labelOf(c.operand(0)) ?? c.refuse()}:;`),
  bra(c) {
    c.has("uni");
    if (c.around.facts.backJumps.has(c.step)) c.lines.push(`if (WW_RARELY(!++rounds)) t->keepLooping(${c.step.site});`);
    c.lines.push(`goto ${labelOf(c.operand(0)) ?? c.refuse()};`);
  },
  brx(c) {
    c.ignore(/^(idx|uni)$/);
    c.use(c.operand(0), "branch");
    const cases = c.items(1).map((target, index) => `case ${index}: goto ${labelOf(target) ?? c.refuse()};`);
    c.lines.push(`switch (${c.read(0, "u32")}) { ${cases.join(" ")} }`);
    stopping("trap")(c);
  },
  ret(c) {
    c.has("uni");
    const { routine } = c.around;
    const { result } = routine;
    const value = !result
      ? ""
      : result.isBlob
        ? result.name
        : `{${c.read({ kind: "register", register: result }, "u64")}, ${c.shadow([result])}}`;
    c.lines.push(leaving(routine), `return ${value};`);
  },
  exit: (c) =>
    c.around.routine.isKernel ? void c.lines.push("t->hasReturnedEarly = true; return;") : stopping("exit")(c),
  trap: stopping("trap"),
  brkpt: stopping("trap"),
  nanosleep: (c) => void c.type(),
  pmevent: (c) => c.ignore(/^mask$/),
  poll(c) {
    c.lines.push(`if (++t->polls >= ${POLLS_PER_TURN}) { t->spin(${c.step.site});`);
    c.wait();
    c.lines.push("}");
  },
  returnEarly: (c) => void c.lines.push("t->hasReturnedEarly = true;"),
};
