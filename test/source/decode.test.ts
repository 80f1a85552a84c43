import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { applyEditsToBytes } from "../../server/src/source/byte-edits";
import { decode, isKnownEncoding } from "../../server/src/source/decode";
import { lex } from "../../server/src/source/lexer";
import { LIMITS } from "../../server/src/source/limits";
import { findUndecodedText } from "../../server/src/source/undecoded";
import { fuzzing } from "../fuzzing";

const CHINESE = "// 向量加法：每个线程算一个元素 😀\r\nint i = 0；\r\nint n;\r\n";
const FRENCH = "// Vérifie l'élément à côté, déjà calculé\nint größe;\n";

const SAVED = [
  ["utf-8", false],
  ["utf-8", true],
  ["utf-16le", true],
  ["utf-16be", true],
  ["utf-32le", true],
  ["gb18030", false],
] as const;

const printing = (text) => `#include <cstdio>\nint main() { printf("${text}\\n"); }\n`;
const doubtOf = (bytes, declared?) => findUndecodedText({ path: "a.cu", ...decode(bytes, declared) });

describe("decode", () => {
  it.each(SAVED)("reads %s (BOM: %s), whatever is declared for other files", (encoding, addBOM) => {
    const bytes = iconv.encode(CHINESE, encoding, { addBOM });
    expect(decode(bytes)).toEqual({ text: CHINESE, encoding, hasUndecodedBytes: false });
    if (encoding.startsWith("utf")) expect(decode(bytes, "windows-1251").text).toBe(CHINESE);
  });

  it.each([
    ["gbk", "每个线程计算一个元素，然后把结果写回内存"],
    ["big5", "每個執行緒計算一個元素，然後把結果寫回記憶體"],
    ["shift_jis", "各スレッドが一つの要素を計算して結果を表示する"],
    ["euc-kr", "각 스레드는 하나의 원소를 계산하고 결과를 저장한다"],
  ])("reads a sentence in %s", (encoding, text) => {
    expect(decode(iconv.encode(printing(text), encoding)).text).toBe(printing(text));
  });

  it.each([
    ["gbk", "计算结果"],
    ["big5", "計算結果"],
    ["shift_jis", "計算結果"],
    ["shift_jis", "表"],
    ["euc-kr", "계산 결과"],
    ["windows-1251", "Результат вычисления суммы двух векторов"],
    ["windows-1252", "“5 €”"],
  ])("does not guess %s from %j: the key settles it, or the message names the key", (encoding, text) => {
    const bytes = iconv.encode(printing(text), encoding);
    expect(doubtOf(bytes).message).toContain('"encoding" in warpwise.json');
    expect(decode(bytes, encoding).text).toBe(printing(text));
    expect(doubtOf(bytes, encoding)).toBeUndefined();
  });

  it("reads UTF-16 with no BOM only where it is declared", () => {
    const bytes = iconv.encode("int a;\n", "utf-16le");
    expect(() => decode(bytes)).toThrow('"encoding"');
    expect(decode(bytes, "utf-16le").text).toBe("int a;\n");
  });

  it.each(["é", "结果", "Результат", "每个线程计算一个元素，然后把结果写回内存"])(
    "keeps the UTF-8 literal %j despite a Latin-1 byte in a comment",
    (text) => {
      const bytes = Buffer.concat([Buffer.from("// © Müller\n", "latin1"), Buffer.from(printing(text))]);
      expect(decode(bytes).text).toContain(printing(text));
      expect(doubtOf(bytes)).toBeUndefined();
    },
  );

  it("does not apply the key to UTF-8 with one foreign byte", () => {
    const text = printing("每个线程计算一个元素，然后把结果写回内存。");
    expect(decode(Buffer.concat([Buffer.from("// ©\n", "latin1"), Buffer.from(text)]), "gbk").text).toContain(text);
  });

  it.each(["// 乗\nint a;\n", "// 测试乗\nint a;\n", "// 許功蓋淺\nint a;\n"])(
    "does not take the second byte of a GBK character for a backslash: %j",
    (text) => {
      const bytes = iconv.encode(text, "gbk");
      expect(bytes[bytes.indexOf("\n") - 1]).toBe("\\".charCodeAt(0));
      const { tokens } = lex({ path: "a.cu", text: decode(bytes).text });
      expect(tokens.map((token) => token.text)).toEqual(["int", "a", ";"]);
    },
  );

  it.each([
    ["latin1", FRENCH, true],
    ["gbk", "int a；\n", true],
    ["shift_jis", 'puts("表"); f();\n', true],
    ["shift_jis", 'puts("表"); puts("能");\n', true],
    ["windows-1251", 'puts("ядра \\"сумма\\"\\n"); f();\n', false],
  ])("tells whether code in %s may have been misread: %j", (encoding, text, isRefusal) => {
    expect(doubtOf(iconv.encode(text, encoding)).isRefusal).toBe(isRefusal);
  });

  it("takes a replacement character that the author wrote for text", () => {
    expect(doubtOf(Buffer.from(printing("\ufffd")))).toBeUndefined();
  });

  it("knows the names of encodings", () => {
    expect(["GBK", "Shift_JIS", "cp1251", "hex", "base64", "klingon"].filter(isKnownEncoding)).toHaveLength(3);
  });

  it("reads an empty file", () => {
    expect(decode(new Uint8Array()).text).toBe("");
  });

  it("refuses binary files", () => {
    const executable = Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0x3e, 0]);
    for (const bytes of [executable, Buffer.alloc(100)]) {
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
    const declared = fc.constantFrom(undefined, "shift_jis", "euc-kr", "windows-1251");
    const property = fc.property(fc.array(piece, { maxLength: 6 }), declared, (pieces, encoding) => {
      const around = (word) =>
        Buffer.concat([Buffer.from("// "), ...pieces, Buffer.from(`\n\n\n${word}\n`), ...pieces]);
      const start = decode(around("old word"), encoding).text.indexOf("old word");
      const edited = applyEditsToBytes(around("old word"), [{ start, end: start + 3, text: "newer" }], encoding);
      expect(Buffer.from(edited)).toEqual(around("newer word"));
    });
    fc.assert(property, fuzzing(500));
  });

  it("refuses edits that overlap, and text that the encoding cannot hold", () => {
    const overlapping = [
      { start: 0, end: 3, text: "" },
      { start: 2, end: 4, text: "" },
    ];
    expect(() => applyEditsToBytes(Buffer.from("int a;"), overlapping)).toThrow(/overlap/);
    expect(() =>
      applyEditsToBytes(Buffer.from(FRENCH, "latin1"), [{ start: 0, end: 0, text: "线" }], "latin1"),
    ).toThrow(/latin1/);
  });
});
