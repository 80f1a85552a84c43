// The emulated device, as one translation unit. device.h is its interface to the host, and thread.h to kernels.
#include "async-copies.h"
#include "launch.h"
#include "printing.h"
#include "services.h"
#include "stacks.h"
#include "textures.h"
