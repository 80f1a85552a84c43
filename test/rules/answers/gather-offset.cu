#include <cstdint>
#include <cstdio>

using index_t = int32_t;

struct Divider {
    int by;
    __host__ __device__ void split(int v, int &quot, int &rest) const { quot = v / by; rest = v - quot * by; }
};

template <typename T>
__global__ void pickRows(const T *table, int64_t tableSize, const int64_t *ids, Divider perBatch,
                         Divider perRow, T *out, index_t total)
{
    index_t at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= total) return;
    int batch, inBatch, which, column;
    perBatch.split(at, batch, inBatch);
    perRow.split(inBatch, which, column);
    int64_t row = ids[which];
    index_t from = batch * tableSize + row * perRow.by + column;
    out[at] = table[from]; // expect: index-overflow
}

template <typename T>
cudaError_t lookUp(const T *table, int64_t rows, int width, const int64_t *ids, int idCount, T *out)
{
    const index_t total = idCount * width;
    pickRows<T><<<(total + 255) / 256, 256>>>(table, rows * width, ids, Divider{total}, Divider{width}, out, total);
    return cudaGetLastError();
}

int main()
{
    const int64_t rows = 280000; // 2.3 GB in all
    const int width = 8192, idCount = 2;
    const int64_t ids[idCount] = {12, 279000};
    static uint8_t got[idCount * width];

    uint8_t *table, *out;
    int64_t *dIds;
    if (cudaMalloc(&table, rows * width) != cudaSuccess) return 2;
    cudaMalloc(&out, sizeof got);
    cudaMalloc(&dIds, sizeof ids);
    cudaMemcpy(dIds, ids, sizeof ids, cudaMemcpyHostToDevice);
    for (int k = 0; k < idCount; k++) cudaMemset(table + ids[k] * width, 10 + k, width);

    cudaError_t rc = lookUp(table, rows, width, dIds, idCount, out);
    if (rc == cudaSuccess) rc = cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(table);
    cudaFree(out);
    cudaFree(dIds);

    int wrong = 0;
    for (int i = 0; i < idCount * width; i++) wrong += got[i] != 10 + i / width;
    printf("%s, %d wrong\n", cudaGetErrorName(rc), wrong);
    return rc != cudaSuccess || wrong;
}
