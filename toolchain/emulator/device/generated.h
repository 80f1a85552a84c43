// All that a translation includes.
#pragma once
#include "floats.h"
#include "integers.h"
#include "mbarrier.h"
#include "thread.h"
