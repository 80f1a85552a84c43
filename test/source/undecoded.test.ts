import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { decode } from "../../server/src/source/decode";
import { findUndecodedText } from "../../server/src/source/undecoded";

const printing = (text) => `int main() { printf("${text}: %d\\n", 1); }\n`;
const doubtOf = (bytes, declared?) => findUndecodedText({ path: "a.cu", ...decode(bytes, declared) });

it.each(["状态", "图片", "系统", "模式", "十"])(
  "does not take the GBK string %s for the UTF-8 that it also is",
  (word) => {
    for (const comment of ["加法", "核函数"]) {
      const bytes = iconv.encode(`// ${comment}\n${printing(word)}`, "gbk");
      expect(doubtOf(bytes)).toMatchObject({ isRefusal: false, message: expect.stringContaining('"encoding"') });
      expect(decode(bytes, "gbk").text).toContain(printing(word));
      expect(doubtOf(bytes, "gbk")).toBeUndefined();
    }
  },
);

it.each(["ok", "结果 °C"])("has no doubt of the UTF-8 string %s beside a GBK comment", (text) => {
  expect(doubtOf(Buffer.concat([iconv.encode("// 加法\n", "gbk"), Buffer.from(printing(text))]))).toBeUndefined();
});
