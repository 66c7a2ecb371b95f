// Allocations, copies, symbols, arrays and texture objects.
#include <algorithm>
#include <memory>

#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(misc-use-internal-linkage, readability-named-parameter): CUDA's names
namespace warpglass::capture {
namespace {

using std::size_t;
using Direction = Runtime::Direction;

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

Error allocate(void** memory, size_t bytes, bool for_host_too) {
  *memory = bytes != 0 ? runtime->allocate(bytes, for_host_too) : nullptr;
  return noted(*memory != nullptr || bytes == 0 ? success : out_of_memory);
}

Error copy(Rows to, Rows from, size_t width, size_t height, int kind) {
  if (kind < 0 || kind > static_cast<int>(Direction::any)) return noted(invalid_value);
  runtime->copy(to, from, width, height, static_cast<Direction>(kind));
  return success;
}

Rows rows(const void* start, size_t pitch = 0) { return {const_cast<void*>(start), pitch}; }

char* in_symbol(const void* symbol, size_t offset) {
  char* start = static_cast<char*>(runtime->variable(symbol).first);
  return start != nullptr ? start + offset : nullptr;
}

}  // namespace

WARPGLASS_API Error cudaMalloc(void** memory, size_t bytes) { return allocate(memory, bytes, false); }
WARPGLASS_API Error cudaMallocAsync(void** memory, size_t bytes, void*) {
  return allocate(memory, bytes, false);
}
WARPGLASS_API Error cudaMallocManaged(void** memory, size_t bytes, unsigned) {
  return allocate(memory, bytes, true);
}
WARPGLASS_API Error cudaMallocHost(void** memory, size_t bytes) { return allocate(memory, bytes, true); }
WARPGLASS_API Error cudaHostAlloc(void** memory, size_t bytes, unsigned) {
  return allocate(memory, bytes, true);
}

WARPGLASS_API Error cudaMallocPitch(void** memory, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  size_t bytes = 0;
  return __builtin_mul_overflow(*pitch, height, &bytes) ? noted(out_of_memory)
                                                        : allocate(memory, bytes, false);
}

WARPGLASS_API Error cudaFree(void* memory) {
  return noted(memory == nullptr || runtime->release(memory) ? success : invalid_value);
}
WARPGLASS_API Error cudaFreeAsync(void* memory, void*) { return cudaFree(memory); }
WARPGLASS_API Error cudaFreeHost(void* memory) { return cudaFree(memory); }

WARPGLASS_API Error cudaMemcpy(void* to, const void* from, size_t bytes, int kind) {
  return copy(rows(to), rows(from), bytes, 1, kind);
}
WARPGLASS_API Error cudaMemcpyAsync(void* to, const void* from, size_t bytes, int kind) {
  return cudaMemcpy(to, from, bytes, kind);
}

WARPGLASS_API Error cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                                 size_t height, int kind) {
  return copy(rows(to, to_pitch), rows(from, from_pitch), width, height, kind);
}
WARPGLASS_API Error cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                      size_t width, size_t height, int kind) {
  return cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind);
}

WARPGLASS_API Error cudaMemset2D(void* memory, size_t pitch, int byte, size_t width, size_t height) {
  runtime->fill(rows(memory, pitch), byte, width, height);
  return success;
}
WARPGLASS_API Error cudaMemset(void* memory, int byte, size_t bytes) {
  return cudaMemset2D(memory, 0, byte, bytes, 1);
}
WARPGLASS_API Error cudaMemsetAsync(void* memory, int byte, size_t bytes) {
  return cudaMemset(memory, byte, bytes);
}

WARPGLASS_API Error cudaGetSymbolAddress(void** address, const void* symbol) {
  *address = in_symbol(symbol, 0);
  return noted(*address != nullptr ? success : invalid_symbol);
}

WARPGLASS_API Error cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                       int kind) {
  char* to = in_symbol(symbol, offset);
  return to != nullptr ? cudaMemcpy(to, from, bytes, kind) : noted(invalid_symbol);
}
WARPGLASS_API Error cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                            int kind) {
  return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}

WARPGLASS_API Error cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                         int kind) {
  const char* from = in_symbol(symbol, offset);
  return from != nullptr ? cudaMemcpy(to, from, bytes, kind) : noted(invalid_symbol);
}
WARPGLASS_API Error cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                              int kind) {
  return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);
}

WARPGLASS_API Channels cudaCreateChannelDesc(int x, int y, int z, int w, int format) {
  return {{x, y, z, w}, format};
}

WARPGLASS_API Error cudaMallocArray(Picture** array, const Channels* channels, size_t width, size_t height) {
  auto made = std::make_unique<Picture>(Picture{nullptr, *channels, width, std::max<size_t>(height, 1), 0});
  const Error error = cudaMallocPitch(&made->memory, &made->pitch, width * channels->bytes(), made->height);
  *array = error == success ? made.release() : nullptr;
  return error;
}

WARPGLASS_API Error cudaFreeArray(Picture* array) {
  const std::unique_ptr<Picture> owned(array);
  return cudaFree(owned ? owned->memory : nullptr);
}

WARPGLASS_API Error cudaMemcpy2DToArray(const Picture* to, size_t x, size_t y, const void* from, size_t pitch,
                                        size_t width, size_t height, int kind) {
  return copy(to->from(x, y), rows(from, pitch), width, height, kind);
}

WARPGLASS_API Error cudaMemcpy2DFromArray(void* to, size_t pitch, const Picture* from, size_t x, size_t y,
                                          size_t width, size_t height, int kind) {
  return copy(rows(to, pitch), from->from(x, y), width, height, kind);
}

WARPGLASS_API Error cudaCreateTextureObject(std::uint64_t* object, const Resource* resource,
                                            const Sampling* sampling, const void* view) {
  Picture picture =
      resource->kind == 0 ? *static_cast<const Picture*>(resource->picture.memory) : resource->picture;
  const size_t texel = picture.channels.bytes();
  const int bits = picture.channels.bits[0];
  if (resource->kind == 1 || view != nullptr || sampling->srgb != 0 ||
      (bits != 8 && bits != 16 && bits != 32) || picture.channels.format > 2)
    return noted(invalid_value);
  if (resource->kind == 2) picture = {picture.memory, picture.channels, picture.width / texel, 1, 0};
  if (picture.width == 0 || picture.height == 0 || (resource->kind == 3 && picture.pitch % 32 != 0))
    return noted(invalid_value);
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

WARPGLASS_API Error cudaDestroyTextureObject(std::uint64_t object) {
  runtime->remove_texture(object);
  return success;
}

}  // namespace warpglass::capture
// NOLINTEND(misc-use-internal-linkage, readability-named-parameter)
