import * as l10n from "@vscode/l10n";

/** A project to start from: the whole folder `templates/<id>` of the package. */
export interface ProjectTemplate {
  readonly id: string;
  readonly title: string;
  readonly description: string;
  /** The file to open first, relative to the folder. */
  readonly mainFile: string;
}

function template(id: string, title: string, description: string, mainFile = "main.cu"): ProjectTemplate {
  return { id, title, description, mainFile };
}

/** Simplest first. */
export function projectTemplates(): ProjectTemplate[] {
  return [
    template("hello", l10n.t("Hello"), l10n.t("A first kernel: every thread prints where it is.")),
    template("vector-add", l10n.t("Vector add"), l10n.t("The five steps: allocate, copy in, launch, copy out, free.")),
    template("tiled-matmul", l10n.t("Tiled matrix multiply"), l10n.t("Shared memory tiles and their two barriers.")),
    template("reduction", l10n.t("Reduction"), l10n.t("Sum an array with shared memory and one atomic a block.")),
    template("streams", l10n.t("Stream overlap"), l10n.t("Overlap copies and kernels with streams and pinned memory.")),
    template("chunks", l10n.t("Data larger than GPU memory"), l10n.t("Pass the data through two buffers in chunks.")),
    template("multi-gpu", l10n.t("Several GPUs"), l10n.t("Split the work over every GPU in the machine.")),
    template("cublas", "cuBLAS", l10n.t("Multiply row-major matrices with a column-major library.")),
    template("cufft", "cuFFT", l10n.t("Compute the spectrum of a real signal.")),
    template("cudnn", "cuDNN", l10n.t("Convolve an image, and check the result on the CPU.")),
    template(
      "pytorch",
      l10n.t("PyTorch extension"),
      l10n.t("A fused operator with its gradient, checked against PyTorch's."),
      "swiglu.cu",
    ),
    template("cmake", l10n.t("CMake project"), l10n.t("CUDA code behind a plain C++ interface."), "src/saxpy.cu"),
  ];
}
