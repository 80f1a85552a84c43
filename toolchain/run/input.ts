import { PassThrough, Readable } from "node:stream";

const MOST_BYTES = 256 << 20;

/** The input of a program's first start, kept for the starts that follow. */
export interface RecordedInput {
  readonly live: Readable;
  /** Stops listening to the source. */
  stop(): void;
  /** Undefined if there was too much to keep. */
  replay(): Readable | undefined;
}

export function recordInput(source: Readable): RecordedInput {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const keep = (chunk: Buffer | string): void => {
    bytes += Buffer.byteLength(chunk);
    if (bytes <= MOST_BYTES) chunks.push(Buffer.from(chunk));
  };
  const live = source.pipe(new PassThrough());
  source.on("data", keep);
  return {
    live,
    stop: () => void source.off("data", keep).unpipe(live).pause(),
    replay: () => (bytes <= MOST_BYTES ? Readable.from(chunks) : undefined),
  };
}
