import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { applyEditsToBytes } from "../../server/src/source/byte-edits";
import { decode } from "../../server/src/source/decode";
import { lex } from "../../server/src/source/lexer";
import { LIMITS } from "../../server/src/source/limits";
import { fuzzing } from "../fuzzing";

const CHINESE = "// 向量加法：每个线程算一个元素 😀\r\nint i = 0；\r\nint n;\r\n";
const FRENCH = "// Vérifie l'élément à côté, déjà calculé\nint größe;\n";

const SAVED = [
  ["utf-8", false],
  ["utf-8", true],
  ["utf-16le", false],
  ["utf-16le", true],
  ["utf-16be", false],
  ["utf-16be", true],
  ["gb18030", false],
] as const;

describe("decode", () => {
  it.each(SAVED)("reads %s (BOM: %s)", (encoding, hasBom) => {
    expect(decode(iconv.encode(CHINESE, encoding, { addBOM: hasBom }))).toEqual({ text: CHINESE, encoding, hasBom });
  });

  it.each([FRENCH, "// © 2020 Müller\n", "// 5 µs\nint a; // naïve résumé\n", "// Größe\n"])(
    "reads Latin-1: %j",
    (text) => {
      expect(decode(Buffer.from(text, "latin1"))).toMatchObject({ text, encoding: "latin1" });
    },
  );

  it.each(["// 乗\nint a;\n", "// 测试乗\nint a;\n", "// 許功蓋淺\nint a;\n"])(
    "does not take the second byte of a GBK character for a backslash: %j",
    (text) => {
      const bytes = iconv.encode(text, "gbk");
      expect(bytes[bytes.indexOf("\n") - 1]).toBe("\\".charCodeAt(0));
      const { tokens } = lex({ path: "a.cu", text: decode(bytes).text });
      expect(tokens.map((token) => token.text)).toEqual(["int", "a", ";"]);
    },
  );

  it("reads GBK that happens to be valid UTF-8 in part", () => {
    const text = "// 联通一个线程\n";
    expect(decode(iconv.encode(text, "gbk")).text).toBe(text);
  });

  it("keeps to UTF-8 despite one foreign byte", () => {
    const bytes = Buffer.concat([Buffer.from("// 向量加法 "), Buffer.from([0xe9]), Buffer.from("\nint a;")]);
    expect(decode(bytes).text).toBe("// 向量加法 \ufffd\nint a;");
  });

  it("reads an empty file", () => {
    expect(decode(new Uint8Array()).text).toBe("");
  });

  it("refuses binary files and UTF-32", () => {
    const executable = Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0x3e, 0]);
    for (const bytes of [executable, Buffer.alloc(100), iconv.encode("int a;", "utf-32le", { addBOM: true })]) {
      expect(() => decode(bytes)).toThrow(/binary/);
    }
  });

  it("refuses a file past the size limit, and names the limit", () => {
    expect(() => decode(Buffer.alloc(LIMITS.fileBytes + 1, "a"))).toThrow(/size limit of 8 MiB/);
  });
});

describe("applyEditsToBytes", () => {
  it.each(SAVED)("keeps %s (BOM: %s)", (encoding, addBOM) => {
    const stray = CHINESE.indexOf("；");
    const name = CHINESE.lastIndexOf("n");
    const edits = [
      { start: name, end: name + 1, text: "数量" },
      { start: stray, end: stray + 1, text: ";" },
    ];
    const expected = iconv.encode(CHINESE.replace("；", ";").replace("n;", "数量;"), encoding, { addBOM });
    expect(Buffer.from(applyEditsToBytes(iconv.encode(CHINESE, encoding, { addBOM }), edits))).toEqual(expected);
  });

  it("leaves every other byte as it was, valid or not", () => {
    const high = fc.oneof(fc.integer({ min: 0x80, max: 0xff }), fc.integer({ min: 0x30, max: 0x7e }));
    const piece = fc.oneof(
      fc.array(high, { maxLength: 6 }).map((bytes) => Buffer.from(bytes)),
      fc.constantFrom("utf-8", "gb18030").map((encoding) => iconv.encode("线程线程😀", encoding)),
    );
    const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const around = (word) =>
        Buffer.concat([Buffer.from("// "), ...pieces, Buffer.from(`\n\n\n${word}\n`), ...pieces]);
      const start = decode(around("old word")).text.indexOf("old word");
      const edited = applyEditsToBytes(around("old word"), [{ start, end: start + 3, text: "newer" }]);
      expect(Buffer.from(edited)).toEqual(around("newer word"));
    });
    fc.assert(property, fuzzing(2000));
  });

  it("refuses edits that overlap, and text that the encoding cannot hold", () => {
    const overlapping = [
      { start: 0, end: 3, text: "" },
      { start: 2, end: 4, text: "" },
    ];
    expect(() => applyEditsToBytes(Buffer.from("int a;"), overlapping)).toThrow(/overlap/);
    expect(() => applyEditsToBytes(Buffer.from(FRENCH, "latin1"), [{ start: 0, end: 0, text: "线" }])).toThrow(
      /latin1/,
    );
  });
});
