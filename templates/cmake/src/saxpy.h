#pragma once

// Computes y = a * x + y on the GPU. Both arrays are in host memory and hold n elements.
void saxpy(float a, const float* x, float* y, int n);
