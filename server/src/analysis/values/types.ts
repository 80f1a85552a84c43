import type { RecordDeclaration } from "../../syntax/ir";
import type { Scope } from "../interpreter/scope";

export interface NumberType {
  readonly kind: "number";
  readonly name: string;
  readonly size: number;
  readonly isFloat: boolean;
  readonly isSigned: boolean;
}

export interface PointerType {
  readonly kind: "pointer";
  readonly to: Type;
  readonly isVolatile?: boolean;
}

export interface ArrayType {
  readonly kind: "array";
  readonly of: Type;
  /** NaN where it is not known. */
  readonly length: number;
}

export interface Field {
  readonly type: Type;
  readonly offset: number;
}

/** Filled in after it is created, since a record may point to itself. */
export interface RecordType {
  readonly kind: "record";
  readonly name: string;
  /** Tells instantiations of one template apart. */
  readonly key: string;
  size: number;
  alignment: number;
  readonly fields: Map<string, Field>;
  readonly bases: Type[];
  isLaidOut?: boolean;
  needsDestruction?: boolean;
  /** Absent for CUDA's vector types. */
  readonly definition?: { readonly declaration: RecordDeclaration; readonly scope: Scope };
}

/** `void`, or a type from a header that was not read. */
export interface ForeignType {
  readonly kind: "foreign";
  readonly name: string;
  readonly element?: Type;
  /** The number that follows the element among its template arguments. */
  readonly length?: number;
  /** The namespace that it was written with, and how many template arguments. */
  readonly qualifier?: string;
  readonly argumentCount?: number;
}

export type Type = NumberType | PointerType | ArrayType | RecordType | ForeignType;

const integer = (name: string, size: number, isSigned: boolean): NumberType => ({
  kind: "number",
  name,
  size,
  isFloat: false,
  isSigned,
});
const float = (name: string, size: number): NumberType => ({
  kind: "number",
  name,
  size,
  isFloat: true,
  isSigned: true,
});

export const BOOL = integer("bool", 1, false);
export const CHAR = integer("char", 1, true);
export const INT = integer("int", 4, true);
export const UNSIGNED = integer("unsigned int", 4, false);
export const LONG = integer("long long", 8, true);
export const SIZE = integer("size_t", 8, false);
export const FLOAT = float("float", 4);
export const DOUBLE = float("double", 8);
export const VOID: ForeignType = { kind: "foreign", name: "void" };
export const UNKNOWN_TYPE: ForeignType = { kind: "foreign", name: "?" };

const UCHAR = integer("unsigned char", 1, false);
const SHORT = integer("short", 2, true);
const USHORT = integer("unsigned short", 2, false);
const HALF = float("half", 2);
const BFLOAT = float("__nv_bfloat16", 2);

function vector(name: string, of: NumberType, count: number): RecordType {
  const fields = new Map(
    ["x", "y", "z", "w"].slice(0, count).map((field, i) => [field, { type: of, offset: i * of.size }]),
  );
  const size = of.size * count;
  return {
    kind: "record",
    name,
    key: name,
    size,
    alignment: count === 3 ? of.size : Math.min(size, 16),
    fields,
    bases: [],
  };
}

function opaque(name: string, size: number, alignment: number): RecordType {
  return { kind: "record", name, key: name, size, alignment, fields: new Map(), bases: [] };
}

export const DIM3 = vector("dim3", UNSIGNED, 3);

const SPELLINGS: [Type, string][] = [
  [VOID, "void"],
  [BOOL, "bool"],
  [CHAR, "char,signed char,int8_t"],
  [UCHAR, "unsigned char,uint8_t,uchar,byte"],
  [SHORT, "short,int16_t"],
  [USHORT, "unsigned short,uint16_t,ushort"],
  [INT, "int,int32_t,cudaError_t,cudaError,CUresult,cudaMemcpyKind"],
  [UNSIGNED, "unsigned int,uint32_t,uint"],
  [LONG, "long,long long,int64_t,ptrdiff_t,ssize_t,intptr_t,clock_t,time_t"],
  [SIZE, "unsigned long,unsigned long long,uint64_t,size_t,uintptr_t,ulong"],
  [FLOAT, "float"],
  [DOUBLE, "double,long double"],
  [HALF, "half,__half"],
  [BFLOAT, "__nv_bfloat16,nv_bfloat16"],
  [float("__nv_fp8", 1), "__nv_fp8_e4m3,__nv_fp8_e5m2,__nv_fp8_storage_t"],
  [vector("half2", HALF, 2), "half2,__half2"],
  [vector("__nv_bfloat162", BFLOAT, 2), "__nv_bfloat162,nv_bfloat162"],
  [vector("cuComplex", FLOAT, 2), "cuComplex,cuFloatComplex,cufftComplex"],
  [vector("cuDoubleComplex", DOUBLE, 2), "cuDoubleComplex,cufftDoubleComplex"],
  [DIM3, "dim3"],
  [opaque("curandState", 48, 8), "curandState,curandState_t,curandStateXORWOW,curandStateXORWOW_t"],
  [opaque("curandStatePhilox4_32_10_t", 64, 16), "curandStatePhilox4_32_10,curandStatePhilox4_32_10_t"],
];

const VECTOR_ELEMENTS = {
  char: CHAR,
  uchar: UCHAR,
  short: SHORT,
  ushort: USHORT,
  int: INT,
  uint: UNSIGNED,
  long: LONG,
  ulong: SIZE,
  longlong: LONG,
  ulonglong: SIZE,
  float: FLOAT,
  double: DOUBLE,
};

export const BUILT_IN_TYPES: ReadonlyMap<string, Type> = new Map([
  ...SPELLINGS.flatMap(([type, names]) => names.split(",").map((name): [string, Type] => [name, type])),
  ...Object.entries(VECTOR_ELEMENTS).flatMap(([prefix, of]) =>
    [1, 2, 3, 4].map((count): [string, Type] => [prefix + count, vector(prefix + count, of, count)]),
  ),
]);

export function pointerTo(to: Type, isVolatile = false): PointerType {
  return { kind: "pointer", to, isVolatile };
}

/** NaN where it is not known. */
export function sizeOf(type: Type): number {
  switch (type.kind) {
    case "number":
    case "record":
      return type.size;
    case "pointer":
      return 8;
    case "array":
      return type.length * sizeOf(type.of);
    case "foreign":
      return type === VOID ? 1 : NaN;
  }
}

export function alignmentOf(type: Type): number {
  if (type.kind === "array") return alignmentOf(type.of);
  return type.kind === "record" ? type.alignment : sizeOf(type);
}

/** What an array holds in the end, however many dimensions it has. */
export function elementOf(type: Type): Type {
  return type.kind === "array" ? elementOf(type.of) : type;
}

export function typeKey(type: Type): string {
  switch (type.kind) {
    case "pointer":
      return `${typeKey(type.to)}*`;
    case "array":
      return `${typeKey(type.of)}[${type.length}]`;
    case "record":
      return type.key;
    case "number":
    case "foreign":
      return type.name;
  }
}

export function typeName(type: Type): string {
  if (type.kind === "pointer") return `${typeName(type.to)}*`;
  return type.kind === "array" ? `${typeName(type.of)}[${type.length}]` : type.name;
}

export function promoted(type: NumberType): NumberType {
  return !type.isFloat && type.size < 4 ? INT : type;
}

/** The type in which C++ does arithmetic on the two. */
export function commonType(left: NumberType, right: NumberType): NumberType {
  const a = promoted(left);
  const b = promoted(right);
  if (a.isFloat !== b.isFloat) return a.isFloat ? a : b;
  if (a.size !== b.size) return a.size > b.size ? a : b;
  return a.isSigned ? b : a;
}
