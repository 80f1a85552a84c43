import path from "node:path";
import { describe } from "vitest";
import { itChecksProgramsIn } from "./harness";

describe("the first cases", () => itChecksProgramsIn(path.join(import.meta.dirname, "cases")));

describe("programs in other styles", () => itChecksProgramsIn(path.join(import.meta.dirname, "programs")));

describe("kinds of miss and false alarm met on other code", () =>
  itChecksProgramsIn(path.join(import.meta.dirname, "judgement")));

describe("wrong answers, and correct programs that look like them", () =>
  itChecksProgramsIn(path.join(import.meta.dirname, "answers")));
