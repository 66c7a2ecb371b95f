int main() {
  // 1. Memory on the host. The inputs lie one after another in it.
  std::vector<char> host(input_bytes);
  FILL_INPUTS;

  // 2. Memory on the device.
  uchar4* in = nullptr;
  uchar4* out = nullptr;
  std::vector<OUTPUT_TYPE> output(output_cells);
  const size_t output_bytes = output_cells * sizeof output[0];
  check(cudaMalloc(&in, input_bytes), "allocating");
  check(cudaMalloc(&out, output_bytes), "allocating");
  check(cudaMemset(out, 0, output_bytes), "clearing");

  // 3. Upload.
  check(cudaMemcpy(in, host.data(), input_bytes, cudaMemcpyHostToDevice), "uploading");

  // 4. Launch.
  run_and_time(launch, in, out, default_width, default_height);

  // 5. Download.
  check(cudaMemcpy(output.data(), out, output_bytes, cudaMemcpyDeviceToHost), "downloading");
  for (size_t i = 0; i < output_cells; ++i) {
    if (i < 8 || i + 1 == output_cells) printf("out[%zu] = %.9g\n", i, static_cast<double>(output[i]));
  }

  // 6. Free.
  cudaFree(in);
  cudaFree(out);
}
