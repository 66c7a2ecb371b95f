#include "core/media/sample_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/parallel.hpp"

namespace warpglass {
namespace {

struct Vec {
  float x, y, z;
};

Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
Vec operator*(Vec a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec unit(Vec a) { return a * (1 / std::sqrt(dot(a, a))); }
Vec mix(Vec a, Vec b, float share) { return a + (b - a) * share; }
Vec reflected(Vec ray, Vec normal) { return ray - normal * (2 * dot(ray, normal)); }

Vec refracted(Vec ray, Vec normal, float index_ratio) {
  const float cosine = -dot(ray, normal);
  const float through = std::sqrt(std::max(0.0f, 1 - index_ratio * index_ratio * (1 - cosine * cosine)));
  return ray * index_ratio + normal * (index_ratio * cosine - through);
}

float smooth(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

float squared(float value, int times = 1) {
  for (int i = 0; i < times; ++i) value = value < 1e-6f ? 0 : value * value;  // denormals are slow
  return value;
}

float fresnel(float head_on, Vec ray, Vec normal) {
  const float glancing = std::clamp(1 + dot(ray, normal), 0.0f, 1.0f);
  return head_on + (1 - head_on) * squared(glancing, 2) * glancing;
}

struct Ball {
  Vec centre;
  float radius;
  Vec colour;
  bool glass;
};

constexpr Ball ball(float x, float z, float radius, Vec colour, bool glass = false) {
  return {{x, radius, z}, radius, colour, glass};
}

// Pure red, green and blue show why gray weighs them differently.
constexpr std::array balls{
    ball(0.1f, 6.4f, 1.2f, {0.92f, 0.98f, 1}, true), ball(-2.35f, 5.9f, 0.78f, {0.95f, 0.02f, 0.02f}),
    ball(2.1f, 5.3f, 0.62f, {0.02f, 0.8f, 0.06f}),   ball(3.5f, 7.6f, 0.95f, {0.02f, 0.09f, 1}),
    ball(-1.1f, 3.6f, 0.3f, {1, 0.62f, 0.02f}),      ball(0.95f, 3.2f, 0.22f, {0.95f, 0.04f, 0.55f}),
    ball(-4.5f, 9.6f, 0.8f, {0.02f, 0.7f, 0.85f}),   ball(-2.3f, 3.3f, 0.18f, {0.45f, 0.1f, 1}),
};

constexpr Vec eye{0, 1.45f, -3.5f};
constexpr Vec sun{-0.2190f, 0.0950f, 0.97109f};
constexpr Vec lamp{0.4575f, 0.7118f, -0.5330f};

Vec sky(Vec ray) {
  const float up = 1.5f * std::max(ray.y, 0.0f);
  Vec colour = mix({1, 0.46f, 0.12f}, {0.78f, 0.13f, 0.27f}, smooth(0, 0.13f, up));
  colour = mix(colour, {0.17f, 0.07f, 0.42f}, smooth(0.07f, 0.3f, up));
  colour = mix(colour, {0.02f, 0.07f, 0.3f}, smooth(0.22f, 0.6f, up));
  const float toward_sun = std::max(dot(ray, sun), 0.0f);
  colour = colour + Vec{0.9f, 0.42f, 0.08f} * (0.7f * squared(toward_sun, 7));
  colour = mix(colour, {1.9f, 1.5f, 0.7f}, smooth(0.99912f, 0.9992f, toward_sun));
  colour = colour + Vec{9, 9, 9} * smooth(0.972f, 0.982f, dot(ray, lamp));
  if (up > 0.085f) return colour;

  const auto ridge = [&](float pitch, float phase) {
    const float along = ray.x * pitch + phase;
    return 0.5f + 0.28f * std::sin(along) + 0.15f * std::abs(std::sin(along * 2.3f + 1)) +
           0.05f * std::sin(along * 9.1f);
  };
  if (up < 0.085f * ridge(11, 0.4f)) colour = mix(colour, {0.3f, 0.07f, 0.26f}, 0.35f + 5 * up);
  if (up < 0.045f * ridge(19, 2.6f)) colour = mix(colour, {0.1f, 0.03f, 0.17f}, 0.55f + 8 * up);
  return colour;
}

// How much of the lamp and of the sky reaches a point.
float daylight(Vec point, const Ball* own) {
  float direct = 1;
  float ambient = 1;
  for (const Ball& other : balls) {
    if (&other == own) continue;
    const Vec to = other.centre - point;
    const float distance2 = dot(to, to);
    const float opacity = other.glass ? 0.45f : 1;
    ambient *= 1 - opacity * 0.85f * squared(std::min(1.0f, other.radius * other.radius / distance2));
    if (const float along = dot(to, lamp); along > 0) {
      const float miss = std::sqrt(std::max(0.0f, distance2 - along * along)) - other.radius;
      direct *= 1 - opacity * (1 - smooth(-0.2f * along, 0.2f * along, miss));
    }
  }
  return ambient * (0.35f + 0.65f * direct);
}

Vec floor_colour(Vec point, float distance) {
  const float u = point.x * 1.25f + 0.5f;
  const float v = point.z * 1.25f;
  const float column = std::floor(u);
  const float row = std::floor(v);
  const auto hash = (static_cast<unsigned>(static_cast<int>(column) * 7349 + static_cast<int>(row) * 9151) *
                     2'654'435'761U) >>
                    29U;
  const Vec tile = mix({0.012f, 0.03f, 0.1f}, {0.02f, 0.17f, 0.27f}, static_cast<float>(hash) / 7);
  const float edge = 0.5f - std::max(std::abs(u - column - 0.5f), std::abs(v - row - 0.5f));
  // The lines fade with distance before they can alias.
  const float line = (1 - smooth(0.004f, 0.016f + 0.0012f * distance, edge)) * (1 - smooth(9, 34, distance));
  return mix(tile, {0.1f, 0.85f, 0.95f}, line * 0.8f) * daylight(point, nullptr);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by `bounces`
Vec trace(Vec from, Vec ray, int bounces) {
  constexpr float far = 400;
  float nearest = ray.y < 0 ? std::min(-from.y / ray.y, far) : far;
  const Ball* hit = nullptr;
  for (const Ball& candidate : balls) {
    const Vec to = candidate.centre - from;
    const float along = dot(to, ray);
    const float inside = candidate.radius * candidate.radius - dot(to, to) + along * along;
    if (inside <= 0 || along <= 0) continue;
    if (const float distance = along - std::sqrt(inside); distance > 1e-3f && distance < nearest) {
      nearest = distance;
      hit = &candidate;
    }
  }
  if (hit == nullptr && ray.y >= 0) return sky(ray);

  const Vec point = from + ray * nearest;
  const Vec normal = hit != nullptr ? unit(point - hit->centre) : Vec{0, 1, 0};
  const Vec bounce = reflected(ray, normal);
  const Vec mirror = bounces > 0 ? trace(point, bounce, bounces - 1) : sky(bounce);
  if (hit == nullptr) return mix(floor_colour(point, nearest), mirror, 0.85f * fresnel(0.1f, ray, normal));
  if (!hit->glass) {
    const float light = 0.1f + 0.95f * std::max(0.0f, (dot(normal, lamp) + 0.35f) / 1.35f);
    return mix(hit->colour * (light * daylight(point, hit)), mirror, 0.8f * fresnel(0.09f, ray, normal));
  }
  constexpr float glass_index = 1.45f;
  const Vec within = refracted(ray, normal, 1 / glass_index);
  const Vec exit = point + within * (-2 * hit->radius * dot(within, normal));
  const Vec onward = refracted(within, unit(hit->centre - exit), glass_index);
  const Vec behind = bounces > 0 ? trace(exit, onward, bounces - 1) : sky(onward);
  return mix(behind * hit->colour, mirror, fresnel(0.07f, ray, normal));
}

// Display-encoded colour at a position in pixels. The scene fills any shape of picture.
Vec colour_at(Size size, float x, float y) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float scale = 0.86f / std::max(width, height * 1.1f);
  const Vec light = trace(eye, unit({(x - width / 2) * scale, (height / 2 - y) * scale - 0.03f, 1}), 2);
  const auto encoded = [](float value) { return std::sqrt(std::clamp(value, 0.0f, 1.0f)); };
  return {encoded(light.x), encoded(light.y), encoded(light.z)};
}

// Rays go through the pixels' corners; only where those disagree does a pixel get rays of its own.
void render_rows(const Canvas& canvas, int first, int last) {
  const Size size = canvas.size();
  const auto corners = [&](int y) {
    std::vector<Vec> line;
    for (int x = 0; x <= size.width; ++x)
      line.push_back(colour_at(size, static_cast<float>(x), static_cast<float>(y)));
    return line;
  };
  std::vector<Vec> above = corners(first);
  for (int y = first; y < last; ++y) {
    std::vector<Vec> below = corners(y + 1);
    for (std::size_t x = 0; x + 1 < above.size(); ++x) {
      const Vec falling = above[x] - below[x + 1];
      const Vec rising = above[x + 1] - below[x];
      Vec colour = (above[x] + above[x + 1] + below[x] + below[x + 1]) * 0.25f;
      if (dot(falling, falling) + dot(rising, rising) > 0.02f) {
        colour = colour * 0.2f;
        for (const auto& [dx, dy] :
             {std::pair{.375f, .125f}, {.875f, .375f}, {.625f, .875f}, {.125f, .625f}}) {
          colour = colour + colour_at(size, static_cast<float>(x) + dx, static_cast<float>(y) + dy) * 0.2f;
        }
      }
      const auto byte = [](float value) { return static_cast<std::uint8_t>(value * 255.99f); };
      canvas.row(y)[x] = {byte(colour.x), byte(colour.y), byte(colour.z), 255};
    }
    above = std::move(below);
  }
}

}  // namespace

Image render_sample(Size size, const Progress& progress) {
  Canvas canvas(size);
  parallel_for(static_cast<std::size_t>(size.height), 32, [&](std::size_t first, std::size_t last) {
    progress.report(static_cast<double>(first), size.height);
    render_rows(canvas, static_cast<int>(first), static_cast<int>(last));
  });
  return Image(std::move(canvas));
}

}  // namespace warpglass
