struct Mirrored {
  int* onDevice;
  int* operator&() const { return onDevice; }
};

void keep(int* first, const int* latest) {
  Mirrored count{first};
  cudaMemcpy(&count, latest, sizeof(int), cudaMemcpyDeviceToDevice);
}
