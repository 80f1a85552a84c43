#include <cstdio>
#include <cstdlib>

#define BINS 26

__global__ void countLetters(const char* text, int length, unsigned* counts) {
    __shared__ unsigned local[BINS];
    if (threadIdx.x < BINS) local[threadIdx.x] = 0;
    __syncthreads(); // cleared
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += stride) {
        int letter = text[i] - 'a';
        if (letter >= 0 && letter < BINS) atomicAdd(&local[letter], 1);
    }
    __syncthreads(); // counted
    if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}

int main() {
    const int length = 20000;
    char* text = new char[length];
    for (int i = 0; i < length; i++) text[i] = i % 6 == 5 ? ' ' : 'a' + rand() % 26;

    char* d_text;
    unsigned* d_counts;
    cudaMalloc(&d_text, length);
    cudaMalloc(&d_counts, BINS * sizeof(unsigned));
    cudaMemcpy(d_text, text, length, cudaMemcpyHostToDevice);
    cudaMemset(d_counts, 0, BINS * sizeof(unsigned));
    countLetters<<<8, 128>>>(d_text, length, d_counts);

    unsigned counts[BINS];
    cudaMemcpy(counts, d_counts, sizeof(counts), cudaMemcpyDeviceToHost);
    for (int b = 0; b < BINS; b++) printf("%c %u\n", 'a' + b, counts[b]);
    cudaFree(d_text);
    cudaFree(d_counts);
    delete[] text;
}
