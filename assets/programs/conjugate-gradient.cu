// Solves a 2-D Poisson problem by conjugate gradients.

#include <cmath>
#include <cstdio>
#include <vector>

struct Row {
  float product, diagonal;
};

// Row i of A u = -div(k grad u), with u = 0 outside the grid.
// A face takes the mean k of its two cells, so A is symmetric.
__host__ __device__ Row row(const float* k, const float* u, int i,
                            int width, int height) {
  Row sum = {0, 0};
  auto face = [&](bool inside, int j) {
    float weight = inside ? 0.5f * (k[i] + k[j]) : k[i];
    sum.product += weight * (inside ? u[i] - u[j] : u[i]);
    sum.diagonal += weight;
  };
  face(i % width > 0, i - 1);
  face(i % width < width - 1, i + 1);
  face(i / width > 0, i - width);
  face(i / width < height - 1, i + width);
  return sum;
}

__global__ void multiply(const float* k, const float* u,
                         float* out, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width * height) return;
  out[i] = row(k, u, i, width, height).product;
}

// Dividing by the diagonal evens out the large and the small k.
__global__ void jacobi(const float* k, const float* r, float* out,
                       int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= width * height) return;
  out[i] = r[i] / row(k, r, i, width, height).diagonal;
}

__global__ void axpby(float a, const float* x, float b, float* y,
                      int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + b * y[i];
}

// One block adds in a fixed order, so all runs round alike.
__global__ void dot(const float* a, const float* b, float* sum,
                    int n) {
  __shared__ float tree[1024];  // Enough for the largest block.
  int t = threadIdx.x;
  tree[t] = 0;
  for (int i = t; i < n; i += blockDim.x) tree[t] += a[i] * b[i];
  for (int left = blockDim.x; left > 1; left -= left / 2) {
    __syncthreads();
    if (t < left / 2) tree[t] += tree[left - 1 - t];
  }
  if (t == 0) *sum = tree[0];
}

int main() {
  const int side = 48, n = side * side, block = 128;
  const int grid = (n + block - 1) / block;
  const size_t bytes = n * sizeof(float);
  std::vector<float> k(n), f(n), u(n);
  for (int i = 0; i < n; i++) {
    float x = i % side, y = i / side;
    k[i] = expf(1.5f * sinf(0.25f * x) * sinf(0.2f * y));
    f[i] = expf(-powf(hypotf(x - 13, y - 16) / 4, 2)) -
           expf(-powf(hypotf(x - 33, y - 32) / 4, 2));
  }

  float *coefficient, *solution, *residual, *direction, *work,
      *sum;
  cudaMalloc(&coefficient, bytes);
  cudaMalloc(&solution, bytes);
  cudaMalloc(&residual, bytes);
  cudaMalloc(&direction, bytes);
  cudaMalloc(&work, bytes);
  cudaMalloc(&sum, sizeof(float));
  cudaMemcpy(coefficient, k.data(), bytes,
             cudaMemcpyHostToDevice);
  cudaMemcpy(residual, f.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemset(solution, 0, bytes);
  cudaMemset(direction, 0, bytes);
  auto inner = [&](const float* a, const float* b) {
    float value = 0;
    dot<<<1, block>>>(a, b, sum, n);
    cudaMemcpy(&value, sum, sizeof value, cudaMemcpyDeviceToHost);
    return value;
  };

  float previous = 1;
  for (int step = 0; step < 300; step++) {
    if (step % 30 == 0) {
      float norm = sqrtf(inner(residual, residual));
      printf("Step %3d: the residual is %.0e.\n", step, norm);
      if (norm < 1e-3f) break;
    }
    jacobi<<<grid, block>>>(coefficient, residual, work, side,
                            side);
    float rho = inner(residual, work), beta = rho / previous;
    axpby<<<grid, block>>>(1, work, beta, direction, n);
    multiply<<<grid, block>>>(coefficient, direction, work, side,
                              side);
    float alpha = rho / inner(direction, work);
    axpby<<<grid, block>>>(alpha, direction, 1, solution, n);
    axpby<<<grid, block>>>(-alpha, work, 1, residual, n);
    previous = rho;
  }

  cudaMemcpy(u.data(), solution, bytes, cudaMemcpyDeviceToHost);
  for (float* buffer :
       {coefficient, solution, residual, direction, work, sum})
    cudaFree(buffer);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  int right = 0;
  for (int i = 0; i < n; i++) {
    Row sums = row(k.data(), u.data(), i, side, side);
    right += fabsf(sums.product - f[i]) < 1e-3f;
  }
  printf("%d of %d equations hold on the CPU.\n", right, n);
  return right == n ? 0 : 1;
}
