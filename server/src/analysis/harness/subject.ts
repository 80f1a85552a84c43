// The code that a harness calls, and the launches that it comes to under given values.
import type { FunctionDeclaration } from "../../syntax/ir";
import { AWKWARD_SIZE } from "../device/execution";
import { Buffer } from "../host/buffers";
import type { CopyEnd } from "../host/effects";
import { HostMachine } from "../host/machine";
import { invoke } from "../interpreter/calls";
import { OutOfBudget } from "../interpreter/machine";
import { temporary } from "../interpreter/places";
import { Scope, type TemplateValue } from "../interpreter/scope";
import { bindTemplate } from "../interpreter/templates";
import { canRun } from "../launch-limits";
import { kernelOf } from "../linking";
import { MODELS } from "../models";
import type { DeviceMemory, Scenario } from "../scenario";
import type { Dim3 } from "../summary";
import { constantOf } from "../values/scalar";
import { numberValue, pointerValue, valueFrom, type Value } from "../values/value";
import { newUse, type Started, type Use } from "./probe";
import { valueOfInput, type Code, type Signature, type Slot } from "./signature";

/** By the path of each number, and the name of each size that the harness makes up. */
export type Values = ReadonlyMap<string, number>;

export interface Subject extends Code {
  readonly declaration: FunctionDeclaration;
  readonly templateArguments: readonly TemplateValue[];
  readonly signature: Signature;
}

export interface Call {
  readonly launches: readonly Started[];
  /** What host code itself does with the buffers. */
  readonly uses: ReadonlyMap<string, Use>;
  /** The buffers that it takes to be in host memory. */
  readonly onHost: ReadonlySet<string>;
}

const KEY = "harness ";

export function scenarioOf(
  { signature, templateArguments }: Subject,
  values: Values,
  grid: Dim3 | undefined,
  block: Dim3 | undefined,
): Scenario {
  const valueOf = (slot: Slot): Value => {
    if (slot.kind === "number") return numberValue(slot.type, values.get(slot.path) ?? NaN);
    const memory: DeviceMemory = { name: slot.path, key: KEY + slot.path, space: "global", exists: 1 };
    return pointerValue(slot.type, memory, 0);
  };
  const symbols = signature.inputs.filter(({ isSymbol }) => isSymbol);
  return {
    templateArguments,
    grid: grid?.map((value) => ({ value, basis: 0 })) ?? [],
    block: block && { size: block, basis: 0 },
    rounding: [],
    args: signature.inputs.filter(({ isSymbol }) => !isSymbol).map((input) => valueOfInput(input, valueOf)),
    constants: new Map(symbols.map((input) => [input.name, valueOfInput(input, valueOf)])),
  };
}

export function startKernelAlone(subject: Subject, values: Values, grid: Dim3, block: Dim3): Started {
  const scenario = scenarioOf(subject, values, grid, block);
  return {
    execution: { program: subject.program, kernel: subject.declaration, scenario, guess: AWKWARD_SIZE },
    shape: { grid, block, gridBasis: [0, 0, 0], blockBasis: 0 },
    bufferOf: ({ key }) => (key.startsWith(KEY) ? key.slice(KEY.length) : undefined),
  };
}

export function callKernel(subject: Subject, values: Values, grid: Dim3, block: Dim3): Call {
  return { launches: [startKernelAlone(subject, values, grid, block)], uses: new Map(), onHost: new Set() };
}

export function callFunction({ program, declaration, signature, templateArguments }: Subject, values: Values): Call {
  const m = new HostMachine(program, declaration, MODELS);
  const uses = new Map<string, Use>();
  const onHost = new Set<string>();
  const ours = new Set<object | undefined>();
  const valueOf = (slot: Slot): Value => {
    if (slot.kind === "number") return numberValue(slot.type, values.get(slot.path) ?? NaN);
    const buffer = new Buffer(-1, slot.path, "foreign", slot.type.to, 1);
    ours.add(buffer);
    return pointerValue(slot.type, buffer, 0);
  };
  const note = (end: Pick<CopyEnd, "storage" | "offset">, bytes: number | undefined, isWritten: boolean): void => {
    if (!ours.has(end.storage)) return;
    const { name } = end.storage as Buffer;
    const use = uses.get(name) ?? newUse();
    const last = constantOf(end.offset)! + bytes!;
    uses.set(name, {
      ...use,
      start: 0,
      end: last > use.end ? last : use.end,
      isUntraced: use.isUntraced || Number.isNaN(last),
      isRead: use.isRead || !isWritten,
      isWritten: use.isWritten || isWritten,
    });
  };
  const touch = (buffer: Buffer, offset: CopyEnd["offset"], isWritten: boolean): void => {
    if (ours.has(buffer)) onHost.add(buffer.name);
    note({ storage: buffer, offset }, 1, isWritten);
  };
  m.listen({
    copy: ({ source, destination, size, rows, stated }) =>
      [source, destination].forEach((end, i) => {
        note(end, rows ? undefined : constantOf(size.size.scalar), i === 1);
        if (ours.has(end.storage) && stated?.direction[i] === "Host") onHost.add(end.name);
      }),
    fill: ({ end, size }) => note(end, constantOf(size.size.scalar), true),
    read: ({ buffer, pointer }) => touch(buffer, pointer.offset, false),
    write: ({ buffer, pointer }) => touch(buffer, pointer.offset, true),
    overwrite: ({ target: { buffer }, bytes }) => {
      if (bytes === "unknown")
        for (const isWritten of [false, true]) note({ storage: buffer, offset: 0 }, undefined, isWritten);
    },
  });
  try {
    m.scope = new Scope(undefined, declaration.scope);
    bindTemplate(m, m.scope, declaration.templateParameters, templateArguments);
    const args = signature.inputs.map((input) => valueOfInput(input, valueOf) ?? valueFrom(m.unknown, input.type));
    invoke(m, declaration, m.scope, { args: args.map(temporary) });
  } catch (error) {
    // The launches up to there stand.
    if (!(error instanceof OutOfBudget || error instanceof RangeError)) throw error;
  }
  const launches = m.sites.launches.flatMap((launch): Started[] => {
    const kernel = kernelOf(program, launch);
    const [each] = launch.cases;
    const size = each?.scenario.block?.size;
    if (!kernel || !each || !size || !canRun(each)) return [];
    const { scenario, buffers } = each;
    const grid = [0, 1, 2].map((axis) => scenario.grid[axis]?.value ?? 1) as unknown as Dim3;
    return [
      {
        execution: { program, kernel, scenario, guess: AWKWARD_SIZE },
        shape: { grid, block: size, gridBasis: [0, 0, 0], blockBasis: 0 },
        bufferOf: ({ key, name }) =>
          buffers.get(key)?.id === -1 && signature.pointers.some(({ path }) => path === name) ? name : undefined,
      },
    ];
  });
  return { launches, uses, onHost };
}
