void upload(int *device, const int *host, int n) {
  for (int i = 0; i < n; i++) cudaMemcpy(device + i, host + i, sizeof(int), cudaMemcpyHostToDevice);  // expect: transfer-in-loop
}
