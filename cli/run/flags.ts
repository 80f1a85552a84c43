import type { BuildFlags } from "../build-options";

export interface RunFlags extends BuildFlags {
  readonly report?: string;
  readonly chromeTrace?: string;
  readonly benchmark?: boolean;
  readonly repeats?: number;
  readonly sanitize?: boolean;
  readonly sanitizerTool?: readonly string[];
  readonly profile?: boolean;
  readonly emulate?: boolean;
  /** In MiB. */
  readonly memoryLimit?: number;
  readonly env?: readonly string[];
  readonly cwd?: string;
  readonly timeLimit?: string;
  readonly launcher?: string;
  readonly traceFolder?: string;
  readonly trace: boolean;
  readonly baselineFunction?: string;
  readonly baselineRange?: string;
  readonly baselineCommand?: string;
  readonly compare?: string;
  readonly pin?: boolean;
  readonly unpin?: boolean;
  readonly history: boolean;
}
