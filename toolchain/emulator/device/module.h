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
  // No result of an atomic on this line can tell its thread what others have done.
  bool hasBlindAtomics;
};

enum class Order : u8 {
  plain,
  // A plain load that an atomic then corrects, as before a loop of atomicCAS.
  tentative,
  isVolatile,
  atomic,
};

// One instruction that reaches memory.
struct Access {
  enum Flag : u8 {
    inLibrary = 1,
    // What a store writes: a computed value, or a copy of one scalar. With neither it copies part of a struct.
    computed = 2,
    scalarCopy = 4,
    blockScope = 8,
    // A write that may hand over a lock or raise a flag.
    signals = 16,
    // An atomic that does not depend on what was there.
    overwrites = 32,
    systemScope = 64,
    // One word of 8 bytes that a GPU moves whole.
    halfOfPair = 128,
  };
  u16 site;
  u8 bytes, elementBytes;
  Order order;
  u8 flags;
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
  // Runs a thread until it ends or must wait. Null where the translation left this kernel out.
  void (*run)(Thread*);
  u32 site;
  const Parameter* parameters;
  u32 parameterCount, parameterBytes;
  const u32* sharedVariables;
  u32 sharedVariableCount, staticSharedBytes, localBytes;
  // From __launch_bounds__; 0 where there is none.
  u32 maxThreads;
  // Whether it has a loop that may wait for memory to change. No other kernel calls `Launch::onStall`.
  bool seesOrder;
};

struct Module {
  const KernelCode* kernels;
  u32 kernelCount;
  const Variable* variables;
  u32 variableCount;
  const Site* sites;
  u32 siteCount;
  const Access* accesses;
  u32 accessCount;
};

}  // namespace warpwise
