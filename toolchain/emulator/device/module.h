// What a translated module says of itself. Generated code includes this, so it needs no system header.
#pragma once

namespace warpwise {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using s8 = signed char;
using s16 = short;
using s32 = int;
using s64 = long long;

struct Thread;

struct Dim3 {
  u32 x, y, z;
  u64 count() const { return u64(x) * y * z; }
};

// A line of source. Site 0 of a module is the unknown one.
struct Site {
  const char* file;
  u32 line;
  bool isLibrary;
};

enum class Space : u8 { global, constant, shared, local };

// Eight bytes of a variable's first value that are the address of another variable, plus what they hold already.
struct Relocation {
  u64 offset;
  u32 variable;
};

struct Variable {
  const char* symbol;
  const char* name;
  Space space;
  bool isManaged;
  // Shared memory whose size the launch gives.
  bool isDynamic;
  u64 bytes;
  // The bytes past `initialBytes` are zero.
  const char* initial;
  u64 initialBytes;
  const Relocation* relocations;
  u32 relocationCount;
};

struct Parameter {
  u32 offset, bytes;
};

struct KernelCode {
  const char* symbol;
  // Runs a thread until it ends (true) or must wait (false). Null where the translation left this kernel out.
  bool (*run)(Thread*);
  u32 site;
  const Parameter* parameters;
  u32 parameterCount, parameterBytes;
  const u32* sharedVariables;
  u32 sharedVariableCount, staticSharedBytes, localBytes;
  // From __launch_bounds__; 0 where there is none.
  u32 maxThreads;
  // Whether its blocks can tell in which order they ran: by atomics, volatile memory, the heap or surfaces.
  bool seesOrder;
};

struct Module {
  const KernelCode* kernels;
  u32 kernelCount;
  const Variable* variables;
  u32 variableCount;
  const Site* sites;
  u32 siteCount;
  // How many loads, stores and atomics have their cost counted.
  u32 accessCount;
};

}  // namespace warpwise
