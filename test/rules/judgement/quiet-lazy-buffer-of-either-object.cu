struct Plane {
  float* data = nullptr;
  float* onDevice() {
    if (!data) cudaMalloc(&data, 256);
    return data;
  }
  ~Plane() { cudaFree(data); }
};
struct Stage {
  Plane* plane;
  void clear() { cudaMemset(plane->onDevice(), 0, 256); }
  void run() {
    if (!plane) plane = new Plane;
    clear();
  }
};
