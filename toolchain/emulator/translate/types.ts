import type { Declaration } from "../ptx/tree";

const CPP_TYPES: Record<string, string> = {
  pred: "bool",
  f32: "float",
  f64: "double",
  f16: "u16",
  bf16: "u16",
  f16x2: "u32",
  bf16x2: "u32",
  tf32: "u32",
  u16x2: "u32",
  s16x2: "u32",
};

export function isType(word: string): boolean {
  return Object.hasOwn(CPP_TYPES, word) || /^[bsu](8|16|32|64)$/.test(word);
}

/** The C++ type that holds a PTX type. */
export function cppType(type: string): string {
  return CPP_TYPES[type] ?? type.replace("b", "u");
}

export function bytesOf(type: string): number {
  const bits = /\d+/.exec(type)?.[0];
  return type === "pred" ? 1 : (Number(bits ?? 64) / 8) * (type.endsWith("x2") ? 2 : 1);
}

export function isFloat(type: string): boolean {
  return /^(f|bf|tf)/.test(type);
}

export function unsignedOf(type: string): string {
  return `u${bytesOf(type) * 8}`;
}

export function sizeOf({ type, lanes, extents }: Declaration): number {
  return extents.reduce((bytes, extent) => bytes * extent, bytesOf(type) * lanes);
}

export function alignmentOf({ align, type, lanes }: Declaration): number {
  return align || bytesOf(type) * lanes;
}

export function roundUp(bytes: number, align: number): number {
  return Math.ceil(bytes / align) * align;
}
