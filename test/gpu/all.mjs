// npm run test:gpu. One process, so that the suites run one after the other.
import "./programs.mjs";
import "./failures.mjs";
import "./witnesses.mjs";
import "./timings.mjs";
