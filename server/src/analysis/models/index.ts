// Finds the model of a call, a type or a name. What no library knows is left to `unseen.ts`.
import type { Span } from "../../syntax/ir";
import { remembering } from "../../source/remembering";
import { isBuffer } from "../host/buffers";
import type { Host } from "../host/host";
import type { Models } from "../host/machine";
import { release } from "../host/release";
import { read, type Place } from "../interpreter/places";
import { INT, UNKNOWN_TYPE, type Type } from "../values/types";
import { numberValue, valueFrom, type Value } from "../values/value";
import { DELETE } from "./allocators";
import { aten, otherTensorOperations } from "./aten";
import { elementOfContainer } from "./containers";
import { cudaRuntime } from "./cuda-runtime";
import { gpuLibraries } from "./gpu-libraries";
import { libc } from "./libc";
import type { Library } from "./model";
import { allocateObjects, std } from "./std";
import { strings } from "./strings";
import { thrust } from "./thrust";
import { callUnseen, constructUnseen } from "./unseen";

/** Of the models of one name, the earlier library's is tried first. */
const LIBRARIES: readonly Library[] = [
  cudaRuntime,
  strings,
  libc,
  gpuLibraries,
  aten,
  thrust,
  std,
  otherTensorOperations,
];

function byName<Entry extends { readonly names: string }>(entries: readonly Entry[]): (name: string) => Entry[] {
  const patterns = entries.map(({ names }) => new RegExp(`^(${names.replace(/\s+/g, "|").replaceAll("*", ".*")})$`));
  return remembering((name) => entries.filter((_, i) => patterns[i]!.test(name)));
}

const functionsNamed = byName(LIBRARIES.flatMap(({ functions }) => functions));
const typesNamed = byName(LIBRARIES.flatMap(({ types = [] }) => types));
const CONSTANTS = new Map(LIBRARIES.flatMap(({ constants = {} }) => Object.entries(constants)));

/** The runtime takes a variable on the device by reference, and a macro out of sight may pass it on to the runtime. */
function argumentOf(m: Host, place: Place): Value {
  const isSymbol = place.kind === "memory" && isBuffer(place.pointer.memory) && place.pointer.memory.variable?.isSymbol;
  return isSymbol && place.type.kind !== "array" ? valueFrom(m.parameters, place.type) : read(m, place);
}

function construct(m: Host, type: Type, args: readonly Value[], span: Span): Value {
  if (type.kind === "foreign")
    for (const model of typesNamed(type.name)) {
      const object = model.construct(m, type, args, span);
      if (object) return object;
    }
  return constructUnseen(m, type, args);
}

export const MODELS: Models = {
  call(m, foreign) {
    const models = functionsNamed(foreign.name);
    const values = foreign.args.map((arg) => (models[0]?.readsSymbols ? read(m, arg) : argumentOf(m, arg)));
    const { span, name, qualifiers, templateArguments, args, argSpans, receiver, prototype, returns } = foreign;
    const call = { span, name, qualifiers, templateArguments, args, argSpans, receiver, prototype, returns, values };
    for (const model of models) {
      const isFitting = model.on === "either" || (model.on === "object") === (call.receiver !== undefined);
      const result = isFitting && (!model.scope || model.scope === call.qualifiers.join("::")) && model.apply(m, call);
      if (result) return result;
    }
    return callUnseen(m, call);
  },
  valueOf(m, name) {
    const constant = CONSTANTS.get(name);
    if (typeof constant === "number") return numberValue(INT, constant);
    return m.remembered(name, () => constant?.(m) ?? valueFrom(m.unknown, UNKNOWN_TYPE));
  },
  elementOf: elementOfContainer,
  allocate: allocateObjects,
  deallocate: (m, pointer, span) => release(m, pointer, DELETE, span),
  construct,
  convert(m, value, type, span) {
    if (type.kind !== "foreign") return value;
    // A class template may wrap a pointer, as `std::optional` does. An alias template such as `decay_t` is no class.
    const wraps = type.argumentCount && !type.name.endsWith("_t") && value.kind === "pointer" && value.memory;
    const isNew = wraps || typesNamed(type.name).some((model) => model.convertsFrom?.(value, type));
    return isNew ? construct(m, type, [value], span) : value;
  },
  destroy(m, value, span) {
    if (value.type.kind === "foreign") for (const model of typesNamed(value.type.name)) model.destroy?.(m, value, span);
  },
};
