export { definitionsOf, lookUpIn } from "./declarations";
export { isStoredByKernel } from "./checks/leak";
