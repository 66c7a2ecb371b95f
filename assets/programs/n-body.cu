// Moves 512 bodies under gravity, using shared tiles.

#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

// A body is a position (x, y, z) and a mass (w).
__global__ void advance(const float4* bodies, float4* moved,
                        float4* velocities, int n, float dt) {
  __shared__ float4 tile[1024];  // Enough for the largest block.
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  // Threads beyond the last body stay, because they load too.
  float4 p = bodies[min(i, n - 1)];
  float4 v = i < n ? velocities[i] : float4{};

  for (int first = 0; first < n; first += size) {
    if (first + t < n) tile[t] = bodies[first + t];
    __syncthreads();
    for (int j = 0; j < min(size, n - first); j++) {
      float4 q = tile[j];
      float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
      // The 0.01 keeps the force finite at zero distance.
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = dt * q.w * inverse * inverse * inverse;
      v.x += pull * dx;
      v.y += pull * dy;
      v.z += pull * dz;
    }
    __syncthreads();
  }
  if (i >= n) return;
  velocities[i] = v;
  // Other blocks may still be reading the old positions.
  moved[i] = {p.x + dt * v.x, p.y + dt * v.y, p.z + dt * v.z,
              p.w};
}

int main() {
  const int n = 512, block = 128, steps = 6;
  const int blocks = (n + block - 1) / block;
  const size_t bytes = n * sizeof(float4);
  std::vector<float4> p(n), v(n);
  for (int i = 0; i < n; i++) {
    float r = 0.2f + (float)i / n, angle = 0.04f * i;
    p[i] = {r * cosf(angle), r * sinf(angle), 0.1f * r, 1.0f / n};
  }

  float4 *bodies, *moved, *velocities;
  cudaMalloc(&bodies, bytes);
  cudaMalloc(&moved, bytes);
  cudaMalloc(&velocities, bytes);
  cudaMemcpy(bodies, p.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemset(velocities, 0, bytes);

  for (int step = 0; step < steps; step++) {
    advance<<<blocks, block>>>(bodies, moved, velocities, n,
                               0.05f);
    std::swap(bodies, moved);
  }

  cudaMemcpy(v.data(), velocities, bytes, cudaMemcpyDeviceToHost);
  cudaFree(bodies);
  cudaFree(moved);
  cudaFree(velocities);
  if (cudaError_t error = cudaGetLastError()) {
    printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }

  // The bodies start at rest, so their total momentum stays zero.
  float x = 0, y = 0, z = 0, speed = 0;
  for (int i = 0; i < n; i++) {
    x += p[i].w * v[i].x;
    y += p[i].w * v[i].y;
    z += p[i].w * v[i].z;
    speed += std::hypot(v[i].x, v[i].y, v[i].z) / n;
  }
  bool right = std::hypot(x, y, z) < 1e-4f * speed;
  printf("The mean speed is %.2f. Momentum is %s.\n", speed,
         right ? "conserved" : "not conserved");
  return right ? 0 : 1;
}
