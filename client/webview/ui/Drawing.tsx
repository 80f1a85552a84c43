import type { JSX } from "preact";
import { useWidth } from "./useWidth";

/** A choice among `count` things, moved by the arrow keys: the keyboard's counterpart of hovering. */
export interface Cursor {
  readonly count: number;
  readonly index: number;
  readonly label: string;
  /** What is at the cursor, in words. */
  readonly text: string;
  readonly move: (index: number) => void;
}

function cursorProps({ count, index, label, text, move }: Cursor): JSX.HTMLAttributes<HTMLDivElement> {
  const targets: Partial<Record<string, number>> = {
    ArrowLeft: index - 1,
    ArrowDown: index - 1,
    ArrowRight: index + 1,
    ArrowUp: index + 1,
    Home: 0,
    End: count - 1,
  };
  return {
    role: "slider",
    tabIndex: 0,
    "aria-label": label,
    "aria-valuemin": 0,
    "aria-valuemax": count - 1,
    "aria-valuenow": index,
    "aria-valuetext": text,
    onKeyDown(event) {
      const target = targets[event.key];
      if (target === undefined) return;
      event.preventDefault();
      move(Math.min(Math.max(target, 0), count - 1));
    },
  };
}

type DrawingProps = { readonly draw: (width: number) => JSX.Element } & (
  { readonly cursor: Cursor } | { readonly label: string }
);

export function Drawing(props: DrawingProps): JSX.Element {
  const [ref, width] = useWidth<HTMLDivElement>();
  const access = "cursor" in props ? cursorProps(props.cursor) : { role: "img" as const, "aria-label": props.label };
  return (
    <div class="drawing" {...access} ref={ref}>
      {width > 0 && props.draw(width)}
    </div>
  );
}

/** The textures that drawings refer to from figures.css. */
export function Textures(): JSX.Element {
  return (
    <svg class="textures" aria-hidden="true">
      <defs>
        {["wasted", "bad"].map((name) => (
          <pattern
            key={name}
            id={`hatch-${name}`}
            width="4"
            height="4"
            patternUnits="userSpaceOnUse"
            patternTransform="rotate(45)"
          >
            <rect class={`hatch-${name}`} width={name === "bad" ? 2.5 : 1} height="4" />
          </pattern>
        ))}
        <pattern id="dots-unknown" width="4" height="4" patternUnits="userSpaceOnUse">
          <circle class="dots-unknown" cx="2" cy="2" r="0.8" />
        </pattern>
      </defs>
    </svg>
  );
}
