R"(// What kernels and their launches need of CUDA, where there is no toolkit.
#pragma once
#include <stddef.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(Bytes) __attribute__((aligned(Bytes)))

#define TORCH_TIDY_VECTORS(Name, T)                                            \
  struct Name##2 { T x, y; };                                                  \
  struct Name##3 { T x, y, z; };                                               \
  struct Name##4 { T x, y, z, w; };
TORCH_TIDY_VECTORS(int, int)
TORCH_TIDY_VECTORS(uint, unsigned)
TORCH_TIDY_VECTORS(uchar, unsigned char)
TORCH_TIDY_VECTORS(float, float)
TORCH_TIDY_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
};
extern const __device__ dim3 threadIdx, blockIdx, blockDim, gridDim;

typedef struct CUstream_st *cudaStream_t;
typedef enum cudaError { cudaSuccess } cudaError_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
extern "C" {
// Clang turns a launch into one of these, depending on its version.
int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
// Clang's own <new> calls these.
__device__ void *malloc(size_t);
__device__ void free(void *);
cudaError_t cudaGetLastError(), cudaPeekAtLastError(), cudaDeviceSynchronize();
cudaError_t cudaStreamSynchronize(cudaStream_t);
cudaError_t cudaGetDevice(int *), cudaSetDevice(int), cudaFree(void *);
cudaError_t cudaMemcpy(void *, const void *, size_t, cudaMemcpyKind);
cudaError_t cudaMemset(void *, int, size_t);
const char *cudaGetErrorString(cudaError_t);
}
template <class T> cudaError_t cudaMalloc(T **, size_t);

// libtorch declares this only for a compiler that has a toolkit.
namespace at {
template <class T> struct RestrictPtrTraits { typedef T *__restrict__ PtrType; };
}
)"
