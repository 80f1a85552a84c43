// Kernels that step through pitched memory by its width.
import type { Span } from "../../syntax/ir";
import type { Scalar } from "../values/scalar";
import type { Buffer } from "../host/buffers";
import type { Host } from "../host/host";
import type { Check } from "./check";
import { amountUnder, givenAt, seenOn, type Given } from "./given";

export interface IgnoredPitch {
  readonly kind: "ignored-pitch";
  readonly span: Span;
  readonly given: Given;
  readonly allocation: Span;
  /** In bytes. They are numbers once it is confirmed. */
  readonly width: Scalar;
  readonly pitch: Scalar;
  readonly size: Scalar;
}

/** A program that copies its rows with no padding uses the buffer as a flat one throughout. */
function isFilledFlat({ history }: Host, buffer: Buffer): boolean {
  const last = history.findLast((effect) => effect.kind === "copy" && effect.destination.storage === buffer);
  return last?.kind === "copy" && !last.rows;
}

export const pitches: Check<IgnoredPitch> = {
  start: (m, report) => ({
    launch(effect) {
      for (const buffer of effect.buffers) {
        if (!buffer.allocation?.width || isFilledFlat(m, buffer)) continue;
        const { width, pitch, size } = buffer.allocation;
        const given = pitch !== undefined ? givenAt(effect, buffer) : undefined;
        if (given?.argument)
          report({
            kind: "ignored-pitch",
            span: given.argument,
            given,
            allocation: buffer.allocation.span,
            width: width.size.scalar,
            pitch: pitch!,
            size: size!.scalar,
          });
      }
    },
  }),
  confirm(fault, surroundings) {
    const seen = seenOn(surroundings, fault.given);
    const [width, pitch] = [fault.width, fault.pitch].map((amount) => amountUnder(seen?.trial, amount));
    const [end, size] = [seen?.footprint?.touched[1] ?? NaN, amountUnder(seen?.trial, fault.size) ?? NaN];
    // Rows that follow each other with no padding end just where the elements do.
    const isUnpadded = width && pitch && width < pitch && size > pitch && end === (size / pitch) * width;
    return seen?.isPlaced && isUnpadded ? { ...fault, width, pitch } : false;
  },
};
