export * from "../escapes";
export type { LookUp } from "../declarations";
