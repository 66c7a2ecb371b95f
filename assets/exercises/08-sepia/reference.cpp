#include <algorithm>

void reference(const uchar4* in, uchar4* out, int width, int height) {
  for (int i = 0; i < width * height; ++i) {
    uchar4 p = in[i];
    float r = 0.39f * p.x + 0.77f * p.y + 0.19f * p.z;
    float g = 0.35f * p.x + 0.69f * p.y + 0.17f * p.z;
    float b = 0.27f * p.x + 0.53f * p.y + 0.13f * p.z;
    out[i].x = std::min(r, 255.0f);
    out[i].y = std::min(g, 255.0f);
    out[i].z = std::min(b, 255.0f);
    out[i].w = p.w;
  }
}
