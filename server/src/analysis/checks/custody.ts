// Who else has had a buffer: fields, kernels, the device, and code that is not run.
import type { Buffer } from "../host/buffers";
import type { Effect } from "../host/effects";
import type { Path } from "../interpreter/state";

/** A kernel's parameter, by position. */
export interface KernelUse {
  readonly kernel: string;
  readonly position: number;
}

interface Record {
  /** The fields and globals that have held it. */
  readonly holders: Set<string>;
  readonly kernelUses: KernelUse[];
  loans: Effect<"lend">[];
  isInArray: boolean;
  /** Code out of sight was given a pointer to it. */
  isExposed: boolean;
}

function leadsTo(earlier: Path, path: Path): boolean {
  let step: Path | undefined = path;
  while (step && step.depth > earlier.depth) step = step.parent;
  return step === earlier;
}

export class Custody {
  /** Buffers whose addresses were copied to the device, from where they may come back. */
  readonly published: Set<Buffer> = new Set();
  private readonly records = new Map<Buffer, Record>();
  /** Functions out of sight that are shown to leave the freeing to their caller. */
  private readonly borrowers = new Set<string>();

  of(buffer: Buffer): Record {
    let record = this.records.get(buffer);
    record ??= { holders: new Set(), kernelUses: [], loans: [], isInArray: false, isExposed: false };
    this.records.set(buffer, record);
    return record;
  }

  hold({ buffer, holder, isInArray }: Effect<"hold">): void {
    if (holder !== undefined) this.of(buffer).holders.add(holder);
    this.of(buffer).isInArray ||= isInArray;
  }

  passTo(buffer: Buffer, kernel: string, position: number): void {
    const { kernelUses } = this.of(buffer);
    if (!kernelUses.some((use) => use.kernel === kernel && use.position === position))
      kernelUses.push({ kernel, position });
  }

  lend(loan: Effect<"lend">): void {
    for (const buffer of loan.buffers) {
      if (loan.terms === "on-device") this.published.add(buffer);
      if (loan.terms === "on-device" || !buffer.allocation) continue;
      this.of(buffer).isExposed = true;
      if (loan.terms !== "uses") this.of(buffer).loans.push(loan);
    }
  }

  endLoans(borrower: string): void {
    for (const record of this.records.values()) record.loans = record.loans.filter(({ to }) => to !== borrower);
  }

  /** A program that uses or frees a buffer after a call shows what that function does with any of its buffers. */
  learnFrom(buffer: Buffer, { kind, path: now }: Effect): void {
    for (const { to, terms, path } of this.records.get(buffer)?.loans ?? [])
      if ((kind === "free" || terms === "may-free") && leadsTo(path, now)) this.borrowers.add(to);
  }

  /** Whether another may have freed the buffer, or may still need it. */
  isOnLoan(buffer: Buffer, isProgramEnd: boolean): boolean {
    return this.of(buffer).loans.some(
      ({ to, terms }) => !this.borrowers.has(to) && !(isProgramEnd && terms === "keeps"),
    );
  }
}
