// PyTorch's C++ library: ATen and c10.
import type { Host } from "../../host/host";
import { INT, type ForeignType } from "../../values/types";
import { numberValue, valueFrom, type Value } from "../../values/value";
import { objectOf, type Call, type Library } from "../model";
import { callUnseen } from "../unseen";
import { ASKING, readStrides } from "./asking";
import { MACROS } from "./macros";
import { isOfTorch, MAKING } from "./making";
import { CONSTANTS, optionsIn, optionsValue, unknownOptions } from "./options";
import { forEachTensor, isTensor, mayBeTensor, writeTo } from "./tensors";

const STREAM: ForeignType = { kind: "foreign", name: "CUDAStream" };

function currentStream(m: Host, { name, span }: Pick<Call, "name" | "span">): Value {
  m.emit({ kind: "current-stream", isSet: !name.startsWith("get") }, span);
  return m.remembered("current stream", () => valueFrom(m.unknown, STREAM));
}

export const aten: Library = {
  constants: CONSTANTS,
  types: [
    { names: "Tensor", construct: (_m, _type, [other]) => (isTensor(other) ? other : undefined) },
    {
      names: "TensorOptions",
      construct: (m, _type, [first]) => optionsValue(m, first ? (optionsIn(first) ?? unknownOptions(m)) : {}),
    },
    {
      names: "CUDAStreamGuard CUDAMultiStreamGuard",
      construct: (m, { name }, _args, span) => currentStream(m, { name, span }),
    },
    // It is made to be given to `checkAllContiguous` and its like.
    {
      names: "TensorArg",
      construct: (m, _type, [first], span) => void forEachTensor(m, first, (each) => readStrides(m, { span }, each)),
    },
  ],
  functions: [
    ...ASKING,
    ...MAKING,
    ...MACROS,
    { names: "getCurrentCUDAStream setCurrentCUDAStream", apply: currentStream },
    { names: "getDefaultCUDAStream", apply: () => numberValue(INT, 0) },
    {
      names: "stream",
      on: "object",
      apply: (m, call) => [objectOf(m, call)].find((object) => object?.type === STREAM),
    },
  ],
};

/** Any other call may write the tensors that it is given. The program's own may check their strides too. */
export const otherTensorOperations: Library = {
  functions: [
    {
      names: "*",
      on: "either",
      apply(m, call) {
        const object = objectOf(m, call);
        const isLibrarys = isTensor(object) || (call.qualifiers.length > 0 && isOfTorch(call));
        for (const value of [object, ...call.values])
          forEachTensor(m, value, (tensor) => {
            writeTo(m, tensor, call.span);
            if (!isLibrarys || call.name.startsWith("check")) readStrides(m, call, tensor);
          });
        const unwraps = object !== undefined && /^value(_or)?$/.test(call.name);
        return isLibrarys || unwraps ? mayBeTensor(callUnseen(m, call)) : undefined;
      },
    },
  ],
};
