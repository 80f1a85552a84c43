#include <algorithm>
#include <vector>
struct Plan { float *d; };
void consume(std::vector<float *> parts);
std::vector<float *> made() {
  std::vector<float *> parts(4);
  for (auto &part : parts) cudaMalloc(&part, 400);
  return parts;
}
void byRange() {
  for (float *part : made()) cudaFree(part);
}
void byIterator() {
  auto parts = made();
  for (auto it = parts.begin(); it != parts.end(); ++it) cudaFree(*it);
}
void byAlgorithm() {
  auto parts = made();
  std::for_each(parts.begin(), parts.end(), cudaFree);
}
void byPopping() {
  auto parts = made();
  while (!parts.empty()) { cudaFree(parts.back()); parts.pop_back(); }
}
void handedOn() { consume(made()); }
void nested(int n) {
  std::vector<std::vector<float *>> grid(n, std::vector<float *>(n));
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) cudaMalloc(&grid[i][j], 400);
  for (auto &row : grid) for (auto p : row) cudaFree(p);
}
void structs(int n) {
  Plan *plans = (Plan *)malloc(n * sizeof(Plan));
  for (int i = 0; i < n; i++) cudaMalloc(&plans[i].d, 400);
  for (int i = 0; i < n; i++) { Plan plan = plans[i]; cudaFree(plan.d); }
  free(plans);
}
struct Slot { float *p; ~Slot() { cudaFree(p); } };
void owners(int n) {
  std::vector<Slot> slots(n);
  for (int i = 0; i < n; i++) cudaMalloc(&slots[i].p, 400);
  Slot *more = new Slot[n];
  cudaMalloc(&more[0].p, 400);
  delete[] more;
}
void outputs(std::vector<float *> &out, float **&table) {
  out.resize(2);
  cudaMalloc(&out[0], 400);
  table = new float *[2];
  cudaMalloc(&table[1], 400);
}
void shifted(int n) {
  float **a = new float *[n], **b = new float *[n];
  for (int i = 0; i < n; i++) cudaMalloc(&a[i], 400);
  for (int i = 0; i < n; i++) b[i] = a[i];
  for (int i = 0; i < n; i++) cudaFree(b[i]);
}
