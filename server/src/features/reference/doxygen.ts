// Turns a toolkit header's documentation comment into plain text, with code in backticks.

export interface Documentation {
  readonly summary: string;
  readonly parameters: ReadonlyMap<string, string>;
}

const SECTION = /\n\s*\n|(?=\\(?:brief|details|param|returns?|sa|see|note\w*|ingroup|deprecated|internal|code)\b)/;
const LONGEST_SUMMARY = 500;

function plain(text: string): string {
  return text
    .replace(/\\(?:cuda_math_formula|f\$)([^]*?)\\(?:end_cuda_math_formula|f\$)/g, (_, formula: string) => {
      return `\`${formula.replace(/\\/g, "").trim()}\``;
    })
    .replace(/\\ref\s+\S+\s+"([^"]*)"/g, "$1")
    .replace(/\\[pca]\s+([*&]?\w+)/g, "`$1`")
    .replace(/(?<!\w)::(\w+(?:::\w+)*(?:\(\))?)/g, "`$1`")
    .replace(/\\\w+|<\/?(?:tt|b|i|em|br|p|ul|li)>/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

export function readDocumentation(comment: string): Documentation {
  const body = comment.replace(/^\/\*[*!]<?|\*\/$/g, "").replace(/^[ \t]*\*|@[{}]|\\xmlonly[^]*?\\endxmlonly/gm, "");
  const parameters = new Map<string, string>();
  const sentences: string[] = [];
  for (const section of body.split(SECTION).map((each) => each.trim())) {
    const parameter = /^\\param(?:\[[^\]]*\])?\s+(\w+)[\s-]*([^]*)/.exec(section);
    if (parameter) parameters.set(parameter[1]!, plain(parameter[2]!));
    else if (section && /^(?!\\(?!brief|details|[pc]\s))/.test(section)) sentences.push(plain(section));
  }
  const [brief = "", details = ""] = sentences.filter(Boolean);
  return { summary: summarise(brief, details), parameters };
}

/** The brief line, with the paragraph after it where that is short and stands by itself. */
function summarise(brief: string, details: string): string {
  if (!details.endsWith(".") || brief.length + details.length > LONGEST_SUMMARY) return brief;
  const restatesBrief = details.split(" ")[0] === brief.split(" ")[0];
  return restatesBrief ? details : `${brief.replace(/\.?$/, ".")} ${details}`;
}
