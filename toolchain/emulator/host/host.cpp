// The stand-in for the CUDA runtime library. docs/emulator.md says how a program comes to load it.
#include <utility>

#include "api/arrays.h"
#include "api/capture.h"
#include "api/copies.h"
#include "api/device.h"
#include "api/executable_graphs.h"
#include "api/graph_nodes.h"
#include "api/graphs.h"
#include "api/launches.h"
#include "api/memory.h"
#include "api/pools.h"
#include "api/registration.h"
#include "api/streams.h"
#include "api/textures.h"
#include "process.h"
