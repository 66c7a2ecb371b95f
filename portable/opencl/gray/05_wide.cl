// 16-byte accesses: four pixels at a time, in a grid-stride loop.
uint4 to_gray(uint4 p) {
  uint4 g = (19595 * (p & 255) + 38470 * (p >> 8 & 255) + 7471 * (p >> 16 & 255)) >> 16;
  return g * 0x010101 | (p & 0xFF000000);
}

kernel void run(global const uint* in, global uint* out, constant float* weights,
                int width, int height, int radius) {
  int group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) *
              get_num_groups(0) + get_group_id(0);
  int item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) *
             get_local_size(0) + get_local_id(0);
  int each = get_local_size(0) * get_local_size(1) * get_local_size(2);
  size_t first = (size_t)group * each + item;
  size_t stride = get_global_size(0) * get_global_size(1) * get_global_size(2);
  int pixels = width * height;
  for (size_t i = first; i < pixels / 4; i += stride)
    ((global uint4*)out)[i] = to_gray(((global const uint4*)in)[i]);
  // The last one to three pixels.
  for (int p = pixels & ~3; first == 0 && p < pixels; ++p)
    out[p] = to_gray((uint4)(in[p])).x;
}
