// Which virtual architecture a program is emulated as.

/** The first with bfloat16, TF32 and asynchronous copies, and the last before clusters. */
export const USUAL_ARCHITECTURE = 80;

const ARCHITECTURE_FLAG = /^(?:-arch|--gpu-architecture|-gencode|--generate-code|-code|--gpu-code)(=|$)/;

/** Takes the architectures out of nvcc's flags. The usual one is chosen unless only later ones are asked for. */
export function splitArchitecture(flags: readonly string[], given = ""): { arch: string; flags: string[] } {
  const isValue = (index: number): boolean => ARCHITECTURE_FLAG.exec(flags[index - 1] ?? "")?.[1] === "";
  const isAbout = (flag: string, index: number): boolean => ARCHITECTURE_FLAG.test(flag) || isValue(index);
  const asked = [given, ...flags.filter(isAbout)].join(" ").match(/(?<=(?:sm|compute)_)\d+[af]?/g) ?? [];
  const [least = ""] = asked.toSorted((a, b) => parseInt(a) - parseInt(b));
  return {
    arch: `compute_${parseInt(least) > USUAL_ARCHITECTURE ? least : USUAL_ARCHITECTURE}`,
    flags: flags.filter((flag, index) => !isAbout(flag, index)),
  };
}
