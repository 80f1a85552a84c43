const LANE = "(t->number % 32)";
const CLOCK = "t->special(Special::clock)";
const MULTIPROCESSORS = 4;
const TRIPLES = { tid: "index", ntid: "view->size", ctaid: "view->index", nctaid: "view->gridSize" };

/** The C++ for each of PTX's special registers. */
export const SPECIAL_REGISTERS = new Map<string, string>([
  ...Object.entries(TRIPLES).flatMap(([name, field]) =>
    [..."xyz"].map((axis): [string, string] => [`%${name}.${axis}`, `t->${field}.${axis}`]),
  ),
  ["%laneid", LANE],
  ["%warpid", "t->number / 32"],
  ["%nwarpid", "64"],
  ["%smid", `t->view->index.x % ${MULTIPROCESSORS}`],
  ["%nsmid", `${MULTIPROCESSORS}`],
  ["%gridid", "1"],
  ["%lanemask_eq", `1u << ${LANE}`],
  ["%lanemask_lt", `(1u << ${LANE}) - 1`],
  ["%lanemask_le", `(2u << ${LANE}) - 1`],
  ["%lanemask_ge", `~0u << ${LANE}`],
  ["%lanemask_gt", `~1u << ${LANE}`],
  ["%clock", CLOCK],
  ["%clock64", CLOCK],
  ["%clock_hi", `${CLOCK} >> 32`],
  ["%globaltimer", CLOCK],
  ["%globaltimer_lo", CLOCK],
  ["%globaltimer_hi", `${CLOCK} >> 32`],
  ["%dynamic_smem_size", "t->special(Special::dynamicSharedBytes)"],
  ["%total_smem_size", "t->special(Special::totalSharedBytes)"],
  // Cooperative groups find the grid's barrier and their scratch space through these.
  ["%envreg1", "t->special(Special::gridWorkspace) >> 32"],
  ["%envreg2", "t->special(Special::gridWorkspace)"],
  ["%reserved_smem_offset_begin", "kReservedSharedOffset"],
  ["%reserved_smem_offset_0", "kReservedSharedOffset"],
  ["%reserved_smem_offset_1", "kReservedSharedOffset"],
  ["%reserved_smem_offset_end", "kReservedSharedOffset + kReservedSharedBytes"],
  ["%reserved_smem_offset_cap", "kReservedSharedBytes"],
]);
