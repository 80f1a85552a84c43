// Names that fit a table. A library's kernel is a template of a few hundred characters, in which a word or two says
// what it does.
import type { KernelOperation } from "./types";

const LONGEST = 50;
const LIBRARY = /^(?:at|at_cuda_detail|c10|thrust|cub|cutlass|cudnn|cublasLt|cuda|pytorch_flash|stream_executor)::/;
/** Types, containers and scaffolding, which most of a library's kernels have. */
const PLUMBING =
  /^(?:\d.*|true|false|void|bool|char|short|int|long|float|double|(?:un)?signed|const|[u]?(?:int|float|long)\d|Half|BFloat16|__half|__nv_bfloat16|complex|lambda|operator|array|Array|tuple|pair|\w*(?:iterator|_ptr|pointer|policy\w*|Metadata|OffsetCalculator|Cast|wrapper_t|_kernel_impl_nocast|Agent|_default|_tag)|tag|NullType|OpaqueType|\w*TileState|\w*nullary\w*|gpu_kernel\w*|\w*(?:Unary|Binary)Functor|ReduceOp|\w*identity\w*|op_wrapper_t|\w+_f|CUDAGeneratorImpl)$/i;
const AFFIXES =
  /^(?:CUDAFunctor(?:OnSelf|OnOther)?|launch)_|(?:_(?:cuda|kernel|impl|functor|op|ops))+$|(?<=[a-z])(?:Functor|KernelTemplate|Kernel)$/g;

export function isLibraryName(name: string): boolean {
  return LIBRARY.test(name);
}

export function isLibraryKernel({ name, isLibrary }: KernelOperation): boolean {
  return isLibrary ?? isLibraryName(name);
}

/** The words of a name in order, less its namespaces. */
function wordsOf(name: string): string[] {
  // Thrust names an operation by a namespace, in which it is only `functor`.
  return (
    name
      .replace(/\b_*(\w+)::(?:functor|static_kernel)\b/g, "$1")
      .replace(/\w+::/g, "")
      .match(/-?\w+/g) ?? [name]
  );
}

function withoutParameters(name: string): string {
  let bare = name;
  for (let shorter; (shorter = bare.replace(/\([^()]*\)/g, " ")) !== bare;) bare = shorter;
  return bare;
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, Math.max(1, length - 1))}…` : text;
}

/** `marks` set it apart from others, and are never cut. */
function compose(name: string, marks: readonly string[]): string {
  const [head = name, ...inner] = wordsOf(withoutParameters(name));
  const trim = (word: string): string => (isLibraryName(name) && word.replace(AFFIXES, "")) || word;
  const telling = [...new Set(inner.filter((word) => !PLUMBING.test(word)).map(trim))].slice(0, 2);
  // A generic wrapper, such as CUTLASS's, says nothing that its argument does not.
  const isWrapper = /^(?:device_|global)?kernel\d*$/i.test(head);
  const stem = isWrapper ? (telling.shift() ?? name.replace(/<.*|\b(?:impl|detail)::/gs, "")) : trim(head);
  const added = marks
    .map((mark) => (telling.includes(trim(mark)) ? (/On(?:Self|Other)/.exec(mark)?.[0] ?? "") : trim(mark)))
    .filter(Boolean);
  const render = (start: string, details: readonly string[]): string =>
    details.length + added.length > 0 ? `${start}<${[...details, ...added].join(", ")}>` : start;
  const excess = (details: readonly string[]): number => render(stem, details).length - LONGEST;
  if (excess(telling) <= 0) return render(stem, telling);
  // The last word is the operation itself, and the one before it the way in which it is applied.
  const last = telling.slice(-1).map((word) => cut(word, LONGEST / 2));
  return render(cut(stem, stem.length - Math.max(0, excess(last))), last);
}

function isFitAsItIs(name: string): boolean {
  return name.length <= LONGEST && !isLibraryName(name);
}

/** For a name seen alone. */
export function kernelLabel(name: string): string {
  return isFitAsItIs(name) ? name : compose(name, []);
}

const isNumber = (word: string): number => Number(/^-?\d/.test(word));

/** For each of `names`, the words at which it parts from the others. A type says more than a number. */
function marksOf(names: readonly string[]): Map<string, string[]> {
  const partsOf = (name: string): string[] =>
    wordsOf(name)
      .flatMap((word) => (word.length > LONGEST / 2 ? word.split(/_+/) : word))
      .sort((a, b) => isNumber(a) - isNumber(b));
  const marks = new Map(names.map((name): [string, string[]] => [name, []]));
  const divide = (group: readonly (readonly [string, string[]])[]): void => {
    const [[, first] = ["", []]] = group;
    const at = [...first, ""].findIndex((part, index) => group.some(([, parts]) => (parts[index] ?? "") !== part));
    if (at < 0) return;
    for (const word of new Set(group.map(([, parts]) => parts[at]))) {
      const alike = group.filter(([, parts]) => parts[at] === word);
      for (const [name] of word ? alike : []) marks.get(name)!.push(word!);
      divide(alike);
    }
  };
  divide(names.map((name) => [name, partsOf(name)]));
  return marks;
}

/** Labels that differ for names that do. */
export function kernelLabeller(names: readonly string[]): (name: string) => string {
  const alike = new Map<string, string[]>();
  for (const name of new Set(names)) {
    const label = kernelLabel(name);
    alike.set(label, [...(alike.get(label) ?? []), name]);
  }
  const labels = new Map<string, string>();
  const taken = new Map<string, number>();
  for (const group of alike.values())
    for (const [name, marks] of marksOf(group.sort())) {
      const label = isFitAsItIs(name) ? name : compose(name, marks.slice(0, 3));
      const count = (taken.get(label) ?? 0) + 1;
      taken.set(label, count);
      labels.set(name, count > 1 ? `${label} #${count}` : label);
    }
  return (name) => labels.get(name) ?? kernelLabel(name);
}
