"""Programs to step through. A comment such as `//A` names a line."""


def line_of(text: str, mark: str) -> int:
    return next(number for number, line in enumerate(text.splitlines(), 1) if line.endswith("//" + mark))


def with_main(kernel: str, launches: str) -> str:
    """The buffers `in` and `out` have 256 ints, and in[i] is i."""
    return kernel + """
int main(int argc, char** argv) {
  int h[256], *in, *out;
  for (int i = 0; i < 256; ++i) h[i] = i;
  cudaMalloc(&in, sizeof h); cudaMalloc(&out, sizeof h);
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice); cudaMemset(out, 0, sizeof h);
  """ + launches + """
  cudaDeviceSynchronize(); cudaFree(in); cudaFree(out);
}
"""


TREE = with_main("""__global__ void sum(const int* in, int* out) {
  __shared__ int tree[64];
  int t = threadIdx.x; //T
  tree[t] = in[blockIdx.x * 64 + t]; //LOAD
  for (int s = 32; s > 0; s /= 2) { //FOR
    __syncthreads(); //BARRIER
    if (t < s) { //IF
      int other = tree[t + s]; //OTHER
      tree[t] += other; //ADD
    }
  }
  if (t == 0) out[blockIdx.x] = tree[0];
}""", "sum<<<4, 64>>>(in, out); sum<<<1, 64>>>(out, in);")

RACY = TREE.replace("    __syncthreads(); //BARRIER", "    //BARRIER")

CONSTRUCTS = with_main("""struct Pair { short low; double high; };
__device__ int factorial(int n) {
  if (n < 2) return 1;
  int rest = factorial(n - 1); //REST
  return n * rest;
}
__device__ void put(int& place, int value) { place = value; }
__global__ void mixed(const int* in, int* out, int limit) {
  int t = threadIdx.x;
  bool odd = t % 2;
  Pair pair = {(short)-t, t / 4.0};
  int table[3] = {7, 8, 9};
  table[t % 3] = 0;
  const int* own = in + t;
  long long big = -(1LL << 40) * t;
  float inverse = 1.0f / t; //TYPES
  int total = 0;
  for (int i = 0; i < t % 4; ++i) total += i; //LOOP
  while (true) {
    if (limit-- <= t) //LIMIT
      break; //BREAK
  }
  int product = factorial(t % 4); //CALL
  put(total, 2 * product); //PUT
  {
    int t = 100;
    total += t; //INNER
  }
  out[t] = total + odd + pair.low + table[0] + *own + big + inverse; //END
}""", "mixed<<<1, 20>>>(in, out, argc);")

# Thread 5 writes through a null pointer, unless there is an argument, with which it never ends.
BROKEN = with_main("""__global__ void broken(int* out, int endless) {
  int t = threadIdx.x;
  unsigned noise = t * t;
  while (endless) noise = noise * noise + t; //SPIN
  int* place = t == 5 ? nullptr : out + t;
  *place = noise; //WRITE
}""", "broken<<<1, 32>>>(out, argc - 1);")
