// Tells CUDA source from a text that only quotes some, such as a prompt for a language model.
import type { Fragment } from "../../source/offset-map";

const NO_CODE =
  /\/\/.*|\/\*[^]*?\*\/|^[ \t]*#[ \t]*(?:include|define|undef|if|ifn?def|elif|else|endif|pragma|error|line)\b(?:\\\r?\n|.)*|"(?:\\.|[^"\\\n])*"|\$\{\w+\}|\$\w+|%(?:\(\w+\))?[a-z]\b/gm;
const KEYWORD =
  /^(?:extern|static|inline|const|constexpr|volatile|template|typename|typedef|using|namespace|struct|class|union|enum|public|private|final|operator|noexcept|alignas|void|bool|char|short|int|long|signed|unsigned|float|double|auto|__\w+|[A-Z][A-Z\d_]+)$/;

/** What stands outside all brackets, cut at each `;` and `{`. */
function headsOf(code: string): string[] {
  let [depth, outside] = [0, ""];
  for (const character of code) {
    if ("{([".includes(character)) outside += depth++ > 0 ? "" : character === "{" ? ";" : " ";
    else if ("})]".includes(character)) depth = Math.max(0, depth - 1);
    else if (depth === 0) outside += character;
  }
  return outside.split(";");
}

function countNames(head: string): number {
  const isKernel = head.includes("__global__");
  const bare = head.replace(/<[^]*>|\w*::/g, " ");
  const first = isKernel ? bare : bare.replace(/=[^]*|,[\s*&]*\w+/g, " ");
  return (first.match(/[A-Za-z_]\w*/g) ?? []).filter((word) => !KEYWORD.test(word)).length;
}

/** Whether there is more between its declarations than C++ has there: a type and a name, or a kernel's name. */
export function holdsProse(fragments: readonly Fragment[]): boolean {
  const text = fragments.map((each) => (each.kind === "unknown" ? " " : each.text)).join("");
  const heads = headsOf(text.replace(NO_CODE, " "));
  return heads.some((head, index) => {
    const most = index === heads.length - 1 ? 0 : head.includes("__global__") ? 1 : 2;
    return /[`#]|[^\s -~]/.test(head) || countNames(head) > most;
  });
}
