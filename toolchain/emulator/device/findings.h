// Faults as the records of device-records.ts. Each is described once for its kind and lines, and then only counted.
#pragma once
#include "state.h"

namespace warpwise::device {

WW_COLD inline Json placeJson(const Run& run, u32 site) {
  const Site& place = run.launch.code->sites[site];
  return Json().text("file", place.file).number("line", place.line).flag("isLibrary", place.isLibrary);
}

WW_COLD inline Json threadJson(const Run& run, Who who) {
  return Json().index("block", indexOf(who.block, run.launch.grid)).index("thread", indexOf(who.thread, run.launch.block));
}

inline const char* nameOf(Operation operation) {
  return operation == Operation::load ? "load" : operation == Operation::store ? "store" : "atomic";
}

WW_COLD inline Json objectJson(const Run& run, const Spot& spot) {
  static const char* const spaces[] = {"global", "constant", "shared", "local"};
  Json json;
  json.text("space", spaces[int(spot.space)]).number("bytes", s64(spot.objectBytes));
  if (spot.name) json.text("name", spot.name);
  if (spot.isDynamic) json.flag("isDynamic", true);
  if (!spot.allocation) return json;
  json.number("allocation", s64(spot.allocation));
  // Of several pointers into one block, the nearest below the address is the likely one.
  const KernelCode& kernel = *run.launch.kernel;
  const u64 start = spot.address - u64(spot.offset);
  s64 best = -1;
  u64 nearest = 0;
  for (u32 i = 0; i < kernel.parameterCount; i++) {
    const u64 pointer = kernel.parameters[i].bytes == 8 ? peek<u64>(&run.parameters[kernel.parameters[i].offset]) : 0;
    if (pointer - start >= spot.objectBytes || (best >= 0 && spot.address - pointer >= spot.address - nearest)) continue;
    best = i, nearest = pointer;
  }
  return best < 0 ? json : json.number("parameter", best);
}

WW_COLD inline Json accessJson(const Run& run, const Spot& spot, Operation operation, u32 bytes) {
  Json json;
  json.text("operation", nameOf(operation)).number("bytes", bytes).address("address", spot.address);
  return spot.hasObject ? json.object("object", objectJson(run, spot)).number("offset", spot.offset) : json;
}

// `describe` adds the fault's own fields, and gives the allocation concerned, or 0.
WW_COLD inline void report(Run& run, const char* kind, Who who, u32 site, u32 variant, const std::function<u64(Json&)>& describe) {
  run.requireOrder();
  Findings& findings = run.findings;
  const auto [found, isNew] = findings.indices.try_emplace({kind, site, variant}, findings.entries.size());
  if (isNew) {
    Json json = threadJson(run, who);
    json.text("kind", kind).object("place", placeJson(run, site));
    const u64 allocation = describe(json);
    findings.entries.push_back({found->first, json, 0, allocation});
  }
  findings.entries[found->second].count++;
}

// Reports a fault with at most one text, and ends the launch.
[[noreturn]] WW_COLD inline void fail(Lane& t, const char* kind, u32 site, Ending ending, const char* field = nullptr, const std::string& text = "") {
  report(t.block->run, kind, whoIs(t), blame(t, site), 0, [&](Json& json) {
    if (field) json.text(field, text);
    return u64(0);
  });
  throw Abort{ending};
}

WW_COLD inline void addFindings(Run& run) {
  for (Findings::Entry& entry : run.findings.entries) {
    const auto [kind, site, variant] = entry.key;
    // A read that came before its write is a race, and no more.
    if (kind == "unwritten" && run.findings.racyReads.count(site)) continue;
    if (kind == "race" && !run.findings.racyAcrossWarps.count(site)) entry.json.flag("isWithinWarps", true);
    const Site& place = run.launch.code->sites[site];
    const std::string key = std::string(kind) + ' ' + std::to_string(variant) + ' ' + std::to_string(place.line) + ' ' + place.file;
    run.outcome.findings.push_back({key, entry.json.number("count", s64(entry.count)).str(), entry.count, entry.allocation});
  }
}

}  // namespace warpwise::device
