#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

struct Layer {
    int inputs, outputs;
    float *weights, *result;
};

__global__ void dense(const float *weights, const float *x, float *y, int inputs, int outputs) {
    int o = blockIdx.x * blockDim.x + threadIdx.x;
    if (o >= outputs) return;
    float sum = 0.0f;
    for (int i = 0; i < inputs; i++) sum += weights[i * outputs + o] * x[i];
    y[o] = fmaxf(sum, 0.0f);
}

Layer makeLayer(int inputs, int outputs) {
    Layer layer = {inputs, outputs, nullptr, nullptr};
    std::vector<float> w(inputs * outputs, 0.01f);
    cudaMalloc(&layer.weights, w.size() * sizeof(float));
    cudaMalloc(&layer.result, outputs * sizeof(float));
    cudaMemcpy(layer.weights, w.data(), w.size() * sizeof(float), cudaMemcpyHostToDevice);
    return layer;
}

int main() {
    std::vector<Layer> net;
    net.push_back(makeLayer(100, 300));
    net.push_back(makeLayer(300, 10));
    std::vector<float> input(100, 1.0f), scores(10);
    float *d_input;
    cudaMalloc(&d_input, 100 * sizeof(float));
    cudaMemcpy(d_input, input.data(), 100 * sizeof(float), cudaMemcpyHostToDevice);
    const float *x = d_input;
    for (const Layer &layer : net) {
        dense<<<(layer.outputs + 63) / 64, 64>>>(layer.weights, x, layer.result, layer.inputs, layer.outputs);
        x = layer.result;
    }
    cudaMemcpy(scores.data(), net.back().result, 10 * sizeof(float), cudaMemcpyDeviceToHost);
    for (float s : scores) printf("%f\n", s);
    for (Layer &layer : net) {
        cudaFree(layer.weights);
        cudaFree(layer.result);
    }
    cudaFree(d_input);
}
