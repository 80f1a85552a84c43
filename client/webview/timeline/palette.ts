// A canvas cannot use CSS variables, so the theme's colours are read out for it, and again when the theme changes.
import { useEffect, useState } from "preact/hooks";

const COLOURS = ["kernel", "copy", "memset", "wait", "call", "range", "text", "muted", "rule", "ground"] as const;

export type Palette = Readonly<Record<(typeof COLOURS)[number] | "font", string>>;

/** A canvas would work out a `color-mix()` again for every box that it fills. */
function plainColour(colour: string): string {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return colour;
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return `#${Array.from(pen.getImageData(0, 0, 1, 1).data, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

function readPalette(): Palette {
  const style = getComputedStyle(document.body);
  const colours = Object.fromEntries(COLOURS.map((name) => [name, plainColour(style.getPropertyValue(`--${name}`))]));
  return { ...colours, font: `11px ${style.fontFamily}` } as Palette;
}

export function usePalette(): Palette {
  const [palette, setPalette] = useState(readPalette);
  useEffect(() => {
    const observer = new MutationObserver(() => setPalette(readPalette()));
    observer.observe(document.documentElement, { attributeFilter: ["style"] });
    observer.observe(document.body, { attributeFilter: ["class"] });
    return () => observer.disconnect();
  }, []);
  return palette;
}
