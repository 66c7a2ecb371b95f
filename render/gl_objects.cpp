#include "render/gl_objects.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/base/embedded.hpp"
#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass::render {
namespace {

void check_allocation(Size size) {
  bool out_of_memory = false;
  for (GLenum error = glGetError(); error != GL_NO_ERROR; error = glGetError())
    out_of_memory |= error == GL_OUT_OF_MEMORY;
  if (!out_of_memory) return;
  throw Failure(
      Cause::out_of_memory,
      fmt::format("OpenGL has no memory left for a picture of {}. Try a smaller one.", size_text(size)),
      size.pixels() / 4);
}

Handle<release_buffer> make_buffer() {
  GLuint id = 0;
  glGenBuffers(1, &id);
  return Handle<release_buffer>(id);
}

Handle<release_texture> make_texture() {
  GLuint id = 0;
  glGenTextures(1, &id);
  return Handle<release_texture>(id);
}

std::size_t largest_buffer_texture() {
  static const GLint pixels = [] {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
    return most;
  }();
  return static_cast<std::size_t>(pixels);
}

void attach(GLuint program, GLenum stage, std::string_view path, std::string_view defines) {
  const std::string source =
      fmt::format("#version {} core\n{}\n#line 1\n{}", stage == GL_COMPUTE_SHADER ? 430 : 330, defines,
                  embedded_file(path));
  const char* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  const Handle<release_shader> shader(glCreateShader(stage));
  glShaderSource(shader.id(), 1, &text, &length);
  glCompileShader(shader.id());
  GLint compiled = 0;
  glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &compiled);
  if (compiled == 0) {
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader.id(), log.size(), nullptr, log.data());
    fail(Cause::failed, "OpenGL could not compile {}: {}", path, log.data());
  }
  glAttachShader(program, shader.id());
}

Program linked(Program program, std::string_view path) {
  glLinkProgram(program.id());
  GLint succeeded = 0;
  glGetProgramiv(program.id(), GL_LINK_STATUS, &succeeded);
  if (succeeded == 0) fail(Cause::failed, "OpenGL could not link {}.", path);
  return program;
}

}  // namespace

PixelBuffer::PixelBuffer(Size size) : handle_(make_buffer()), size_(size) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, id());
  glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(size.bytes()), nullptr, GL_DYNAMIC_COPY);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  check_allocation(size);
}

void Texture::bind() const {
  glBindTexture(is_buffer_ ? GL_TEXTURE_BUFFER : GL_TEXTURE_2D, (is_buffer_ ? buffer_view_ : handle_).id());
}

void Texture::bind_with_size(Size size) {
  is_buffer_ = false;
  if (size == size_) {
    bind();
    return;
  }
  *this = {};
  handle_ = make_texture();
  bind();
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  check_allocation(size);
  size_ = size;
}

void Texture::upload(Size size, const Pixel* pixels) {
  bind_with_size(size);
  // Through a mapped buffer, NVIDIA's driver is five times faster than from plain memory. Bands keep it
  // small.
  if (staging_.id() == 0) staging_ = make_buffer();
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, staging_.id());
  const int band_rows = std::max(1, (1 << 20) / size.width);
  for (int y = 0; y < size.height; y += band_rows) {
    const Size band{size.width, std::min(band_rows, size.height - y)};
    glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(band.bytes()), nullptr, GL_STREAM_DRAW);
    void* mapped = glMapBuffer(GL_PIXEL_UNPACK_BUFFER, GL_WRITE_ONLY);
    if (mapped == nullptr) break;
    std::memcpy(mapped, pixels + Size{size.width, y}.pixels(), band.bytes());
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, band.width, band.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  check_allocation(size);
}

void Texture::show(const PixelBuffer& buffer) {
  bind_with_size(buffer.size());
  if (size_.pixels() <= largest_buffer_texture()) {
    if (buffer_view_.id() == 0) buffer_view_ = make_texture();
    is_buffer_ = true;
    bind();
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer.id());
    return;
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.id());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  // Left bound, it would turn ImGui's font upload into a read from this buffer.
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

VertexArray make_vertex_array() {
  GLuint id = 0;
  glGenVertexArrays(1, &id);
  return VertexArray(id);
}

Program link_program(std::string_view vertex_path, std::string_view fragment_path, std::string_view defines) {
  Program program(glCreateProgram());
  attach(program.id(), GL_VERTEX_SHADER, vertex_path, defines);
  attach(program.id(), GL_FRAGMENT_SHADER, fragment_path, defines);
  return linked(std::move(program), fragment_path);
}

Program link_compute_program(std::string_view path, std::string_view defines) {
  Program program(glCreateProgram());
  attach(program.id(), GL_COMPUTE_SHADER, path, defines);
  return linked(std::move(program), path);
}

int max_texture_side() {
  GLint side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

Image read_frame(Size size) {
  Canvas canvas(size);
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, canvas.data());
  for (int y = 0; y < size.height / 2; ++y) {
    std::swap_ranges(canvas.row(y), canvas.row(y) + size.width, canvas.row(size.height - 1 - y));
  }
  for (Pixel& pixel : canvas.pixels()) pixel.a = 255;
  return Image(std::move(canvas));
}

}  // namespace warpglass::render
