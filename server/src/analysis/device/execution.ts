// Sets a kernel going under a scenario, guessing what the scenario leaves open.
import type { FunctionDeclaration } from "../../syntax/ir";
import { GUESS } from "../guesses";
import { invoke } from "../interpreter/calls";
import { convert } from "../interpreter/conversions";
import { OutOfBudget } from "../interpreter/machine";
import { parameterType } from "../interpreter/overloads";
import { strideOf, temporary } from "../interpreter/places";
import type { Program } from "../interpreter/program";
import { Scope, type TemplateValue } from "../interpreter/scope";
import { bindTemplate, deduce, matchesSpecialisation } from "../interpreter/templates";
import { constantValue } from "../interpreter/type-resolution";
import { UNKNOWN_LAUNCH, type DeviceMemory, type Scenario } from "../scenario";
import type { Dim3 } from "../summary";
import { GUESSED_ARGUMENT, GUESSED_BLOCK } from "../values/basis";
import { constantOf } from "../values/scalar";
import { BOOL, elementOf, FLOAT, INT, pointerTo, VOID } from "../values/types";
import {
  aggregateFrom,
  LAMBDA,
  numberValue,
  pointerValue,
  valueFrom,
  type NumberValue,
  type Source,
  type Value,
} from "../values/value";
import { DeviceMachine } from "./machine";
import type { Shape, Trace } from "./trace";

/** Not a multiple of any usual block size. */
export const AWKWARD_SIZE = 1000;
export const ROUND_SIZE = 1024;

export interface Execution {
  readonly program: Program;
  readonly kernel: FunctionDeclaration;
  readonly scenario: Scenario;
  /** The value of integer arguments that are not known. */
  readonly guess: number;
  readonly budget?: number;
}

export interface BlockRun extends Trace {
  /** The kernel's integer parameters. */
  readonly integers: ReadonlyMap<string, NumberValue>;
  readonly maxThreads: number;
  readonly synchronises: boolean;
}

function guesses({ guess: size, scenario }: Execution): Source {
  return {
    number: (type) =>
      type.isFloat || type === BOOL || type.size < 2
        ? numberValue(type, NaN)
        : numberValue(type, size, GUESSED_ARGUMENT),
    pointer: (type, name) => {
      const memory: DeviceMemory = {
        name,
        key: `parameter ${name}`,
        space: "global",
        exists: NaN,
        isGuessed: scenario === UNKNOWN_LAUNCH,
      };
      return pointerValue(type, memory, 0, 0, name);
    },
  };
}

/** Names the argument's pointers after the parameter, and guesses the parts that it lacks. */
function completed(value: Value, name: string, source: Source): Value {
  if (value.kind === "pointer") return pointerValue(value.type, value.memory, value.offset, value.basis, name);
  if (value.kind !== "aggregate") return value;
  const parts = [...value.parts].map(([key, part]): [string, Value] => [
    key,
    completed(part, value.parts.has(LAMBDA) ? key : `${name}.${key}`, source),
  ]);
  return aggregateFrom(source, value.type, name, new Map(parts));
}

function isKnown(argument: TemplateValue): boolean {
  return argument.kind === "value" && (argument.value.kind !== "number" || !Number.isNaN(argument.value.scalar));
}

function bindKernelTemplate(m: DeviceMachine, { kernel, scenario }: Execution): Scope {
  const scope = new Scope(undefined, kernel.scope);
  const parameters = kernel.templateParameters ?? [];
  const deduced = new Map<string, TemplateValue>();
  if (kernel.specialisation) {
    matchesSpecialisation(m, scope, kernel, scenario.templateArguments);
    return scope;
  }
  kernel.parameters.forEach(({ type }, i) => {
    const given = scenario.args[i]?.type;
    const isTyped = given && (given.kind === "pointer" ? given.to : given).kind !== "foreign";
    if (isTyped) deduce(type, given, parameters, deduced);
  });
  // What a pointer of unknown type points to is most often as wide as a float.
  for (const { type } of kernel.parameters)
    if (type.kind === "pointer") deduce(type, pointerTo(FLOAT), parameters, deduced);
  const given = [...scenario.templateArguments];
  const open = parameters.filter(({ type, fallback }, i) => type && !(given[i] ? isKnown(given[i]) : fallback));
  if (open.length === 1 && GUESS.isBlockWidth(open[0]!.name)) {
    given[parameters.indexOf(open[0]!)] = { kind: "value", value: numberValue(INT, m.shape.block[0], GUESSED_BLOCK) };
  }
  bindTemplate(m, scope, parameters, given, deduced);
  return scope;
}

export function runBlock(
  execution: Execution,
  shape: Shape,
  blockIndex: Dim3,
  prepare?: (m: DeviceMachine) => void,
): BlockRun {
  const { program, kernel, scenario } = execution;
  const m = new DeviceMachine(program, shape, blockIndex, scenario.sharedBytes, execution.budget);
  const source = guesses(execution);
  const integers = new Map<string, NumberValue>();
  let maxThreads = NaN;
  for (const [name, value] of scenario.constants ?? [])
    if (value) m.constants.set(name, completed(value, name, source));
  prepare?.(m);
  try {
    m.scope = bindKernelTemplate(m, execution);
    maxThreads = constantValue(m, kernel.maxThreads);
    const args = kernel.parameters.map(({ name, type: syntax }, i) => {
      const type = parameterType(m, syntax);
      const given = scenario.args[i];
      const value = given ? convert(m, completed(given, name, source), type) : valueFrom(source, type, name);
      if (value.kind === "number" && !value.type.isFloat && !Number.isNaN(value.scalar)) integers.set(name, value);
      if (type.kind === "pointer" && type.to !== VOID) {
        const origin = (value.kind === "pointer" && constantOf(value.offset)) || 0;
        m.layouts.set(name, { unit: strideOf(elementOf(type.to)), origin });
      }
      return temporary(value);
    });
    invoke(m, kernel, m.scope, { args });
  } catch (error) {
    // A RangeError is the stack running out on very deep code.
    if (!(error instanceof OutOfBudget || error instanceof RangeError)) throw error;
    m.trace.isCutShort = true;
  }
  return { ...m.trace, steps: m.steps, integers, maxThreads, synchronises: m.epoch.warp > 0 };
}
