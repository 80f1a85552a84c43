// A row of the table: what was measured, the figures behind it, the target, and whether that holds.
export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const mb = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;
export const times = (ratio) => `${ratio.toFixed(1)}×`;
export const row = (measure, result, target, holds) => ({ measure, result, target, holds });

export function againstNvcc(measure, own, nvcc, factor, note = "") {
  const target = `${factor}× faster than nvcc -ptx`;
  if (nvcc === undefined) return row(measure, `${ms(own)}; no nvcc on the PATH to compare with`, target, undefined);
  return row(
    measure,
    `${times(nvcc / own)} as fast (${ms(own)} against ${ms(nvcc)}${note})`,
    target,
    nvcc / own >= factor,
  );
}
