import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import type { DocumentKernel } from "../../../server/src/api";
import { isSameFile } from "../editor/documents";
import { isOn } from "../editor/settings";
import { mayHoldKernels } from "../language/documents";
import type { LanguageServer } from "../language/server";
import { kernelResources, sourceNameOf, type KernelResources } from "../../../toolchain/api";
import type { DeviceCompiler } from "./compiler";
import { DeviceProduct, requireCompiled } from "./device-code";

interface Compiled {
  readonly arch: string;
  readonly kernels: readonly KernelResources[];
}

export interface KernelFigures {
  readonly arch: string;
  /** Of a template, the instantiation with the most registers. */
  readonly resources: KernelResources;
  readonly instantiations: number;
}

/** The last figures that there were, and what is wrong with them now. */
export interface KernelStanding {
  readonly figures?: KernelFigures;
  readonly isStale: boolean;
  /** Why the sources, as they are now, do not compile. */
  readonly failure?: string;
  /** They compile, and this is why the kernel is not in the result. */
  readonly absence?: string;
}

/** A kernel that a document launches but does not define has only a name. */
export type SoughtKernel = Pick<DocumentKernel, "name"> & Partial<Pick<DocumentKernel, "range" | "isTemplate">>;

function describeAbsence({ name, isTemplate }: SoughtKernel): string {
  return isTemplate
    ? l10n.t(
        "'{0}' is a template, and has code only where it is instantiated. Launch it here, or in a file that includes this one.",
        name,
      )
    : l10n.t("The compiler made no code for '{0}' from this file.", name);
}

/** What ptxas says of the kernels in view. */
export class Resources {
  private readonly products = new WeakMap<vscode.TextDocument, DeviceProduct<Compiled>>();
  private charted?: vscode.TextDocument;

  constructor(
    private readonly server: LanguageServer,
    private readonly compiler: DeviceCompiler,
  ) {
    compiler.follow(() => this.inView());
  }

  standingOf(document: vscode.TextDocument, kernel: SoughtKernel): KernelStanding {
    const { parts, isFresh, failure } = this.productOf(document);
    const compiled = new Map(parts?.flatMap(({ kernels }) => kernels).map((each) => [each.mangledName, each]));
    const named = [...compiled.values()].filter(({ name }) => name === sourceNameOf(kernel.name));
    // Overloads share a name, and only their places tell them apart.
    const { range } = kernel;
    const inFile = named.filter(({ file }) => range && file && isSameFile(document.uri, file));
    const here = inFile.filter(({ line = 0 }) => range && line > range.start.line && line <= range.end.line + 1);
    const candidates = [here, inFile].find((each) => each.length > 0) ?? named;
    const [resources] = candidates.toSorted((a, b) => b.registers - a.registers);
    if (!resources) return { isStale: false, failure, absence: isFresh ? describeAbsence(kernel) : undefined };
    return {
      figures: { arch: parts![0]!.arch, resources, instantiations: candidates.length },
      isStale: !isFresh,
      failure,
    };
  }

  /** Compiles now, whatever the settings say, unless that has been done. */
  require(document: vscode.TextDocument): Promise<void> {
    return this.compiler.require(this.productOf(document));
  }

  /** The document whose kernel the Warp page shows, if any. */
  chart(document: vscode.TextDocument | undefined): void {
    if (document === this.charted) return;
    this.charted = document;
    this.compiler.look();
  }

  productOf(document: vscode.TextDocument): DeviceProduct<Compiled> {
    let product = this.products.get(document);
    if (!product) {
      product = new DeviceProduct(document, async (system, request) =>
        requireCompiled(await kernelResources(system, request)),
      );
      this.products.set(document, product);
    }
    return product;
  }

  private async inView(): Promise<DeviceProduct[]> {
    const isWanted = (document: vscode.TextDocument): boolean => isOn("codeLens.resources", document.uri);
    const visible = vscode.window.visibleTextEditors.map(({ document }) => document);
    const documents = new Set<vscode.TextDocument>();
    for (const document of visible.filter((each) => mayHoldKernels(each) && isWanted(each)))
      if ((await this.server.kernelsIn(document)).length > 0) documents.add(document);
    // With the lens off, only a chart that the user asked for starts the compiler.
    const { charted } = this;
    if (charted && !charted.isClosed && (isWanted(charted) || this.productOf(charted).parts)) documents.add(charted);
    return [...documents].map((document) => this.productOf(document));
  }
}
