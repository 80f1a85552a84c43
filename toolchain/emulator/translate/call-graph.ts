import { blocksOf } from "./flow";
import { markEarlyReturns, markPolls } from "./marks";
import { append, type Register, registersIn, type Routine, type Step } from "./routine";
import { type Trait, traitsOf } from "./traits";

/** Who calls whom, and what each function may do. Making it adds the steps of marks.ts to the routines. */
export class CallGraph {
  private readonly bySignature = new Map<string, Routine[]>();
  private readonly callees = new Map<Routine, Routine[]>();
  private readonly callers = new Map<Routine, Routine[]>();
  private readonly traits = new Map<Routine, Set<Trait>>();
  private readonly sureWaiters = new Map<Routine, boolean>();

  constructor(routines: Routine[]) {
    for (const routine of routines) {
      this.traits.set(routine, new Set());
      if (routine.isAddressTaken && !routine.isKernel)
        append(this.bySignature, signatureOf(routine.result, routine.parameters), routine);
    }
    for (const routine of routines) {
      const callees = [...new Set(routine.steps.flatMap((step) => this.calleesOf(step)))];
      this.callees.set(routine, callees);
      for (const callee of callees) append(this.callers, callee, routine);
    }
    for (const routine of routines) this.spread(routine, routine.steps);
    for (const routine of routines) {
      this.spread(
        routine,
        markPolls(routine, (step) => this.does(step, "polls")),
      );
      if (this.has(routine, "barrier")) markEarlyReturns(routine);
    }
  }

  /** A call through a pointer may reach any function of its signature whose address is taken. */
  calleesOf({ opcode, operands: [results, callee, values] }: Step): Routine[] {
    if (opcode !== "call") return [];
    if (callee?.kind === "function") return [callee.routine];
    const signature = signatureOf(registersIn(results)[0], registersIn(values));
    return callee?.kind === "register" ? (this.bySignature.get(signature) ?? []) : [];
  }

  has(routine: Routine, trait: Trait): boolean {
    return this.traits.get(routine)!.has(trait);
  }

  does(step: Step, trait: Trait): boolean {
    return traitsOf(step).includes(trait) || this.calleesOf(step).some((callee) => this.has(callee, trait));
  }

  /** Whether a thread that comes to the step waits there, whatever its values. */
  alwaysWaits(step: Step): boolean {
    const callee = step.opcode === "call" ? step.operands[1] : undefined;
    if (step.guard || step.opcode === "poll" || !this.does(step, "waits")) return false;
    return callee?.kind === "function" ? this.startsByWaiting(callee.routine) : callee?.kind !== "register";
  }

  reachableFrom(roots: Routine[]): Set<Routine> {
    const reached = new Set(roots);
    for (const routine of reached) for (const callee of this.callees.get(routine)!) reached.add(callee);
    return reached;
  }

  mayReachShared(routine: Routine): boolean {
    return !routine.isKernel || this.has(routine, "shared");
  }

  isRecursive(routine: Routine): boolean {
    return this.reachableFrom(this.callees.get(routine)!).has(routine);
  }

  private startsByWaiting(routine: Routine): boolean {
    if (!this.sureWaiters.has(routine)) {
      // For a call of itself.
      this.sureWaiters.set(routine, false);
      const unavoidable = new Set(blocksOf(routine.steps).slice(0, 1));
      for (const { next, steps } of unavoidable)
        if (next.length === 1 && !steps.at(-1)?.guard) unavoidable.add(next[0]!);
      const waits = [...unavoidable].some(({ steps }) => steps.some((step) => this.alwaysWaits(step)));
      this.sureWaiters.set(routine, waits);
    }
    return this.sureWaiters.get(routine)!;
  }

  private spread(from: Routine, steps: Step[]): void {
    for (const trait of new Set(steps.flatMap(traitsOf))) {
      const pending = [from];
      for (let routine = pending.pop(); routine; routine = pending.pop()) {
        if (this.has(routine, trait)) continue;
        this.traits.get(routine)!.add(trait);
        pending.push(...(this.callers.get(routine) ?? []));
      }
    }
  }
}

export function signatureOf(result: Register | undefined, parameters: Register[]): string {
  return [result, ...parameters].map((register) => (register?.isBlob ? register.bytes : Boolean(register))).join();
}
