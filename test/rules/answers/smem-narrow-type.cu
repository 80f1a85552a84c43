#include <cstdio>
#include <cuda_fp16.h>
#include <vector>

template <typename T> struct MathOf { using type = T; };
template <> struct MathOf<__half> { using type = float; };

template <typename T> struct Frame { T m[9]; };

template <typename Stored>
__global__ void traceFrames(const Stored *frames, int count, float *traces)
{
    using Real = typename MathOf<Stored>::type;
    extern __shared__ __align__(16) unsigned char pool[];
    Frame<Real> *cached = reinterpret_cast<Frame<Real> *>(pool);
    for (int e = threadIdx.x; e < count * 9; e += blockDim.x)
        cached[e / 9].m[e % 9] = (Real)frames[e]; // expect: out-of-bounds
    __syncthreads();
    for (int f = threadIdx.x; f < count; f += blockDim.x)
        traces[f] = cached[f].m[0] + cached[f].m[4] + cached[f].m[8]; // allow: out-of-bounds|invalid-launch
}

template <typename Stored>
cudaError_t traceAll(const Stored *frames, int count, float *traces)
{
    const size_t smem = count * sizeof(Frame<Stored>); // allow: out-of-bounds|invalid-launch|size-mismatch
    traceFrames<Stored><<<1, 128, smem>>>(frames, count, traces);
    return cudaGetLastError();
}

int main()
{
    const int count = 256;
    std::vector<__half> frames(count * 9);
    for (int e = 0; e < count * 9; e++) frames[e] = __float2half((float)(e / 9));
    std::vector<float> traces(count);

    __half *dFrames;
    float *dTraces;
    cudaMalloc(&dFrames, frames.size() * sizeof(__half));
    cudaMalloc(&dTraces, count * sizeof(float));
    cudaMemcpy(dFrames, frames.data(), frames.size() * sizeof(__half), cudaMemcpyHostToDevice);
    cudaError_t rc = traceAll(dFrames, count, dTraces);
    if (rc == cudaSuccess) rc = cudaMemcpy(traces.data(), dTraces, count * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dFrames);
    cudaFree(dTraces);

    int wrong = 0;
    for (int f = 0; f < count; f++) wrong += traces[f] != 3.0f * f;
    printf("%s, %d wrong\n", cudaGetErrorName(rc), wrong);
    return rc != cudaSuccess || wrong;
}
