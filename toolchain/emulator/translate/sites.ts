import type { Position } from "../ptx/tree";

export interface Site {
  file: string;
  line: number;
  isLibrary: boolean;
  /** See blind-atomics.ts. */
  hasBlindAtomics?: boolean;
}

/** A race stamp has 15 bits for its site. Lines past that share the unknown one. */
const MAX_SITES = 1 << 15;

/** Numbers the lines of a module. */
export class Sites {
  readonly all: Site[] = [{ file: "", line: 0, isLibrary: true }];
  private readonly numbers = new Map<string, number>();
  private readonly libraries = new Map<string, boolean>();

  constructor(private readonly judge: (file: string) => boolean) {}

  isLibrary(site: number): boolean {
    return this.all[site]!.isLibrary;
  }

  numberOf(file: string | undefined, line: number): number {
    const key = `${line} ${file}`;
    if (file !== undefined && !this.numbers.has(key) && this.all.length < MAX_SITES) {
      if (!this.libraries.has(file)) this.libraries.set(file, this.judge(file));
      this.numbers.set(key, this.all.push({ file, line, isLibrary: this.libraries.get(file)! }) - 1);
    }
    return this.numbers.get(key) ?? 0;
  }
}

/** Follows the `.loc` directives of one function. */
export class Whereabouts {
  site = 0;
  inLibrary = true;
  /** `inlined_at` names an earlier `.loc`, which may have been inlined in its turn. */
  private readonly resolved = new Map<string, number>();

  constructor(
    private readonly sites: Sites,
    private readonly files: Map<number, string>,
  ) {}

  moveTo(at: Position, inlinedAt: Position | undefined): void {
    if (at.line === 0) return;
    const own = this.numberOf(at);
    const outer = inlinedAt && (this.resolved.get(keyOf(inlinedAt)) ?? this.numberOf(inlinedAt));
    this.inLibrary = this.sites.isLibrary(own);
    this.site = this.inLibrary && outer && !this.sites.isLibrary(outer) ? outer : own;
    this.resolved.set(keyOf(at), this.site);
  }

  private numberOf({ file, line }: Position): number {
    return this.sites.numberOf(this.files.get(file), line);
  }
}

function keyOf({ file, line, column }: Position): string {
  return `${file} ${line} ${column}`;
}
