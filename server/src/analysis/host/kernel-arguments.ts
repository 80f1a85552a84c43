export { SYMBOL } from "./launching/arguments";
