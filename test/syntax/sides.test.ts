import { beforeAll, describe, expect, it } from "vitest";
import { textAt } from "../../server/src/source/file";
import { createReader, type Reader } from "../../server/src/syntax/reader";
import { optionsFor, showDeclaration } from "./reading";

let reader: Reader;
beforeAll(async () => {
  reader = await createReader();
});

const read = (text, options = {}, headers = {}) =>
  reader.read({ path: "main.cu", text }, { ...optionsFor(headers), platform: "linux", ...options });
const shown = (declarations) => declarations.map(showDeclaration);
const names = (unit) => unit.declarations.map(({ name }) => name);

describe("platforms", () => {
  const text = `#if defined(_WIN32) && _MSC_VER >= 1900
    int windows;
    #elif defined(__linux__) && __GNUC__ >= 7
    int gnu;
    #endif`;

  it("have their compilers' macros", () => {
    expect(names(read(text, { platform: "linux" }))).toEqual(["gnu"]);
    expect(names(read(text, { platform: "windows" }))).toEqual(["windows"]);
    expect(read(text).unreadBranches.map(textAt)).toEqual(["int windows;"]);
  });

  it("give long its width", () => {
    const code = "long a; unsigned long int b; long long c; long double d; ulong2 e;";
    const types = (platform) => read(code, { platform }).declarations.map(({ type }) => type.name[0].text);
    expect(types("linux")).toEqual(["long", "unsigned long", "long long", "long double", "ulong2"]);
    expect(types("windows")).toEqual(["int", "unsigned int", "long long", "long double", "uint2"]);
  });

  it("give a literal the first type that holds it", () => {
    const code = "auto a = 1L, b = 1UL, c = 3000000000L, d = 5000000000UL, e = 1LL;";
    const types = (platform) => read(code, { platform }).declarations.map(({ initialiser }) => initialiser.type);
    expect(types("linux")).toEqual(["long", "unsigned long", "long", "unsigned long", "long long"]);
    expect(types("windows")).toEqual(["int", "unsigned int", "long long", "unsigned long long", "long long"]);
  });

  it("mention an #error once, and only where it is reached", () => {
    const guarded = "#ifndef _WIN32\n#error Windows only!\n#endif\nint n = __CUDA_ARCH__;";
    expect(read(guarded, { platform: "windows" }).problems).toEqual([]);
    const { problems } = read(guarded);
    expect(problems).toMatchObject([{ message: expect.stringContaining("#error Windows only!"), isRefusal: false }]);
    expect(textAt(problems[0].location)).toBe("#error Windows only!");
  });

  it("read what -include names first", () => {
    const unit = read("int n = N;", { preIncludes: ["a.h", "missing.h"] }, { "a.h": "#define N 3\nint m;" });
    expect(shown(unit.declarations)).toEqual(["m: int;", "n: int = 3;"]);
  });
});

describe("nvcc's two passes", () => {
  const body = "{\n#ifdef __CUDA_ARCH__\n  d(__CUDA_ARCH__);\n#else\n  h();\n#endif\n}\n";
  const calls = (declarations) => shown(declarations).map((text) => /[dh]\(\d*\)/.exec(text)?.[0]);
  const text = `__global__ void k() ${body}__host__ __device__ void either() ${body}int main() ${body}`;

  it("read each function for the side that runs it", () => {
    const unit = read(text);
    expect(calls(unit.declarations)).toEqual(["d(900)", "d(900)", "h()"]);
    expect(calls(unit.hostDeclarations).sort()).toEqual(["d(900)", "h()", "h()"]);
    expect(unit.hostDeclarations).toContain(unit.declarations[0]);
    for (const { name, nameSpan } of unit.hostDeclarations) expect(textAt(unit.locate(nameSpan))).toBe(name);
  });

  it("give the architecture that -D names to the device alone", () => {
    const options = { defines: { __CUDA_ARCH__: "750" } };
    expect(calls(read(text, options).declarations)).toEqual(["d(750)", "d(750)", "h()"]);
  });

  it("give each side its own constants, through a header's macro too", () => {
    const header = "#if __CUDA_ARCH__ >= 700\n#define WIDE 1\n#endif";
    const code = '#include "a.h"\n#ifdef WIDE\nconst int n = 256;\n#else\nconst int n = 128;\n#endif';
    const unit = read(code, {}, { "a.h": header });
    expect(
      [unit.declarations, unit.hostDeclarations].map((list) => list.map((each) => each.initialiser.value)),
    ).toEqual([[256], [128]]);
  });

  it("read a plain constexpr function for both, since a kernel's constants may call it", () => {
    const unit = read(`constexpr void f() ${body}`);
    expect([calls(unit.declarations), calls(unit.hostDeclarations)]).toEqual([["d(900)"], ["h()"]]);
  });

  it("keep one list where no name has two meanings", () => {
    const unit = read(`struct S {};\n__device__ void f() ${body}#ifndef __CUDA_ARCH__\nint main() {}\n#endif`);
    expect(names(unit)).toEqual(expect.arrayContaining(["S", "f", "main"]));
    expect(unit.hostDeclarations).toBe(unit.declarations);
    expect(unit.unreadBranches.map(textAt)).toEqual(["h();"]);
  });
});

describe("a new line", () => {
  it("leaves the functions below it the same objects, whatever they do with __LINE__", () => {
    const text = "#define CHECK(x) check(x, __FILE__, __LINE__)\nvoid f() {\n}\nvoid g() { CHECK(a()); }\n";
    const [before, after] = [text, text.replace("{\n", "{\n\n")].map((each) => read(each));
    expect(after.declarations[1]).toBe(before.declarations[1]);
  });
});

describe("a shared header", () => {
  const header =
    "#ifndef N\n#define N 1\n#endif\n#define M (N + 1)\nint a = N;\n#pragma pack(1)\nstruct S { int i; };\n#pragma pack()";

  it("is read under the macros of each file that includes it", () => {
    const options = optionsFor({ "a.h": header });
    const values = (prelude, index) => {
      const text = `${prelude}\n#include "a.h"\nint b = M;`;
      const [a, record, b] = reader.read({ path: `${index}.cu`, text }, options).declarations;
      expect(record.hasUnknownLayout).toBe(true);
      return shown([a, b]).join(" ");
    };
    const [one, two] = ["a: int = 1; b: int = (1 + 1);", "a: int = 2; b: int = (2 + 1);"];
    expect(["", "#define N 2", "", "#define N 2"].map(values)).toEqual([one, two, one, two]);
  });
});
