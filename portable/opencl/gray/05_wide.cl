// 16-byte accesses: four pixels a work-item.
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
  int i = group * get_local_size(0) * get_local_size(1) * get_local_size(2) + item;
  if (4 * i + 4 <= width * height) {
    ((global uint4*)out)[i] = to_gray(((global const uint4*)in)[i]);
  } else {
    for (i *= 4; i < width * height; ++i) out[i] = to_gray((uint4)(in[i])).x;
  }
}
