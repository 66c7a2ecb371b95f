#include "render/compute.hpp"

#include <GLFW/glfw3.h>

#include <map>

#include "core/base/text.hpp"
#include "render/gl_objects.hpp"
#include "render/glfw_library.hpp"

namespace warpglass::render {
namespace {

using Storage = Handle<release_buffer>;

void release_query(GLuint id) { glDeleteQueries(1, &id); }

std::string text_of(GLenum name) { return printable(reinterpret_cast<const char*>(glGetString(name))); }

bool is_software() {
  const std::string renderer = lower_case(text_of(GL_RENDERER));
  return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swiftshader", "software"},
                             [&](const char* sign) { return renderer.find(sign) != std::string::npos; });
}

// One, where the driver does not say.
int multiprocessor_count() {
  constexpr GLenum sm_count = 0x933B;
  GLint count = 1;
  if (glfwExtensionSupported("GL_NV_shader_thread_group")) glGetIntegerv(sm_count, &count);
  return count;
}

void write_storage(const Storage& storage, const void* data, std::size_t bytes) {
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, storage.id());
  glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), data);
}

Storage make_storage(std::size_t bytes, const void* data = nullptr) {
  GLint64 most = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most);
  if (bytes > static_cast<std::size_t>(most)) {
    throw Failure(Cause::out_of_memory,
                  fmt::format("This OpenGL device's buffers hold at most {}.",
                              bytes_text(static_cast<std::size_t>(most))),
                  static_cast<std::size_t>(most) / sizeof(Pixel) * 9 / 10);
  }
  GLuint id = 0;
  glGenBuffers(1, &id);
  Storage storage(id);
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, id);
  glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(bytes), data, GL_STATIC_COPY);
  if (glGetError() == GL_OUT_OF_MEMORY) throw std::bad_alloc();
  return storage;
}

// The work-group's size is fixed when a program is linked, so there is one for each size that has been used.
class Dispatcher {
 public:
  void prepare(const Plan& plan, std::array<GLuint, 3> buffers) {
    const Dim3 block = plan.launches.at(0).block;
    constexpr std::size_t most_programs = 256;
    if (programs_.size() > most_programs) programs_.clear();
    const std::string defines =
        fmt::format("#define LOCAL_X {}\n#define LOCAL_Y {}\n#define LOCAL_Z {}", block.x, block.y, block.z);
    Program& program = programs_[{plan.variant, defines}];
    if (program.id() == 0) program = link_compute_program(plan.variant->ports.at("gl").path, defines);
    glUseProgram(program.id());
    glUniform2i(glGetUniformLocation(program.id(), "size"), plan.size.width, plan.size.height);
    glUniform1i(glGetUniformLocation(program.id(), "radius"), radius_for(plan));
    for (GLuint binding = 0; const GLuint buffer : buffers)
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding++, buffer);
  }

  static void dispatch(const Plan& plan) {
    const Dim3 grid = plan.launches.at(0).grid;
    glDispatchCompute(grid.x, grid.y, grid.z);
  }

 private:
  std::map<std::pair<const Variant*, std::string>, Program> programs_;
};

class GlDevice final : public Device {
 public:
  GlDevice() {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    window_.reset(glfwCreateWindow(1, 1, "compute", nullptr, nullptr));
    if (!window_) fail(Cause::unavailable, "this display has no OpenGL 4.3 ({}).", GlfwLibrary::last_error());
  }

  BackendInfo open() override {
    glfwMakeContextCurrent(window_.get());
    if (GLAD_GL_VERSION_4_3 == 0 && gladLoadGL(glfwGetProcAddress) == 0)
      fail(Cause::unavailable, "OpenGL's functions did not load.");
    software_ = is_software();
    GLuint query = 0;
    glGenQueries(1, &query);
    query_ = Handle<release_query>(query);
    const auto limit = [](GLenum name) {
      GLint value = 0;
      glGetIntegerv(name, &value);
      return static_cast<unsigned>(value);
    };
    const auto limits = [](GLenum name) {
      std::array<GLint, 3> values{};
      for (GLuint axis = 0; axis < values.size(); ++axis) glGetIntegeri_v(name, axis, &values[axis]);
      return Dim3{static_cast<unsigned>(values[0]), static_cast<unsigned>(values[1]),
                  static_cast<unsigned>(values[2])};
    };
    return {.name = "gl",
            .processor = software_ ? Processor::cpu : Processor::gpu,
            .device = "OpenGL on " + text_of(GL_RENDERER) + (software_ ? " (software)" : ""),
            .details = "OpenGL " + text_of(GL_VERSION),
            .limits = {limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS), limits(GL_MAX_COMPUTE_WORK_GROUP_SIZE),
                       limits(GL_MAX_COMPUTE_WORK_GROUP_COUNT), limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
                       multiprocessor_count()}};
  }

  void close() override {
    dispatcher_ = {};
    query_ = {};
    glfwMakeContextCurrent(nullptr);
  }

  Memory allocate(std::size_t bytes) override { return std::make_shared<Storage>(make_storage(bytes)); }

  void write(void* buffer, const void* data, std::size_t bytes) override {
    write_storage(*static_cast<Storage*>(buffer), data, bytes);
    glFinish();
  }

  void read(void* buffer, void* data, std::size_t bytes) override {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, id_of(buffer));
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), data);
  }

  double run(const Plan& plan, Buffers buffers) override {
    dispatcher_.prepare(plan, {id_of(buffers.in), id_of(buffers.out), id_of(buffers.weights)});
    const double clock = clock_us([&] {
      glBeginQuery(GL_TIME_ELAPSED, query_.id());
      Dispatcher::dispatch(plan);
      glEndQuery(GL_TIME_ELAPSED);
      glMemoryBarrier(GL_ALL_BARRIER_BITS);
      glFinish();
    });
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query_.id(), GL_QUERY_RESULT, &nanoseconds);
    // Mesa's timer does not cover a compute shader that runs in software.
    return software_ ? clock : static_cast<double>(nanoseconds) / 1e3;
  }

 private:
  static GLuint id_of(void* buffer) { return static_cast<Storage*>(buffer)->id(); }

  GlfwLibrary library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_{nullptr, glfwDestroyWindow};
  bool software_ = false;
  Handle<release_query> query_;
  Dispatcher dispatcher_;
};

// The times on show are the back end's own, so this one takes none.
class GlLiveRunner final : public LiveRunner {
 public:
  [[nodiscard]] std::string device() const override { return text_of(GL_RENDERER); }
  void check_interop() override {
    if (GLAD_GL_VERSION_4_3 == 0) fail(Cause::unavailable, "The window's OpenGL has no compute shaders.");
  }
  void share_buffer(unsigned gl_buffer) override { output_ = gl_buffer; }
  void release_buffer() override { output_ = 0; }

  bool launch_into_shared_buffer(const Result& checked) override {
    const Plan& plan = *checked.plan;
    if (std::exchange(picture_, plan.inputs.id()) != plan.inputs.id())
      input_ = make_storage(plan.inputs.bytes(), plan.inputs.data());
    if (std::exchange(plan_, plan.id) != plan.id) {
      const std::vector<float> weights = weights_for(plan);
      weights_ = make_storage(weights.size() * sizeof(float), weights.data());
      // The last plan's right pixels would hide a grid that is too small.
      glBindBuffer(GL_SHADER_STORAGE_BUFFER, output_);
      glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, &checked.poison);
    }
    dispatcher_.prepare(plan, {input_.id(), output_, weights_.id()});
    Dispatcher::dispatch(plan);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return true;
  }

  bool launch_and_download(const Result& /*checked*/) override { return false; }
  const Pixel* take_download(const PlanPtr& /*plan*/) override { return nullptr; }
  Samples take_times(const PlanPtr& /*plan*/) override { return {}; }

 private:
  Dispatcher dispatcher_;
  Storage input_;
  Storage weights_;
  GLuint output_ = 0;
  std::uint64_t picture_ = 0;
  std::uint64_t plan_ = 0;
};

}  // namespace

std::unique_ptr<Backend> start_gl(int /*device*/) {
  std::unique_ptr<Device> device;
  if (const auto failure = attempt([&] { device = std::make_unique<GlDevice>(); }))
    fail(Cause::unavailable,
         "Compute shaders cannot run, because {} Use a desktop with OpenGL 4.3, or xvfb-run.",
         failure->message());
  return make_device_backend(std::move(device));
}

std::unique_ptr<LiveRunner> make_gl_live_runner() { return std::make_unique<GlLiveRunner>(); }

std::string hardware_for_compute() {
  return GLAD_GL_VERSION_4_3 != 0 && !is_software() ? text_of(GL_RENDERER) : "";
}

}  // namespace warpglass::render
