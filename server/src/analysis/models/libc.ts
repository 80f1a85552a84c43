// The C library, and the clocks of the systems.
import { constantOf } from "../values/scalar";
import { onlyTarget, pointerInto, targetsOf, type Allocator } from "../host/buffers";
import { isOnFailure } from "../host/evidence";
import type { Host } from "../host/host";
import { expose, overwrite, touch } from "../host/memory";
import { release } from "../host/release";
import { asNumber, asPointer } from "../interpreter/conversions";
import { arithmetic } from "../interpreter/operators";
import { forget } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { scalarKey } from "../values/term";
import { DOUBLE, INT, VOID, type NumberType } from "../values/types";
import { numberValue, valueFrom, type Source, type Value } from "../values/value";
import { CALLOC, FREE, MALLOC } from "./allocators";
import type { Call, Library, Model } from "./model";
import { marking, resultOf, sourceOfResults } from "./unseen";

export function readClock(m: Host, { span }: Call): Source {
  return marking(m.unknown, m.emit({ kind: "timing" }, span));
}

function textOf(value: Value | undefined): string | undefined {
  return value?.kind === "pointer" && typeof value.offset === "number"
    ? value.memory?.text?.slice(value.offset)
    : undefined;
}

/** Known where an argument that the user gave meets a literal. */
function compareStrings(m: Host, call: Call): Value {
  const length = call.values[2] ? constantOf(asNumber(m, call.values[2]).scalar) : Infinity;
  const [a, b] = call.values.map((value) => textOf(value)?.slice(0, length));
  const isKnown = a !== undefined && b !== undefined && length !== undefined && !(a + b).includes("\\");
  return isKnown ? numberValue(INT, Number(a > b) - Number(a < b)) : resultOf(m, call);
}

/** An argument of the program is the same number however often it is parsed. */
export function parser(names: string, type: NumberType): Model {
  return {
    names,
    apply(m, { values: [text] }) {
      const target = text && onlyTarget(text);
      if (!target?.buffer.isCommandLine) return valueFrom(m.source("input"), type);
      const given = (type.isFloat ? parseFloat : parseInt)(textOf(text) ?? "");
      if (!Number.isNaN(given)) return numberValue(type, given);
      const key = `parsed ${type.name} ${identityOf(target.buffer)}+${scalarKey(target.pointer.offset)}`;
      return m.remembered(key, () => marking(m.source("input"), "command-line").number(type, ""));
    },
  };
}

/** It fills what it is given by address. */
export function reader(names: string, sourceOf: (m: Host, call: Call) => Source): Model {
  return {
    names,
    apply(m, call) {
      const source = sourceOf(m, call);
      for (const arg of call.values) {
        if (arg.kind === "address") forget(m, arg.place, source);
        for (const { pointer } of targetsOf(arg)) touch(m, pointer, "write", call.span);
      }
      return valueFrom(m.unknown, INT);
    },
  };
}

/** It neither waits for the GPU nor keeps a pointer. */
export function harmless(names: string, result: Model["apply"] = (m, call) => resultOf(m, call)): Model {
  const apply: Model["apply"] = (m, call) => {
    for (const arg of call.values) if (arg.kind === "pointer") expose(m, arg, call.span);
    return result(m, call);
  };
  return { names, on: "either", readsSymbols: true, apply };
}

function print(m: Host, call: Call): Value {
  if (m.round && !isOnFailure(m.state.path)) m.emit({ kind: "other" }, call.span);
  return valueFrom(sourceOfResults(m, call), call.returns);
}

function allocator(by: Allocator, factors: 1 | 2): Model {
  return {
    names: by.name,
    apply(m, { values, argSpans, span }) {
      if (values.length < factors) return undefined;
      const [first, second] = values.map((value) => asNumber(m, value));
      const size = factors === 2 ? arithmetic(m, "*", first!, second!, span) : first;
      const sizeSpan = factors === 2 ? undefined : argSpans[0];
      return pointerInto(m.newBuffer("host", VOID, { allocator: by, span, frame: m.frame, size, sizeSpan }));
    },
  };
}

/** @param kinds What it does with each pointer that it is given. The size follows them. */
function onMemory(names: string, sizeAt: number | undefined, ...kinds: ("read" | "write")[]): Model {
  return {
    names,
    apply(m, { values, argSpans, span }) {
      const size = sizeAt === undefined ? undefined : values[sizeAt];
      const bytes = size?.kind === "number" ? size.scalar : "unknown";
      kinds.forEach((kind, i) => {
        const arg = values[i];
        if (arg?.kind === "pointer") touch(m, arg, kind, argSpans[i] ?? span, bytes);
        if (arg && kind === "write") overwrite(m, arg, span, bytes);
        else if (arg?.kind === "address") m.lose(arg);
        else if (arg) for (const { buffer } of targetsOf(arg)) m.loseContents(buffer);
      });
      return valueFrom(m.unknown);
    },
  };
}

export const libc: Library = {
  constants: { EXIT_SUCCESS: 0, EXIT_FAILURE: 1, CHAR_BIT: 8, INT_MAX: 2 ** 31 - 1 },
  functions: [
    parser("atoi atol atoll strtol strtoll strtoul strtoull", INT),
    parser("atof strtof strtod", DOUBLE),
    reader("scanf fscanf sscanf scanf_s fscanf_s sscanf_s", (m) => m.source("input")),
    reader("gettimeofday clock_gettime QueryPerformanceCounter", readClock),
    {
      names: "clock omp_get_wtime MPI_Wtime GetTickCount GetTickCount64",
      apply: (m, call) => valueFrom(readClock(m, call)),
    },
    allocator(MALLOC, 1),
    allocator(CALLOC, 2),
    {
      names: FREE.name,
      apply(m, { values: [pointer], span }) {
        if (pointer) release(m, asPointer(m, pointer), FREE, span);
        return pointer && valueFrom(m.unknown);
      },
    },
    onMemory("memcpy memmove", 2, "write", "read"),
    onMemory("memcmp", 2, "read", "read"),
    onMemory("memset", 2, "write"),
    onMemory("fread", undefined, "write"),
    onMemory("fwrite", undefined, "read"),
    harmless("printf fprintf sprintf snprintf puts fputs putchar", print),
    harmless("strcmp strncmp", compareStrings),
    harmless("rand srand time", (m, { returns }) => valueFrom(m.unknown, returns)),
    harmless(`fflush perror assert static_assert min max abs fabs isnan exp expf exp2 exp2f log logf log2 log2f log10 log10f
      sin cos tan sin[fh] cos[fh] tan[fh] sinhf coshf tanhf asin acos atan asin[fh] acos[fh] atan[fh]
      strlen strnlen strcasecmp strncasecmp stricmp strnicmp strcpy strncpy strcat strncat strchr strrchr
      strstr strspn strcspn strpbrk strtok strdup strerror strftime string
      to_string getenv fopen fclose fseek ftell rewind nvtx*`),
  ],
};
