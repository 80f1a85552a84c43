/**
 * The namespaces and name in an Itanium symbol, which GPU code uses on every system: ["ns", "add"] for _ZN2ns3addEPf.
 * A name that is not mangled is itself.
 */
export function namesInSymbol(symbol: string): string[] {
  const start = /^(?:__nv_static_\w+?_)?_Z(N?)K?/.exec(symbol);
  if (!start) return [symbol];
  const names: string[] = [];
  let rest = symbol.slice(start[0].length);
  for (let part; (part = /^L?(\d+)/.exec(rest));) {
    const end = part[0].length + Number(part[1]);
    names.push(rest.slice(part[0].length, end));
    rest = rest.slice(end);
    if (!start[1]) break;
  }
  // nvcc invents these namespaces for what is private to a file.
  const written = names.filter((name) => name && !/^_(GLOBAL__N|INTERNAL)_/.test(name));
  return written.length > 0 ? written : [symbol];
}
