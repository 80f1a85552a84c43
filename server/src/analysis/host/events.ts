// What host code did, in order. The checks of loops and of unfinished work read this.
import type { Span } from "../../syntax/ir";
import type { Round } from "../interpreter/machine";
import type { Launch } from "../scenario";
import type { Scalar } from "../values/scalar";
import type { Buffer } from "./buffers";
import type { Stream } from "./streams";

export interface CopyEnd {
  /** A buffer, or the cell of an array or a variable. */
  readonly storage?: object;
  readonly name: string;
  readonly offset: Scalar;
}

export type Happening =
  | {
      readonly kind: "launch";
      readonly launch: Launch;
      readonly buffers: readonly Buffer[];
      readonly hasStream: boolean;
    }
  | {
      readonly kind: "upload" | "download";
      readonly host: CopyEnd;
      readonly device: CopyEnd;
      readonly bytes: Scalar;
      readonly isAsync: boolean;
      /** Its stream, if that was seen being created. */
      readonly stream?: Stream;
    }
  | { readonly kind: "allocate" | "free"; readonly buffer: Buffer }
  | { readonly kind: "read" | "write"; readonly storage: object }
  | { readonly kind: "sync"; readonly stream?: Stream }
  | { readonly kind: "timing" }
  | { readonly kind: "other"; readonly beginsCapture?: boolean };

export type HostEvent = Happening & {
  readonly span: Span;
  readonly calls: readonly Span[];
  readonly round?: Round;
};

/** Where `event` shows in the innermost function that `other` also happened in. */
export function siteBeside(event: HostEvent, other: HostEvent): Span {
  const chain = [...event.calls, event.span];
  return chain.find((span, depth) => span !== other.calls[depth]) ?? event.span;
}
