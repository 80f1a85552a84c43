#include <cstdio>
#include <vector>

constexpr int FIELDS = 8;
constexpr int ROWS = 256;

struct Field {
    int start;
    int step;
};

// Pinned memory is slow to allocate, so one block is kept and lent out.
struct PinnedPool {
    Field *block = nullptr;
    PinnedPool() { cudaMallocHost(&block, FIELDS * sizeof(Field)); }
    ~PinnedPool() { cudaFreeHost(block); }
    Field *borrow() { return block; }
};

__global__ void expand(const Field *fields, int *table)
{
    const Field field = fields[blockIdx.x];
    table[blockIdx.x * ROWS + threadIdx.x] = field.start + field.step * threadIdx.x;
}

static void describeTable(int id, Field *dFields, PinnedPool &pool, cudaStream_t stream)
{
    Field *staged = pool.borrow();
    for (int f = 0; f < FIELDS; f++) staged[f] = {1000 * id, f + 1}; // expect: stream-race
    cudaMemcpyAsync(dFields, staged, FIELDS * sizeof(Field), cudaMemcpyHostToDevice, stream);
}

int main()
{
    const int tables = 40, cells = FIELDS * ROWS;
    std::vector<int> got(tables * cells);
    PinnedPool pool;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    Field *dFields;
    int *dTables;
    cudaMalloc(&dFields, FIELDS * sizeof(Field));
    cudaMalloc(&dTables, tables * cells * sizeof(int));

    for (int id = 0; id < tables; id++) {
        describeTable(id, dFields, pool, stream); // allow: missing-sync|stream-race
        expand<<<FIELDS, ROWS, 0, stream>>>(dFields, dTables + id * cells);
    }
    bool good = cudaGetLastError() == cudaSuccess;
    good &= cudaStreamSynchronize(stream) == cudaSuccess;
    cudaMemcpy(got.data(), dTables, tables * cells * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dFields);
    cudaFree(dTables);
    cudaStreamDestroy(stream);

    for (int k = 0; k < tables * cells; k++)
        good &= got[k] == 1000 * (k / cells) + (k % cells / ROWS + 1) * (k % ROWS);
    puts(good ? "PASS" : "FAIL");
    return !good;
}
