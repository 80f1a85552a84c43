// What a file is to a build, by its name or its includes.
export const SOURCE_FILE = /\.(cu|cpp|cc|cxx|c)$/i;
export const HEADER_FILE = /\.(cuh|h|hpp|hh|hxx|inl|inc)$/i;
export const TORCH_INCLUDE = /^[ \t]*#[ \t]*include[ \t]*[<"](?:torch|ATen|c10)\//m;
export const LINK_INPUT = /\.(o|obj|a|lib|so)$/i;
export const PROJECT_FILE = /(^|[\\/])(CMakeLists\.txt|(GNU)?makefile)$/i;
