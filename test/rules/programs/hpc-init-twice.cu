struct Grid { double *u; int n; };
void init(Grid *g, int n) {
  g->n = n;
  cudaMalloc(&g->u, n * sizeof(double));  // expect: memory-leak
}
int main() {
  Grid g;
  init(&g, 64);
  init(&g, 128);
  cudaFree(g.u);
}
