// Says in C++ what the Python around a source does with it, so that the analysis of host code needs no second kind.
import { lineText, positionAt, type Location } from "../../source/file";
import { lexUncached } from "../../source/lexer";
import { isGenerated, textOf } from "../../source/offset-map";
import { findKernelName } from "../../source/scan";
import { closingParenthesis } from "../../source/token";
import { asArray, itemBytesOf, knownSizeOf } from "./arrays";
import { code, Formulas, isHidden, listed, type Code } from "./formulas";
import { misfitOf, type MisfitCode } from "./misfits";
import { asQuantity, spellingAt } from "./numbers";
import {
  constantOf,
  itemsOf,
  type Argument,
  type Compilation,
  type DataArray,
  type OptIn,
  type PythonLaunch,
  type Value,
} from "./values";

export interface HostCode {
  readonly fragments: Code;
  readonly spellings: ReadonlyMap<string, string>;
}

interface Parameter {
  readonly isPointer: boolean;
  /** What it points to, if an array of unknown type may be taken to have such items. */
  readonly item?: string;
  /** Of one that is no pointer. */
  readonly type?: string;
}

const SCALAR = /^(?:(?:unsigned|signed|long|short|int|char|float|double|bool|(?:__)?half|u?int\d+_t|size_t) ?)+$/;

const HANDLED = " // Python handles a refusal.";

export function isHandledLaunch(location: Location): boolean {
  const { file, start } = location;
  return isGenerated(location) && lineText(file, positionAt(file, start).line).endsWith(HANDLED);
}

/** By name, as they are written. */
function parametersOfKernels(text: string): Map<string, Parameter[]> {
  const { tokens } = lexUncached({ path: "", text });
  const kernels = new Map<string, Parameter[]>();
  for (const [index, token] of tokens.entries()) {
    const name = token.text === "__global__" ? findKernelName(tokens, index)?.name : undefined;
    if (!name) continue;
    const open = tokens.indexOf(name, index) + 1;
    const words = tokens.slice(open + 1, Math.max(open, closingParenthesis(tokens, open))).map((each) => each.text);
    const list = words.join(" ").replace(/<[^<>]*>|\b(?:const|volatile|__restrict\w*) /g, "");
    const parameters = (/^(?:void)?$/.test(list) ? [] : list.split(",")).map((parameter): Parameter => {
      const item = /^([\w ]+)\*[\w ]*$/.exec(parameter)?.[1]!.trim();
      return {
        isPointer: /[*[]/.test(parameter),
        item: item && SCALAR.test(item) ? item : undefined,
        type: /^([\w ]+) \w+$/.exec(parameter.trim())?.[1],
      };
    });
    kernels.set(name.text, parameters);
  }
  return kernels;
}

class LaunchWriter {
  readonly formulas: Formulas;
  readonly allocations: Code = [];
  private readonly compiler: Compilation["compiler"];
  private readonly buffers = new Map<DataArray, string>();
  private readonly kernels: ReadonlyMap<string, Parameter[]>;

  constructor(
    { fragments, launches, compiler }: Compilation,
    private readonly optIns: readonly OptIn[],
  ) {
    this.compiler = compiler;
    this.kernels = parametersOfKernels(textOf(fragments));
    this.formulas = new Formulas(new Set(launches.flatMap(({ kernel }) => kernel.match(/\w+/g) ?? [])));
  }

  /** Nothing for a launch whose shape cannot be told. Its kernel is then judged as one with no launch in sight. */
  write({ kernel, at, callee, grid, block, sharedBytes, args, blanks, conditions, isHandled }: PythonLaunch): Code {
    const parameters = this.kernels.get(/(\w+)\s*(?:<.*)?$/.exec(kernel)?.[1] ?? "");
    const shapes = [grid, block].map((each) => this.dim3(each));
    // The driver takes no notice of surplus arguments.
    if (!/^[\w:<>, *-]+$/.test(kernel) || args.length > (parameters?.length ?? Infinity)) return [];
    if (!shapes.every((each) => each !== undefined)) return [];
    const shared = sharedBytes ? [this.number(sharedBytes.value, sharedBytes.at)] : [];
    const tests = conditions.filter((each) => !isHidden(each)).map((each) => this.formulas.operand(each));
    // Where the script looks at types, it may choose a kernel or a cast by them, which is not followed.
    const knowsTypes = conditions.length === 0 && !/\.dtype\b|default_(?:dtype|tensor_type)/.test(at.file.text);
    const passed = args.map((value, index): Code => {
      const parameter = parameters?.[index];
      const argument = this.argument(value, parameter, at);
      const misfit =
        knowsTypes &&
        parameter &&
        misfitOf(value, parameter.item ?? parameter.type, parameter.isPointer, this.compiler);
      if (!misfit) return argument;
      const marked: MisfitCode = { ...code(" ", at), misfit: { ...misfit, kernel, position: index + 1 } };
      return [marked, ...argument];
    });
    // Python may fill an array, and read it, in many ways that are not followed.
    const used = (value: Value): Code => {
      const name = this.buffers.get(asArray(value)!);
      return name ? [code(`python_uses(${name}, 1);\n`, at)] : [];
    };
    const allowed = this.optIns.filter((each) => sharedBytes && (each.kernel?.name ?? kernel) === kernel);
    const limits = new Set(allowed.map(({ bytes }) => constantOf(bytes.value)));
    return [
      ...[...limits].flatMap((limit) => [
        code(`cudaFuncSetAttribute(${kernel}, cudaFuncAttributeMaxDynamicSharedMemorySize, `, at),
        ...(limit === undefined ? this.formulas.unknown(at) : [code(String(limit), at)]),
        code(");\n", at),
      ]),
      ...args.filter((value) => !blanks.includes(value)).flatMap(used),
      ...tests.flatMap((test) => [code("if (", at), ...test, code(") ", at)]),
      ...[code(kernel, callee), code("<<<", at), ...listed([...shapes, ...shared], at), code(">>>(", at)],
      ...listed(passed, at),
      code(`);${isHandled ? HANDLED : ""}\n`, at),
      ...args.flatMap(used),
    ];
  }

  private dim3({ value, at }: Argument): Code | undefined {
    const sizes = value.kind === "number" ? [value] : itemsOf(value);
    if (!sizes?.[0] || sizes.length > 3) return undefined;
    return [
      code("dim3(", at),
      ...listed(
        sizes.map((size) => this.number(size, at)),
        at,
      ),
      code(")", at),
    ];
  }

  private number(value: Value, at: Location): Code {
    const quantity = asQuantity(value, at);
    return quantity ? this.formulas.write(quantity) : this.formulas.unknown(at);
  }

  private argument(value: Value, parameter: Parameter | undefined, at: Location): Code {
    if (!(parameter?.isPointer ?? value.kind === "array")) return this.number(value, at);
    if (value.kind === "none") return [code("nullptr", at)];
    const array = asArray(value) ?? asArray({ kind: "unknown", at })!;
    if (!this.buffers.has(array)) this.buffers.set(array, this.allocate(array, parameter?.item));
    return [code(this.buffers.get(array)!, at)];
  }

  private allocate(array: DataArray, item: string | undefined): string {
    const { at } = array;
    const name = this.formulas.nameFor(array.name ?? spellingAt(at));
    const [size, bytes] = [knownSizeOf(array), itemBytesOf(array.type) ?? (item && `sizeof(${item})`)];
    const pointer = code(`${item ?? "void"}* ${name}`, at);
    if (!size || !bytes) this.formulas.parameters.push([pointer]);
    else {
      const count = this.formulas.operand(size);
      this.allocations.push(pointer, code(";\n", at), code(`cudaMalloc(&${name}, `, at), ...count);
      this.allocations.push(code(` * ${bytes});\n`, at));
    }
    return name;
  }
}

/** A function to put after the source, which makes Python's launches with Python's arrays. */
export function launchesOf(source: Compilation, optIns: readonly OptIn[]): HostCode | undefined {
  if (source.launches.length === 0) return undefined;
  const writer = new LaunchWriter(
    source,
    optIns.filter(({ kernel }) => !kernel || kernel.source === source),
  );
  const launches = source.launches.flatMap((launch) => writer.write(launch));
  const { parameters, declarations, names, spellings } = writer.formulas;
  const at = { ...source.at, end: source.at.start };
  const undefinitions = [...names].map((name) => `#undef ${name}\n`).join("");
  const head = [code(`\n\n${undefinitions}void python_launches(`, at), ...listed(parameters, at), code(") {\n", at)];
  return (
    launches[0] && {
      fragments: [...head, ...declarations, ...writer.allocations, ...launches, code("}\n", at)],
      spellings,
    }
  );
}

const TORCH_TYPES: Readonly<Record<string, string>> = { uint8: "UInt8", bfloat16: "BFloat16" };

function tensorOrNumber(value: Value): string | undefined {
  if (value.kind === "number") return value.value?.toString();
  const sizes = value.kind === "array" ? value.shape.dimensions?.map((each) => each.value) : undefined;
  if (value.kind !== "array" || !sizes || sizes.includes(undefined)) return undefined;
  const type = value.type && (TORCH_TYPES[value.type] ?? value.type[0]!.toUpperCase() + value.type.slice(1));
  return `torch::ones({${sizes.join(", ")}}, torch::device(torch::kCUDA)${type ? `.dtype(torch::k${type})` : ""})`;
}

/** A file that calls an extension's functions as Python does, if it is known what every call of one passes. */
export function callsOf({ calls, at }: Compilation): Code | undefined {
  const written = calls.map((call) => ({ ...call, texts: call.args?.map(tensorOrNumber) }));
  const open = new Set(written.flatMap(({ name, texts }) => (!texts || texts.includes(undefined) ? name : [])));
  const known = written.filter(({ name }) => /^\w+$/.test(name) && !open.has(name));
  const statements = new Map(known.map((call) => [`${call.name}(${call.texts!.join(", ")});\n`, call.at]));
  const body = [...statements].map(([text, from]) => code(text, from));
  return body[0] && [code("void python_calls() {\n", at), ...body, code("}\n", at)];
}
