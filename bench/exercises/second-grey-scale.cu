#include <iostream>
#include <vector>
using namespace std;
typedef unsigned char uchar;
__global__ void toGrey(const uchar* rgb, uchar* grey, int w, int h)
{
    int x = threadIdx.x + blockIdx.x * blockDim.x;
    int y = threadIdx.y + blockIdx.y * blockDim.y;
    if (x >= w || y >= h) return;
    int p = y * w + x;
    grey[p] = (21 * rgb[3*p] + 72 * rgb[3*p+1] + 7 * rgb[3*p+2]) / 100;
}
int main()
{
    const int W = 75, H = 42;
    vector<uchar> img(W * H * 3), res(W * H);
    for (size_t i = 0; i < img.size(); ++i) img[i] = (i * 37 + 11) % 256;
    uchar *dImg, *dRes;
    cudaMalloc(&dImg, W * H * 3);
    cudaMalloc(&dRes, W * H);
    cudaMemcpy(dImg, img.data(), img.size(), cudaMemcpyHostToDevice);
    dim3 block(16, 16);
    dim3 grid((W + 15) / 16, (H + 15) / 16);
    toGrey<<<grid, block>>>(dImg, dRes, W, H);
    cudaMemcpy(res.data(), dRes, res.size(), cudaMemcpyDeviceToHost);
    bool ok = true;
    for (int i = 0; i < W * H; ++i)
        if (res[i] != (21 * img[3*i] + 72 * img[3*i+1] + 7 * img[3*i+2]) / 100) ok = false;
    cout << (ok ? "PASS" : "FAIL") << endl;
    cudaFree(dImg);
    cudaFree(dRes);
    return !ok;
}
