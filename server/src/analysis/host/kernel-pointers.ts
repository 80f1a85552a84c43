export { useOfInnerPointer } from "../checks/residence";
