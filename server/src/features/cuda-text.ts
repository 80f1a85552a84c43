// Editors call a .h or .cpp file C or C++, so only its text tells whether it is CUDA.

const DEVICE_CODE = /\b__(?:global|device)__\b|(?<!<)<< ?<(?!<)/;
const RUNTIME = /\b(?:cuda[A-Z]\w*|__shared__|__constant__|__managed__|threadIdx)\b/;

/** Whether it defines code for the GPU, or launches some. */
export function hasDeviceCode(text: string): boolean {
  return DEVICE_CODE.test(text);
}

export function mentionsCuda(text: string): boolean {
  return hasDeviceCode(text) || RUNTIME.test(text);
}
