// CUPTI's headers include this one, which pip ships only with nvcc. It is searched last, for a PyTorch with no toolkit.
#pragma once
#define __host__
#define __device__
#define __device_builtin__
#define __cudart_builtin__
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __thread__ __thread
#define CUDARTAPI
#define CUDARTAPI_CDECL
