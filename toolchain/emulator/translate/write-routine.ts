import { Coder, NotEmulated, quote, shadowName, type Surroundings } from "./coder";
import { factsOf, isCopy } from "./facts";
import { HANDLERS } from "./instructions";
import { leaving } from "./instructions/control";
import type { Program } from "./link";
import { readsOf, type Register, type Routine, type Step, writesOf } from "./routine";
import { roomOf } from "./waits";

export function headOf(routine: Routine, { calls }: Program): string {
  const { index, isKernel, result, parameters } = routine;
  const base = !isKernel && calls.has(routine, "waits") ? ["u32 base"] : [];
  const declared = parameters.map((register) => {
    const { type, name, isBlob } = register;
    return isBlob ? `${type} ${name}` : `u64 ${name}, u32 ${shadowName(register)}`;
  });
  const returned = isKernel || !result ? "void" : result.isBlob ? result.type : "Loaded";
  return `${returned} f${index}(${["Thread* t", ...base, ...declared].join(", ")})`;
}

/** One C++ function. thread.h says how it waits and goes on. */
export function writeRoutine(routine: Routine, program: Program, addAccess: Surroundings["addAccess"]): string {
  const facts = factsOf(routine, program.calls);
  const hasShadow = (register: Register): boolean => !register.isBlob && facts.shadowed.has(register);
  const resumptions: string[] = [];
  const giveUp = routine.result ? "return {};" : "return;";
  const room = program.calls.has(routine, "waits") ? roomOf(routine, facts, program.calls) : undefined;

  const addWait: Surroundings["addWait"] = (step, waiter) => {
    const point = resumptions.length;
    const { bytes, save, restore } = room!;
    const where = `${point}, ${routine.index}`;
    const found = waiter === "itself" ? `wait(base, ${bytes}, ${where})` : `waitForCallee(base, ${where})`;
    resumptions.push(`case ${point}: { const u8* room = t->saved + base; ${restore(step)} goto W${point}; }`);
    return { leave: `{ u8* room = t->${found}; ${save(step)} ${giveUp} }`, label: `W${point}` };
  };

  const variables = new Set<number>();
  const nameAddress: Surroundings["nameAddress"] = ({ index }) => (variables.add(index), `a${index}`);
  const around: Surroundings = { program, routine, facts, nameAddress, addAccess, addWait };
  const body = routine.steps.map((step) => writeStep(step, around));

  const registers = new Set(routine.steps.flatMap((step) => [...readsOf(step), ...writesOf(step)]));
  for (const parameter of routine.parameters) registers.delete(parameter);
  const declarations = [...registers].map((register) => {
    const isUnset = facts.unset.has(register);
    const value = `${register.type} ${register.name}${isUnset || register.name.startsWith("p") ? "{}" : ""};`;
    const first = facts.fresh.has(register) && isUnset ? "kNeverWritten" : "0";
    return hasShadow(register) ? `${value} u32 ${shadowName(register)} = ${first};` : value;
  });
  const objects = routine.locals.map(({ offset, bytes }) => `{${offset}, ${bytes}}`).join(", ");

  return [
    `${headOf(routine, program)} {`,
    declarations.join(" "),
    "const u32 callerSite = t->site;",
    room && routine.isKernel && "const u32 base = 0;",
    room && `const u32 calleeBase = base + ${room.bytes};`,
    facts.backJumps.size > 0 && "u16 rounds = 0;",
    ...[...variables].map((index) => `const u64 a${index} = t->view->addresses[${index}];`),
    body.some((line) => line.includes("(t, shared, ")) && "const SharedView shared = *t->view;",
    objects && `static const LocalObject objects[] = {${objects}}; Frame frame;`,
    resumptions.length > 0 && `if (t->isWaiting) switch (t->savedPoint(base)) {\n${resumptions.join("\n")}\n}`,
    program.calls.isRecursive(routine) && `t->checkDepth(${routine.site});`,
    objects && `frame = t->enter(objects, ${routine.locals.length}, ${routine.site});`,
    ...body,
    `${leaving(routine)} ${giveUp}`,
    "}",
  ]
    .filter(Boolean)
    .join("\n");
}

function writeStep(step: Step, around: Surroundings): string {
  const stop = (name: string): string => `t->stop(Stop::notEmulated, ${step.site}, ${quote(name)});`;
  const outer = new Coder(step, around);
  const c = new Coder(step, around);
  let guard = "";
  try {
    if (!isCopy(step)) giveOrigins(outer);
    if (step.guard) {
      guard = `if (${outer.read(step.guard, "pred")}) `;
      if (step.opcode !== "poll") outer.use(step.guard, "branch");
    }
    (HANDLERS.get(step.opcode) ?? c.refuse())(c);
    if (c.modifiers.length) c.refuse();
    if (!c.hasSetShadows) c.shadowIfAny();
  } catch (error) {
    if (!(error instanceof NotEmulated)) throw error;
    // A place to wait may have been made already, and its label must exist.
    const labels = c.lines.flatMap((line) => /^W\d+:/.exec(line) ?? []);
    c.lines.splice(0, Infinity, ...labels, stop(error.message));
  }
  const code = c.lines.join(" ");
  return [...outer.lines, guard ? `${guard}{ ${code} }` : code].join(" ");
}

/** A variable that was never given a value is blamed on the first line that does more than copy it. */
function giveOrigins(c: Coder): void {
  for (const register of new Set(readsOf(c.step))) {
    if (!c.around.facts.fresh.has(register)) continue;
    const origin = c.step.inLibrary ? "0" : `t->unwrittenRegister(${c.step.site})`;
    c.lines.push(`if (${shadowName(register)} == kNeverWritten) ${shadowName(register)} = ${origin};`);
  }
}
