import { signatureOf } from "../call-graph";
import { bitsIn, type Coder, type Handlers, literal } from "../coder";
import { registersIn, type Routine } from "../routine";
import { keepsLockstep } from "../traits";
import { addressOfFunction } from "../variables";

/** The functions that the driver supplies, by how many of their arguments they use. */
const SUPPLIED = new Map<string, [count: number, call: (site: number, values: string) => string]>([
  ["vprintf", [2, (site, values) => `t->print(${site}, ${values})`]],
  ["malloc", [1, (_, values) => `t->allocate(${values})`]],
  ["__nv_aligned_device_malloc", [1, (_, values) => `t->allocate(${values})`]],
  ["free", [1, (site, values) => `(t->free(${site}, ${values}), 0)`]],
  ["__assertfail", [4, (site, values) => `(t->failAssertion(${site}, ${values}), 0)`]],
]);

function callSupplied(c: Coder, name: string): void {
  const [count, supplied] = SUPPLIED.get(name) ?? c.refuse(name);
  if (keepsLockstep(c.step)) c.converge();
  const values = Array.from({ length: count }, (_, index) => c.read(c.items(2)[index], "u64"));
  c.lines.push(`t->result = ${supplied(c.step.site, values.join(", "))};`);
  c.write(c.items(0)[0], "u64", "t->result");
  c.setShadow(c.operand(0), "0");
}

function call(c: Coder): void {
  c.has("uni");
  const callee = c.operand(1);
  if (callee.kind === "name") return callSupplied(c, callee.name);
  const { calls, sites } = c.around.program;
  const [result] = registersIn(c.operand(0));
  const values = c.items(2).map((value) => {
    const [register] = registersIn(value);
    return register?.isBlob ? register.name : `${bitsIn(c, value, "u64")}, ${c.shadow(value)}`;
  });
  const callOf = (routine: Routine): string => {
    const matches = signatureOf(routine.result, routine.parameters) === signatureOf(result, registersIn(c.operand(2)));
    if (!matches || routine.isKernel || values.length !== routine.parameters.length) c.refuse(routine.symbol);
    const base = calls.has(routine, "waits") ? ["calleeBase"] : [];
    return `${result ? "v = " : ""}f${routine.index}(${["t", ...base, ...values].join(", ")});`;
  };
  let invocation: string;
  if (callee.kind === "function") invocation = callOf(callee.routine);
  else {
    c.use(callee, "address");
    const cases = calls
      .calleesOf(c.step)
      .map((routine) => `case ${literal(addressOfFunction(routine))}: ${callOf(routine)} break;`);
    const otherwise = `default: t->stop(Stop::badFunctionPointer, ${c.step.site}, nullptr);`;
    invocation = `switch (${c.read(callee, "u64")}) { ${cases.join(" ")} ${otherwise} }`;
  }

  const wait = calls.does(c.step, "waits") ? c.around.addWait(c.step, "callee") : undefined;
  const isUsers = !sites.isLibrary(c.step.site);
  if (wait) c.lines.push(`${wait.label}:`);
  c.lines.push(result ? `{ ${result.isBlob ? result.type : "Loaded"} v;` : "{");
  c.lines.push(isUsers ? `t->site = ${c.step.site}; ${invocation} t->site = callerSite;` : invocation);
  if (wait) c.lines.push(`if (t->isWaiting) ${wait.leave}`);
  if (result?.isBlob) c.lines.push(`${result.name} = v;`);
  else c.write(c.items(0)[0], "u64", "v.value");
  c.setShadow(c.operand(0), "v.shadow");
  c.lines.push("}");
}

export const CALLS: Handlers = { call };
