// Arrays and texture objects.
#include <algorithm>
#include <memory>

#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter): CUDA's
namespace warpglass::capture {
namespace {

using std::size_t;

// As cudaChannelFormatDesc.
struct Channels {
  std::array<int, 4> bits;
  int format;

  [[nodiscard]] size_t bytes() const {
    return static_cast<size_t>(bits[0] + bits[1] + bits[2] + bits[3]) / 8;
  }
};

// As the member of cudaResourceDesc for pitched memory. That for linear memory ends after the width, in
// bytes.
struct Picture {
  void* memory;
  Channels channels;
  size_t width;
  size_t height;
  size_t pitch;

  [[nodiscard]] Rows from(size_t x_bytes, size_t y) const {
    return {static_cast<char*>(memory) + y * pitch + x_bytes, pitch};
  }
};

struct Resource {
  int kind;  // an array, a mipmapped array, linear memory or pitched memory
  Picture picture;
};

// The start of cudaTextureDesc.
struct Sampling {
  std::array<int, 3> edges;
  int filtered;
  int normalised_values;
  int srgb;
  std::array<float, 4> border;
  int normalised_coordinates;
};

Error create_texture(std::uint64_t* object, const Resource* resource, const Sampling* sampling,
                     const void* view) {
  Picture picture =
      resource->kind == 0 ? *static_cast<const Picture*>(resource->picture.memory) : resource->picture;
  const size_t texel = picture.channels.bytes();
  const int bits = picture.channels.bits[0];
  if (resource->kind == 1 || view != nullptr || sampling->srgb != 0)
    runtime->lacks("textures with mipmaps, views or sRGB");
  if ((bits != 8 && bits != 16 && bits != 32) || picture.channels.format > 2) return invalid_value;
  if (resource->kind == 2) picture = {picture.memory, picture.channels, picture.width / texel, 1, 0};
  if (picture.width == 0 || picture.height == 0 || (resource->kind == 3 && picture.pitch % 32 != 0))
    return invalid_value;
  ptx::Texture texture{.address = reinterpret_cast<std::uintptr_t>(picture.memory),
                       .size = {picture.width, picture.height, 1},
                       .pitch = picture.pitch,
                       .channels = std::min(static_cast<unsigned>(8 * texel / static_cast<size_t>(bits)), 4U),
                       .channel_bytes = static_cast<unsigned>(bits / 8),
                       .format = static_cast<ptx::Texture::Format>(picture.channels.format),
                       .border = sampling->border,
                       .filtered = sampling->filtered != 0 && resource->kind != 2,
                       .normalised_values = sampling->normalised_values != 0,
                       .normalised_coordinates = sampling->normalised_coordinates != 0};
  std::ranges::transform(sampling->edges, texture.edges.begin(),
                         [](int edge) { return static_cast<ptx::Texture::Edge>(edge & 3); });
  *object = runtime->add_texture(texture);
  return success;
}

}  // namespace

WARPGLASS_API Channels cudaCreateChannelDesc(int x, int y, int z, int w, int format) {
  return {{x, y, z, w}, format};
}

WARPGLASS_API Error cudaMallocArray(Picture** array, const Channels* channels, size_t width, size_t height) {
  return call(__func__, [&] {
    Picture made{nullptr, *channels, width, std::max<size_t>(height, 1), width * channels->bytes()};
    if (made.pitch == 0 || std::max(width, height) > 131'072) return invalid_value;
    made.memory = runtime->allocate(made.pitch * made.height, MemoryKind::device, made.pitch);
    *array = made.memory != nullptr ? std::make_unique<Picture>(made).release() : nullptr;
    return made.memory != nullptr ? success : out_of_memory;
  });
}

WARPGLASS_API Error cudaFreeArray(Picture* array) {
  return call(__func__, [&] {
    const std::unique_ptr<Picture> owned(array);
    wait_for_device();
    if (owned) runtime->release(owned->memory);
  });
}

WARPGLASS_API Error cudaMemcpy2DToArray(const Picture* to, size_t x, size_t y, void* from, size_t pitch,
                                        size_t width, size_t height, int kind) {
  return call(__func__,
              [&] { return copy(to->from(x, y), {from, pitch}, width, height, kind, nullptr, false); });
}

WARPGLASS_API Error cudaMemcpy2DFromArray(void* to, size_t pitch, const Picture* from, size_t x, size_t y,
                                          size_t width, size_t height, int kind) {
  return call(__func__,
              [&] { return copy({to, pitch}, from->from(x, y), width, height, kind, nullptr, false); });
}

WARPGLASS_API Error cudaMemcpyToArray(const Picture* to, size_t x, size_t y, void* from, size_t bytes,
                                      int kind) {
  return call(__func__, [&] { return copy(to->from(x, y), {from, 0}, bytes, 1, kind, nullptr, false); });
}

WARPGLASS_API Error cudaCreateTextureObject(std::uint64_t* object, const Resource* resource,
                                            const Sampling* sampling, const void* view) {
  return call(__func__, [&] { return create_texture(object, resource, sampling, view); });
}

WARPGLASS_API Error cudaDestroyTextureObject(std::uint64_t object) {
  return call(__func__, [&] { runtime->remove_texture(object); });
}

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
