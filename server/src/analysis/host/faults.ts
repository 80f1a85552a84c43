export type { HostFault } from "../checks";
export type { Leak } from "../checks/leak";
export type { LoopWaste } from "../checks/loops";
export type { InnerHostPointer } from "../checks/residence";
export type { WrongSize } from "../checks/sizes";
export type { WrongDirection, WrongEnd } from "../checks/transfers";
export type { MissingSync } from "../checks/waits";
export type { MismatchedFree, Misuse } from "../checks/frees";
