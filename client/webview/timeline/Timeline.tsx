import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatDuration, type Trace } from "../../../toolchain/api";
import { send } from "../host";
import { IconButton } from "../ui/Button";
import { Legend, percentWidth } from "../ui/Figures";
import { openSource } from "../ui/SourceLink";
import { useCapped } from "../ui/useCapped";
import { useWidth } from "../ui/useWidth";
import { lookOf, type Look } from "./boxes";
import { EventCard } from "./EventCard";
import { afterKey, zoomBy, type Position } from "./keys";
import { eventAt, layOut, momentAt, nsPerPixel, spotAt, type Spot } from "./layout";
import { paintTimeline } from "./paint";
import { usePalette } from "./palette";
import { Tooltip } from "./Tooltip";
import { gpuSpan, operationOf, tracksOf, wholeSpan } from "./tracks";
import { frame, lengthOf, pan, zoom, type Span } from "./viewport";

const FIRST_TRACKS = 16;
/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 3;

function goToSource(trace: Trace, event: number): void {
  const operation = operationOf(trace, event);
  if (operation.site) openSource(operation.site);
  else if (operation.kind === "kernel") send({ type: "openKernel", name: operation.name });
}

function TimelineLegend({ trace }: { readonly trace: Trace }): JSX.Element {
  const present = useMemo(() => new Set(trace.operations.map(lookOf)), [trace]);
  const hasFaults = useMemo(() => trace.operations.some((each) => each.kind === "call" && each.faults), [trace]);
  const labels: [Look, string][] = [
    ["kernel", l10n.t("Kernels")],
    ["copy", l10n.t("Copies")],
    ["memset", "memset"],
    ["call", l10n.t("CUDA calls")],
    ["wait", hasFaults ? l10n.t("Waiting for the GPU or for pages") : l10n.t("Waiting for the GPU")],
    ["range", l10n.t("NVTX ranges")],
  ];
  return <Legend entries={labels.map(([paint, label]) => present.has(paint) && { paint, label })} />;
}

/** Where the view lies within the whole run. */
function Overview({ view, whole }: { readonly view: Span; readonly whole: Span }): JSX.Element {
  const style = { left: percentWidth(view.from / whole.to), width: percentWidth(lengthOf(view) / whole.to) };
  return (
    <div class="overview" aria-hidden="true">
      <div style={style} />
    </div>
  );
}

export function Timeline({ trace, wallNs }: { readonly trace: Trace; readonly wallNs: number }): JSX.Element {
  const allTracks = useMemo(() => tracksOf(trace), [trace]);
  const whole = useMemo(() => wholeSpan(allTracks, wallNs), [allTracks, wallNs]);
  const home = useMemo(() => frame(gpuSpan(trace) ?? whole, 0.03, whole), [trace, whole]);
  const [tracks, moreTracks] = useCapped(allTracks, FIRST_TRACKS);
  const [surface, width] = useWidth<HTMLDivElement>();
  const layout = useMemo(() => layOut(tracks, width), [allTracks, tracks.length, width]);
  const bounds = { layout, whole, home };
  const palette = usePalette();
  const canvas = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ x: number; view: Span; isDrag: boolean }>();
  const [position, setPosition] = useState<Position>({ view: home });
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const [isByKeyboard, setByKeyboard] = useState(false);
  const { view, selected } = position;
  const hovered = pointer && spotAt(layout, view, pointer.x, pointer.y);
  const described = pointer ? hovered : isByKeyboard ? selected : undefined;
  const setView = (next: Span): void => setPosition({ selected, view: next });

  useLayoutEffect(() => {
    const marked = [selected, hovered].filter((spot): spot is Spot => spot !== undefined);
    if (canvas.current && width > 0) paintTimeline(canvas.current, { trace, layout, view, palette, marked });
  }, [layout, view, palette, selected, hovered?.strip, hovered?.position]);

  const onWheel = (event: WheelEvent): void => {
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY)
        ? event.deltaX
        : 0;
    // The plain wheel is left to scroll the page. A pinch arrives as the wheel with Ctrl.
    if (event.ctrlKey || event.metaKey)
      setView(zoom(view, 2 ** (-event.deltaY / 150), momentAt(layout, view, event.offsetX), whole));
    else if (sideways) setView(pan(view, sideways * nsPerPixel(layout, view), whole));
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    setByKeyboard(false);
    canvas.current?.setPointerCapture(event.pointerId);
    press.current = { x: event.offsetX, view, isDrag: false };
  };
  const onPointerMove = ({ offsetX, offsetY }: PointerEvent): void => {
    const start = press.current;
    if (start && Math.abs(offsetX - start.x) > CLICK_PIXELS) start.isDrag = true;
    if (start?.isDrag) setView(pan(start.view, (start.x - offsetX) * nsPerPixel(layout, start.view), whole));
    setPointer(start?.isDrag ? undefined : { x: offsetX, y: offsetY });
  };
  const onPointerUp = ({ offsetX, offsetY }: PointerEvent): void => {
    if (press.current?.isDrag !== false) return;
    const spot = spotAt(layout, view, offsetX, offsetY);
    setPosition({ view, selected: spot });
    if (spot) goToSource(trace, eventAt(layout, spot));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && selected) return goToSource(trace, eventAt(layout, selected));
    const next = afterKey(event, position, bounds);
    if (!next) return;
    event.preventDefault();
    setPointer(undefined);
    setByKeyboard(true);
    setPosition(next);
  };

  return (
    <>
      <div class="timeline-bar">
        <div class="switch" role="group" aria-label={l10n.t("Part of the run in view")}>
          <button aria-pressed={view === home} onClick={() => setView(home)}>
            {l10n.t("GPU work")}
          </button>
          <button aria-pressed={view === whole} onClick={() => setView(whole)}>
            {l10n.t("Whole run")}
          </button>
        </div>
        <div class="zoom">
          <span class="muted" title={l10n.t("Time in view")}>
            {formatDuration(lengthOf(view))}
          </span>
          <IconButton
            icon="minus"
            label={l10n.t("Zoom out")}
            onClick={() => setPosition(zoomBy(position, bounds, 0.5))}
          />
          <IconButton icon="plus" label={l10n.t("Zoom in")} onClick={() => setPosition(zoomBy(position, bounds, 2))} />
        </div>
      </div>
      <div
        class="timeline"
        ref={surface}
        role="application"
        tabIndex={0}
        aria-label={l10n.t("Timeline")}
        aria-describedby="timeline-help"
        onKeyDown={onKeyDown}
        onBlur={() => setByKeyboard(false)}
      >
        <canvas
          ref={canvas}
          class={hovered ? "pointing" : undefined}
          style={{ height: `${layout.height}px` }}
          onWheel={onWheel}
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onPointerUp={onPointerUp}
          onLostPointerCapture={() => (press.current = undefined)}
          onPointerLeave={() => setPointer(undefined)}
        />
        <Overview view={view} whole={whole} />
        {described && <Tooltip trace={trace} layout={layout} spot={described} x={pointer?.x} />}
      </div>
      {moreTracks}
      <TimelineLegend trace={trace} />
      <div class={isByKeyboard ? "selection unseen" : "selection"} role="status">
        {selected && <EventCard trace={trace} event={eventAt(layout, selected)} />}
      </div>
      <p id="timeline-help" class="caption">
        <span class="for-pointer">{l10n.t("Drag to pan, Ctrl+wheel to zoom, click for the source.")}</span>
        <span class="for-keys">
          {l10n.t(
            "Arrows choose an event, Enter opens its source, F frames it, + and - zoom, Shift+arrows pan, 0 resets.",
          )}
        </span>
      </p>
    </>
  );
}
