// The ways into the parts of HIP that are left out, so that a program which takes one is told so.
#pragma once

#define __HIP_NO_TEXTURES __HIP_UNSUPPORTED("textures and surfaces")
typedef void *hipTextureObject_t __HIP_NO_TEXTURES;
typedef void *hipSurfaceObject_t __HIP_NO_TEXTURES;
typedef void *hipArray_t __HIP_NO_TEXTURES;
typedef void *hipArray __HIP_NO_TEXTURES;
typedef void *hipChannelFormatDesc __HIP_NO_TEXTURES;
typedef void *hipResourceDesc __HIP_NO_TEXTURES;
typedef void *hipTextureDesc __HIP_NO_TEXTURES;
#undef __HIP_NO_TEXTURES

typedef void *hipModule_t __HIP_UNSUPPORTED("modules");
typedef void *hipFunction_t __HIP_UNSUPPORTED("modules");
typedef void *hipMemPool_t __HIP_UNSUPPORTED("memory pools other than hipMallocAsync's own");
typedef void *hipIpcMemHandle_t __HIP_UNSUPPORTED("memory shared between processes");

hipError_t hipGraphCreate(hipGraph_t *graph, unsigned flags)
    __HIP_UNSUPPORTED("graphs that are not captured from a stream");
hipError_t hipLaunchCooperativeKernel(const void *kernel, dim3 blocks, dim3 threads,
                                      void **arguments, unsigned sharedBytes, hipStream_t stream)
    __HIP_UNSUPPORTED("cooperative launches");
