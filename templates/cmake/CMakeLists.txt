cmake_minimum_required(VERSION 3.24)

# Build for the GPU in this machine. For another, or with none, configure with -DCMAKE_CUDA_ARCHITECTURES=86, say.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()

project(saxpy LANGUAGES CXX CUDA)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_executable(saxpy src/main.cpp src/saxpy.cu)

# Lets profilers and compute-sanitizer name source lines, at no cost in speed.
target_compile_options(saxpy PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)

enable_testing()
add_test(NAME saxpy COMMAND saxpy)
