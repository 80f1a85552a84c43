export * from "../escapes";
import { escapes, fatesOfArgument } from "../escapes";
export type { LookUp } from "../declarations";
export const mayKeepArgument = (...args: Parameters<typeof fatesOfArgument>): boolean =>
  escapes(fatesOfArgument(...args));
