// A report is sent to other people, and a program's arguments may hold a password.
import type { Report } from "./types";

const MASK = "***";

/** By the last word, so that `--hf-token` and `DB_PASSWORD` count, and `--tokens` and `--key-size` do not. */
const SECRET_NAME =
  /(?:token|secrets?|pass(?:word|wd|phrase|code)|credentials?|authori[sz]ation|cookie|(?:api|access|secret|private)key|(?:^|_)(?:key|pass|pwd?|auth|pat|jwt|sig|signature|bearer))(?:_(?:id|hex|b64|base64|value|\d+))?$/;
/** What services put in front of their keys, and a JSON web token. */
const SECRET_VALUE =
  /(?<![\w-])(?:(?:gh[pousr]_|github_pat_|glpat-|hf_|[sr]k[-_]|nvapi-|xox[abprs]-|AIza)[\w-]{16,}|A[KS]IA[A-Z0-9]{16}|eyJ[\w-]+\.[\w-]+\.[\w-]*)/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g;
const NAME = /(?<![\w.-])([\w.-]+)(["']?[=:]\s*|\s+)/g;
const VALUE = /(?:(?:bearer|basic|token) +)?(?:"[^"]*"|'[^']*'|[^\s"'&]+)/iy;
/** A shorter value would also match text that has nothing to do with it. */
const SHORTEST_ECHO = 6;

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, "_").toLowerCase());
}

/** Masks secrets, and notes each in `found`. */
class Masker {
  private readonly found = new Set<string>();

  arguments(args: readonly string[]): string[] {
    return args.map((argument, index) => {
      const flag = /^--?[\w.-]+$/.exec(args[index - 1] ?? "")?.[0];
      if (flag && isSecretName(flag) && !argument.startsWith("--")) return this.hide(argument);
      // In an argument of its own the value runs to the end, spaces and all.
      const [, name = "", sign, value = ""] = /^(\/?[\w.-]+)([=:])(.+)$/s.exec(argument) ?? [];
      return isSecretName(name) ? `${name}${sign}${this.hide(value)}` : this.text(argument);
    });
  }

  /** A command line, a URL, or what a tool said. */
  text(text: string): string {
    let masked = "";
    let done = 0;
    for (const { 0: head, 1: name = "", 2: sign = "", index } of text.matchAll(NAME)) {
      const isAssigned = sign.trim() !== "" || name.startsWith("-");
      VALUE.lastIndex = index + head.length;
      const value = index >= done && isAssigned && isSecretName(name) && VALUE.exec(text)?.[0];
      if (!value) continue;
      masked += text.slice(done, index) + head + this.hide(value.replace(/^["']|["']$/g, ""));
      done = VALUE.lastIndex;
    }
    return (masked + text.slice(done))
      .replace(URL_PASSWORD, (whole, user: string) => user + this.hide(whole.slice(user.length)))
      .replace(SECRET_VALUE, (value) => this.hide(value));
  }

  /** A program may repeat its arguments, as in the name of an NVTX range. */
  echoes(text: string): string {
    const secrets = [...this.found].filter(({ length }) => length >= SHORTEST_ECHO);
    return secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  }

  private hide(value: string): string {
    this.found.add(value);
    return MASK;
  }
}

export function maskedArguments(args: readonly string[]): string[] {
  return new Masker().arguments(args);
}

/** The report, less whatever looks like a secret in each text that the user or the program chose. */
export function withoutSecrets(report: Report): Report {
  const { program, baseline, unavailable, trace } = report;
  const masker = new Masker();
  const args = masker.arguments(program.args);
  const mask = (text: string): string => masker.echoes(masker.text(text));
  return {
    ...report,
    program: { ...program, args: args.map((each) => masker.echoes(each)) },
    baseline: baseline && { ...baseline, name: mask(baseline.name) },
    unavailable: unavailable && { ...unavailable, detail: unavailable.detail && mask(unavailable.detail) },
    trace: trace && {
      ...trace,
      operations: trace.operations.map((each) => (each.kind === "range" ? { ...each, name: mask(each.name) } : each)),
      // nvidia-smi may give a whole command line as the name of a process.
      failures: trace.failures.map((each) =>
        each.kind === "out-of-memory"
          ? { ...each, otherProcesses: each.otherProcesses.map((other) => ({ ...other, name: mask(other.name) })) }
          : each,
      ),
    },
  };
}
