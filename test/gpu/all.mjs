// npm run test:gpu. One process, so that the suites run one after the other.
import "./programs.mjs";
import "./failures.mjs";
import "./witnesses.mjs";
import "./emulator.mjs";
import "./python.mjs";
import "./managed.mjs";
import "./timings.mjs";
import "./kernels.mjs";
