struct Lock {
  int *mutex;
  __device__ void lock() { while (atomicCAS(mutex, 0, 1) != 0) {} __threadfence(); }
  __device__ void unlock() { __threadfence(); atomicExch(mutex, 0); }
};
__global__ void total(Lock lock, const float *v, float *sum) {
  if (threadIdx.x == 0) {
    lock.lock();
    *sum += v[blockIdx.x];
    lock.unlock();
  }
}
void run(Lock lock, const float *v, float *sum) { total<<<32, 64>>>(lock, v, sum); }
