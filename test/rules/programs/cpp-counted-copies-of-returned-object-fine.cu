struct Block {
  float *data;
  int users;
};
class Matrix {
 public:
  explicit Matrix(int n) : block(new Block) {
    block->users = 1;
    cudaMalloc(&block->data, n * sizeof(float));
  }
  Matrix(const Matrix &other) : block(other.block) { block->users++; }
  Matrix &operator=(const Matrix &other) {
    other.block->users++;
    drop();
    block = other.block;
    return *this;
  }
  ~Matrix() { drop(); }
  void drop() {
    if (block && --block->users == 0) {
      cudaFree(block->data);
      delete block;
    }
    block = nullptr;
  }
  void clear() { cudaMemset(block->data, 0, 4); }

 private:
  Block *block;
};
Matrix cleared(int n) {
  Matrix result(n);
  result.clear();
  return result;
}
Matrix same(const Matrix &given) { return given; }
int main() {
  Matrix a = cleared(64);
  Matrix b = a;
  b.drop();
  a.clear();
  Matrix c(64), d = c, e(64);
  d = e;
  c.clear();
  e = same(c);
  e.drop();
  c.clear();
  d.clear();
}
