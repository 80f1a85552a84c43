import type { Coder, Handler, Handlers } from "../coder";
import { bytesOf, unsignedOf } from "../types";

function integerType(c: Coder): string {
  const type = c.type();
  return /^[su]\d+$/.test(type) ? type : c.refuse();
}

function call(name: string, operands: number): Handler {
  return (c) => {
    const type = integerType(c);
    c.write(0, type, `${name}(${c.sources(type, operands).join(", ")})`);
  };
}

/** Writes `a + b` or `a - b`, with the saturation and the carries that the modifiers ask for. */
function sum(c: Coder, type: string, a: string, sign: "+" | "-", b: string, takesCarry: boolean): void {
  const setsCarry = c.has("cc");
  const unsigned = unsignedOf(type);
  if (c.has("sat")) c.write(0, type, `saturate<s32>(s64(${a}) ${sign} s64(${b}))`);
  else if (!setsCarry && !takesCarry) c.write(0, type, `${unsigned}(${a}) ${sign} ${unsigned}(${b})`);
  else {
    // A difference adds the complement, so its carry is set where nothing was borrowed. nvcc's 128-bit division reads that.
    const [addend, first] = sign === "+" ? [b, 0] : [`~${unsigned}(${b})`, 1];
    c.lines.push("{ u32 carry;");
    c.write(0, type, `addWithCarry<${unsigned}>(${a}, ${addend}, ${takesCarry ? "t->carry" : first}, carry)`);
    c.lines.push(setsCarry ? "t->carry = carry; }" : "}");
  }
}

function adding(sign: "+" | "-", takesCarry: boolean): Handler {
  return (c) => {
    const type = integerType(c);
    sum(c, type, c.read(1, type), sign, c.read(2, type), takesCarry);
  };
}

interface Product {
  type: string;
  value: string;
  shadow: string;
}

function shadowOfProduct(c: Coder, type: string): string {
  const [a, b] = c.sources(type, 2);
  const [ofA, ofB] = [1, 2].map((operand) => c.shadow(c.operand(operand)));
  return ofA === "0" && ofB === "0" ? "0" : `shadowOfProduct(u64(${a}), ${ofA}, u64(${b}), ${ofB})`;
}

function product(c: Coder): Product {
  const type = integerType(c);
  const [a, b] = c.sources(type, 2);
  const roomy = bytesOf(type) < 8 ? "u32" : "u64";
  const part = c.choose({
    lo: { type, value: `${type}(${roomy}(${a}) * ${roomy}(${b}))` },
    hi: { type, value: `multiplyHigh(${a}, ${b})` },
    wide: { type: `${type[0]}${Math.min(bytesOf(type) * 16, 64)}`, value: `u64(${a}) * u64(${b})` },
  });
  return { ...part, shadow: shadowOfProduct(c, type) };
}

function product24(c: Coder): Product {
  const type = integerType(c);
  const value = `${type}(multiply24(${c.sources(type, 2).join(", ")}) >> ${c.choose({ lo: 0, hi: 16 })})`;
  return { type, value, shadow: shadowOfProduct(c, type) };
}

function multiplying(multiply: (c: Coder) => Product): Handler {
  return (c) => {
    const { type, value, shadow } = multiply(c);
    // The shadow comes first, as the result may replace a factor.
    c.setShadow(c.operand(0), shadow);
    c.write(0, type, value);
  };
}

function multiplyingAndAdding(multiply: (c: Coder) => Product, takesCarry: boolean): Handler {
  return (c) => {
    const { type, value, shadow } = multiply(c);
    c.setShadow(c.operand(0), `either(${shadow}, ${c.shadow(c.operand(3))})`);
    sum(c, type, value, "+", c.read(3, type), takesCarry);
  };
}

function dotProduct(parts: number): Handler {
  return (c) => {
    const firstOfB = parts === 2 ? c.choose({ lo: 0, hi: 2 }) : 0;
    const [a, b] = [c.read(1, integerType(c)), c.read(2, integerType(c))];
    c.write(0, "u32", `dotProduct(${a}, ${b}, ${c.read(3, "u32")}, ${parts}, ${firstOfB})`);
  };
}

export const INTEGERS: Handlers = {
  add: adding("+", false),
  sub: adding("-", false),
  addc: adding("+", true),
  subc: adding("-", true),
  mul: multiplying(product),
  mul24: multiplying(product24),
  mad: multiplyingAndAdding(product, false),
  madc: multiplyingAndAdding(product, true),
  mad24: multiplyingAndAdding(product24, false),
  div: call("divide", 2),
  rem: call("remainderOf", 2),
  min: call("smaller", 2),
  max: call("larger", 2),
  abs: call("absolute", 1),
  neg(c) {
    const type = integerType(c);
    c.write(0, type, `0 - ${c.read(1, unsignedOf(type))}`);
  },
  sad(c) {
    const type = integerType(c);
    const pair = c.sources(type, 2).join(", ");
    c.write(0, type, `u64(larger(${pair})) - u64(smaller(${pair})) + u64(${c.read(3, type)})`);
  },
  dp4a: dotProduct(4),
  dp2a: dotProduct(2),
};
