#include <new>
struct World {
  float *positions;
};
__device__ void remember(World *world, float *positions) { world->positions = positions; }
__global__ void link(World *world, float *positions) { remember(world, positions); }
__global__ void addRow(float **table, float *row) {
  float *start = row + 1;
  table[0] = start;
}
void setUp(World *world, float **table, int n) {
  float *positions, *row;
  cudaMalloc(&positions, n * sizeof(float));
  cudaMalloc(&row, n * sizeof(float));
  link<<<1, 1>>>(world, positions);
  addRow<<<1, 1>>>(table, row);
}
struct View {
  float *data;
  __device__ explicit View(float *given) : data(given) {}
};
__global__ void adopt(View *view, float *data) { new (view) View(data); }
__global__ void take(float **table, World world) { table[1] = world.positions; }
void setUpMore(View *view, float **table, int n) {
  World world;
  float *data;
  cudaMalloc(&data, n * sizeof(float));
  cudaMalloc(&world.positions, n * sizeof(float));
  adopt<<<1, 1>>>(view, data);
  take<<<1, 1>>>(table, world);
}
