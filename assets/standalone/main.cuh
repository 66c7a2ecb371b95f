struct HostPicture {
  int width;
  int height;
  std::vector<uchar4> pixels;
};

[[noreturn]] void give_up(const char* path, const char* cause) {
  fprintf(stderr, "%s: %s\n", path, cause);
  exit(2);
}

HostPicture make_input() {
  HostPicture picture = {default_width, default_height};
  for (int i = 0; i < picture.width * picture.height; ++i) {
    int x = i % picture.width;
    int y = i / picture.width;
    uchar4 p = make_uchar4(255 * x / picture.width, 255 * y / picture.height, x ^ y, 255);
    float number = INPUT_NUMBER;
    if (!reads_picture) memcpy(&p, &number, sizeof p);
    picture.pixels.push_back(p);
  }
  return picture;
}

// Each number of the header may follow a comment.
int read_number(FILE* file) {
  int number = 0;
  while (fscanf(file, " %9d", &number) == 0 && fgetc(file) == '#') {
    for (int c = 0; c != '\n' && c != EOF;) c = fgetc(file);
  }
  return number;
}

HostPicture read_ppm(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == nullptr) give_up(path, "it cannot be opened");
  if (fgetc(file) != 'P' || fgetc(file) != '6') give_up(path, "it is not a binary PPM file");
  HostPicture picture = {read_number(file), read_number(file)};
  if (read_number(file) != 255 || picture.width < 1 || picture.height < 1 ||
      1. * picture.width * picture.height > 1 << 28)
    give_up(path, "it is not an 8-bit picture of up to 268 megapixels");
  fgetc(file);
  picture.pixels.resize(picture.width * picture.height, make_uchar4(0, 0, 0, 255));
  for (uchar4& p : picture.pixels) {
    if (fread(&p, 3, 1, file) != 1) give_up(path, "it is cut short");
  }
  fclose(file);
  return picture;
}

void write_ppm(const char* path, const HostPicture& picture) {
  FILE* file = fopen(path, "wb");
  if (file == nullptr) give_up(path, "it cannot be written");
  fprintf(file, "P6\n%d %d\n255\n", picture.width, picture.height);
  for (int i = 0; i < picture.width * picture.height; ++i) fwrite(&picture.pixels[i], 3, 1, file);
  if (fclose(file) != 0) give_up(path, "it cannot be written");
  printf("saved %s\n", path);
}

int main(int argc, char** argv) {
  // 1. Memory on the host. A result that is a few numbers needs room too.
  HostPicture picture = reads_picture && argc > 1 ? read_ppm(argv[1]) : make_input();
  const int pixels = picture.width * picture.height;
  picture.pixels.resize(std::max(pixels, 16));
  const size_t bytes = picture.pixels.size() * sizeof(uchar4);

  // 2. Memory on the device.
  uchar4* in = nullptr;
  uchar4* out = nullptr;
  check(cudaMalloc(&in, bytes), "allocating");
  check(cudaMalloc(&out, bytes), "allocating");
  check(cudaMemset(out, 0, bytes), "clearing");

  // 3. Upload.
  check(cudaMemcpy(in, picture.pixels.data(), bytes, cudaMemcpyHostToDevice), "uploading");

  // 4. Launch.
  run_and_time(launch, in, out, picture.width, picture.height);

  // 5. Download.
  void* output = picture.pixels.data();
  check(cudaMemcpy(output, out, bytes, cudaMemcpyDeviceToHost), "downloading");
  if (turns_picture) std::swap(picture.width, picture.height);
  if (writes_picture) write_ppm(argc > 2 ? argv[2] : "output.ppm", picture);
  PRINT_OUTPUT;

  // 6. Free.
  cudaFree(in);
  cudaFree(out);
}
