// Move-only owners of OpenGL objects. They must be destroyed while their context is current.
#pragma once

#include <glad/gl.h>

#include <string_view>
#include <utility>

#include "core/model/image.hpp"

namespace warpglass::render {

template <void (*Release)(GLuint)>
class Handle {
 public:
  Handle() = default;
  explicit Handle(GLuint id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ != 0) Release(id_);
  }

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

inline void release_texture(GLuint id) { glDeleteTextures(1, &id); }
inline void release_buffer(GLuint id) { glDeleteBuffers(1, &id); }
inline void release_vertex_array(GLuint id) { glDeleteVertexArrays(1, &id); }
inline void release_program(GLuint id) { glDeleteProgram(id); }
inline void release_shader(GLuint id) { glDeleteShader(id); }

using VertexArray = Handle<release_vertex_array>;
using Program = Handle<release_program>;

class PixelBuffer {
 public:
  PixelBuffer() = default;
  explicit PixelBuffer(Size size);

  [[nodiscard]] GLuint id() const { return handle_.id(); }
  [[nodiscard]] Size size() const { return size_; }

 private:
  Handle<release_buffer> handle_;
  Size size_;
};

// RGBA8. It takes the size of whatever is uploaded.
class Texture {
 public:
  void upload(Size size, const Pixel* pixels);
  // Until the next upload, drawing reads the buffer where it lies; one too large for that is copied on the
  // GPU.
  void show(const PixelBuffer& buffer);
  void bind() const;
  [[nodiscard]] bool is_buffer() const { return is_buffer_; }

  [[nodiscard]] Size size() const { return size_; }

 private:
  void bind_with_size(Size size);

  Handle<release_texture> handle_;
  Handle<release_texture> buffer_view_;
  Handle<release_buffer> staging_;
  bool is_buffer_ = false;
  Size size_;
};

VertexArray make_vertex_array();
// From embedded GLSL 3.30 files, which get their version line and `defines` put in front.
Program link_program(std::string_view vertex_path, std::string_view fragment_path, std::string_view defines);
// The same from a GLSL 4.30 compute shader.
Program link_compute_program(std::string_view path, std::string_view defines);
int max_texture_side();
// The back buffer, top row first.
Image read_frame(Size size);

}  // namespace warpglass::render
