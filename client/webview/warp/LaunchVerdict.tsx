import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { formatCount } from "../../../toolchain/api";
import { Notice } from "../ui/Notice";
import type { Axis, Coverage } from "./coverage";

const ELEMENTS_NAMED = 3;

/** `0, 8,192, 16,384` would be hard to read, so these go without separators. */
function elementsOfFirstThread({ blocks, blockSize, items }: Axis): string {
  const stride = blocks * blockSize;
  const count = Math.ceil(items / stride);
  const first = Array.from({ length: Math.min(count, ELEMENTS_NAMED) }, (_, round) => round * stride);
  return count > ELEMENTS_NAMED ? `${first.join(", ")}, … ${(count - 1) * stride}` : first.join(", ");
}

function Share({ axes, share }: { readonly axes: readonly Axis[]; readonly share: readonly number[] }): JSX.Element {
  const [least, most] = share.map(formatCount) as [string, string];
  const [x, ...others] = axes;
  const isFlat = others.every(({ items }) => items === 1);
  return (
    <Notice
      tone="ok"
      title={
        least === most
          ? l10n.t("The threads loop over the data, and each takes {0} elements.", most)
          : l10n.t("The threads loop over the data, and each takes {0} to {1} elements.", least, most)
      }
    >
      {isFlat && <p class="muted">{l10n.t("The first thread takes {0}.", elementsOfFirstThread(x!))}</p>}
    </Notice>
  );
}

interface Props {
  readonly axes: readonly Axis[];
  readonly coverage: Coverage;
}

export function LaunchVerdict({ axes, coverage }: Props): JSX.Element {
  const { isKnown, isShareUnknown, missed, share, surplus } = coverage;
  if (missed > 0)
    return (
      <Notice
        tone="warn"
        title={
          missed === 1
            ? l10n.t("One element has no thread of its own.")
            : l10n.t("{0} elements have no thread of their own.", formatCount(missed))
        }
      >
        <p class="muted">{l10n.t("The grid ends before the data does, and the kernel does not loop over the rest.")}</p>
      </Notice>
    );
  if (isShareUnknown)
    return (
      <Notice
        tone="info"
        title={l10n.t("There are more elements than threads. How the threads share them is not known here.")}
      />
    );
  if (share) return <Share axes={axes} share={share} />;
  if (!isKnown)
    return (
      <Notice
        tone="info"
        title={l10n.t("The size of the data is not known here, so surplus threads cannot be counted.")}
      />
    );
  if (surplus === 0) return <Notice tone="ok" title={l10n.t("The grid fits the data exactly.")} />;
  return (
    <Notice
      tone="info"
      title={
        surplus === 1
          ? l10n.t("One thread lies past the end of the data.")
          : l10n.t("{0} threads lie past the end of the data.", formatCount(surplus))
      }
    >
      <p class="muted">{l10n.t("That is usual. A bounds check in the kernel must keep them out.")}</p>
    </Notice>
  );
}
