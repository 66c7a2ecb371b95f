// The part of cuBLAS that courses use, by way of OpenBLAS. Both keep matrices by columns.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <string>

#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter): CUDA's
namespace warpglass::capture {
namespace {

// As cublasStatus_t.
// NOLINTNEXTLINE(performance-enum-size): it is an int in CUDA's interface
enum Status : int { ok = 0, not_initialised = 1, bad_value = 7, mapping_error = 11, execution_failed = 13 };

struct Handle {
  void* stream = nullptr;
  bool scalars_on_device = false;
};

__extension__ using Half = _Float16;

template <class T>
struct Matrix {
  T* data;
  int lead;  // from one column to the next
  int rows = 0;
  int columns = 0;

  [[nodiscard]] std::size_t count() const {
    return rows <= 0 || columns <= 0
               ? 0
               : static_cast<std::size_t>(columns - 1) * static_cast<std::size_t>(lead) +
                     static_cast<std::size_t>(rows);
  }
};

template <class T>
T* on_host(T* data, std::size_t count) {
  return static_cast<T*>(
      runtime->library_access(static_cast<const void*>(data), count * sizeof(T), !std::is_const_v<T>));
}

template <class T>
T* vector_on_host(T* data, int count, int step) {
  return on_host(data, Matrix<T>{data, std::abs(step), 1, count}.count());
}

template <class T>
T scalar(const Handle* handle, const T* value) {
  return handle != nullptr && handle->scalars_on_device ? *on_host(value, 1) : *value;
}

// `name` is without the letter for its type.
template <class T, class Result = void, class... Arguments>
Result openblas(const char* name, Arguments... arguments) {
  const std::string whole = std::string(sizeof(T) == 4 ? "cblas_s" : "cblas_d") + name;
  return reinterpret_cast<Result (*)(Arguments...)>(runtime->find_in_openblas(whole.c_str()))(arguments...);
}

constexpr int by_columns = 102;
int transposing(int operation) { return operation == 0 ? 111 : 112; }

// `make` reads the scalars now, and gives the work, which a graph may keep.
template <class Make>
Status run(const char* name, const Handle* handle, bool valid, Make make) {
  if (handle == nullptr) return not_initialised;
  if (!valid) return bad_value;
  return runtime->call(name, [&] { return submit(handle->stream, make()); }) == success ? ok
                                                                                        : execution_failed;
}

struct Shape {
  int turn_a;
  int turn_b;
  int m;
  int n;
  int k;

  template <class T>
  [[nodiscard]] Matrix<T> a(Matrix<T> of) const {
    return {of.data, of.lead, turn_a == 0 ? m : k, turn_a == 0 ? k : m};
  }
  template <class T>
  [[nodiscard]] Matrix<T> b(Matrix<T> of) const {
    return {of.data, of.lead, turn_b == 0 ? k : n, turn_b == 0 ? n : k};
  }
  [[nodiscard]] bool fits(int lda, int ldb, int ldc) const {
    return std::min({m, n, k}) >= 0 && lda >= std::max(turn_a == 0 ? m : k, 1) &&
           ldb >= std::max(turn_b == 0 ? k : n, 1) && ldc >= std::max(m, 1);
  }
};

// Halves are computed as floats.
template <class In, class Out, class T>
void multiply(Shape shape, T alpha, Matrix<const In> a, Matrix<const In> b, T beta, Matrix<Out> c) {
  std::array<std::vector<T>, 3> converted;
  const auto view = [&]<class Value>(Matrix<Value> matrix, std::vector<T>& room) {
    Value* values = on_host(matrix.data, matrix.count());
    if constexpr (std::is_same_v<std::remove_const_t<Value>, T>) {
      return values;
    } else {
      room.assign(values, values + matrix.count());
      return room.data();
    }
  };
  c = {c.data, c.lead, shape.m, shape.n};
  const T* left = view(shape.a(a), converted[0]);
  const T* right = view(shape.b(b), converted[1]);
  openblas<T>("gemm", by_columns, transposing(shape.turn_a), transposing(shape.turn_b), shape.m, shape.n,
              shape.k, alpha, left, a.lead, right, b.lead, beta, view(c, converted[2]), c.lead);
  std::ranges::transform(converted[2], on_host(c.data, converted[2].size()),
                         [](T value) { return static_cast<Out>(value); });
}

struct Batch {
  int count = 1;
  std::array<long long, 3> strides{};
};

template <class In, class Out, class Scalar>
Status gemm(const char* name, const Handle* handle, Shape shape, const Scalar* alpha, Matrix<const In> a,
            Matrix<const In> b, const Scalar* beta, Matrix<Out> c, Batch batch = {}) {
  using T = std::conditional_t<sizeof(Scalar) == 8, double, float>;
  return run(name, handle, shape.fits(a.lead, b.lead, c.lead), [&] {
    return [=, times = static_cast<T>(scalar(handle, alpha)), kept = static_cast<T>(scalar(handle, beta))] {
      for (int i = 0; i < batch.count; ++i)
        multiply<In, Out, T>(shape, times, {a.data + i * batch.strides[0], a.lead},
                             {b.data + i * batch.strides[1], b.lead}, kept,
                             {c.data + i * batch.strides[2], c.lead});
    };
  });
}

template <class T>
Status gemm_of_lists(const char* name, const Handle* handle, Shape shape, const T* alpha,
                     Matrix<const T* const> a, Matrix<const T* const> b, const T* beta, Matrix<T* const> c,
                     int count) {
  return run(name, handle, shape.fits(a.lead, b.lead, c.lead), [&] {
    return [=, times = scalar(handle, alpha), kept = scalar(handle, beta)] {
      for (int i = 0; i < count; ++i)
        multiply<T, T, T>(shape, times, {*on_host(a.data + i, 1), a.lead}, {*on_host(b.data + i, 1), b.lead},
                          kept, {*on_host(c.data + i, 1), c.lead});
    };
  });
}

template <class T>
Status gemv(const char* name, const Handle* handle, int turn, const T* alpha, Matrix<const T> a, const T* x,
            int x_step, const T* beta, T* y, int y_step) {
  return run(name, handle, a.lead >= std::max(a.rows, 1) && x_step != 0 && y_step != 0, [&] {
    return [=, times = scalar(handle, alpha), kept = scalar(handle, beta)] {
      openblas<T>("gemv", by_columns, transposing(turn), a.rows, a.columns, times, on_host(a.data, a.count()),
                  a.lead, vector_on_host(x, turn == 0 ? a.columns : a.rows, x_step), x_step, kept,
                  vector_on_host(y, turn == 0 ? a.rows : a.columns, y_step), y_step);
    };
  });
}

template <class T>
Status axpy(const char* name, const Handle* handle, int n, const T* alpha, const T* x, int x_step, T* y,
            int y_step) {
  return run(name, handle, true, [&] {
    return [=, times = scalar(handle, alpha)] {
      openblas<T>("axpy", n, times, vector_on_host(x, n, x_step), x_step, vector_on_host(y, n, y_step),
                  y_step);
    };
  });
}

template <class T>
Status scale(const char* name, const Handle* handle, int n, const T* alpha, T* x, int step) {
  return run(name, handle, true, [&] {
    return [=, times = scalar(handle, alpha)] {
      openblas<T>("scal", n, times, vector_on_host(x, n, step), step);
    };
  });
}

// With no step for `y`, it is the length of x.
template <class T>
Status dot(const char* name, const Handle* handle, int n, const T* x, int x_step, const T* y, int y_step,
           T* result) {
  const Status status = run(name, handle, true, [&] {
    return [=, on_device = handle->scalars_on_device] {
      const T* first = vector_on_host(x, n, x_step);
      *(on_device ? on_host(result, 1) : result) =
          y_step != 0 ? openblas<T, T>("dot", n, first, x_step, vector_on_host(y, n, y_step), y_step)
                      : openblas<T, T>("nrm2", n, first, x_step);
    };
  });
  if (status == ok && !handle->scalars_on_device)
    runtime->call(name, [&] { return wait_for_stream(handle->stream); });
  return status;
}

Status transfer(const char* name, int rows, int columns, int element_bytes, const void* from, int from_lead,
                void* to, int to_lead, Runtime::Direction direction, void* stream = nullptr,
                bool asynchronous = false) {
  if (std::min(rows, columns) < 0 || std::min({element_bytes, from_lead, to_lead}) <= 0) return bad_value;
  // A vector without gaps is one row.
  if (rows == from_lead && rows == to_lead) from_lead = to_lead = rows *= std::exchange(columns, 1);
  const auto bytes = [&](int count) {
    return static_cast<std::size_t>(count) * static_cast<std::size_t>(element_bytes);
  };
  const Error error = runtime->call(name, [&] {
    return copy({to, bytes(to_lead)}, {const_cast<void*>(from), bytes(from_lead)}, bytes(rows),
                static_cast<std::size_t>(columns), static_cast<int>(direction), stream, asynchronous);
  });
  return error == success ? ok : mapping_error;
}

constexpr auto upload = Runtime::Direction::host_to_device;
constexpr auto download = Runtime::Direction::device_to_host;

}  // namespace

WARPGLASS_API Status cublasCreate_v2(Handle** handle) {
  *handle = std::make_unique<Handle>().release();
  return ok;
}
WARPGLASS_API Status cublasDestroy_v2(Handle* handle) {
  const std::unique_ptr<Handle> owned(handle);
  runtime->call(__func__, [] {
    wait_for_device();
    return success;
  });
  return owned ? ok : not_initialised;
}
WARPGLASS_API Status cublasSetStream_v2(Handle* handle, void* stream) {
  if (handle != nullptr) handle->stream = stream;
  return handle != nullptr ? ok : not_initialised;
}
WARPGLASS_API Status cublasSetPointerMode_v2(Handle* handle, int mode) {
  if (handle != nullptr) handle->scalars_on_device = mode != 0;
  return handle != nullptr ? ok : not_initialised;
}
WARPGLASS_API Status cublasSetMathMode(Handle*, int) { return ok; }

WARPGLASS_API const char* cublasGetStatusName(int status) {
  switch (status) {
    case ok: return "CUBLAS_STATUS_SUCCESS";
    case not_initialised: return "CUBLAS_STATUS_NOT_INITIALIZED";
    case bad_value: return "CUBLAS_STATUS_INVALID_VALUE";
    case mapping_error: return "CUBLAS_STATUS_MAPPING_ERROR";
    default: return "CUBLAS_STATUS_EXECUTION_FAILED";
  }
}
WARPGLASS_API const char* cublasGetStatusString(int status) { return cublasGetStatusName(status); }

WARPGLASS_API Status cublasSetVector(int n, int bytes, const void* from, int from_step, void* to,
                                     int to_step) {
  return transfer(__func__, 1, n, bytes, from, from_step, to, to_step, upload);
}
WARPGLASS_API Status cublasGetVector(int n, int bytes, const void* from, int from_step, void* to,
                                     int to_step) {
  return transfer(__func__, 1, n, bytes, from, from_step, to, to_step, download);
}
WARPGLASS_API Status cublasSetMatrix(int rows, int columns, int bytes, const void* from, int from_lead,
                                     void* to, int to_lead) {
  return transfer(__func__, rows, columns, bytes, from, from_lead, to, to_lead, upload);
}
WARPGLASS_API Status cublasGetMatrix(int rows, int columns, int bytes, const void* from, int from_lead,
                                     void* to, int to_lead) {
  return transfer(__func__, rows, columns, bytes, from, from_lead, to, to_lead, download);
}
WARPGLASS_API Status cublasSetMatrixAsync(int rows, int columns, int bytes, const void* from, int from_lead,
                                          void* to, int to_lead, void* stream) {
  return transfer(__func__, rows, columns, bytes, from, from_lead, to, to_lead, upload, stream, true);
}
WARPGLASS_API Status cublasGetMatrixAsync(int rows, int columns, int bytes, const void* from, int from_lead,
                                          void* to, int to_lead, void* stream) {
  return transfer(__func__, rows, columns, bytes, from, from_lead, to, to_lead, download, stream, true);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define WARPGLASS_BLAS(letter, T)                                                                            \
  WARPGLASS_API Status cublas##letter##gemm_v2(Handle* handle, int turn_a, int turn_b, int m, int n, int k,  \
                                               const T* alpha, const T* a, int lda, const T* b, int ldb,     \
                                               const T* beta, T* c, int ldc) {                               \
    return gemm<T, T>("cublas" #letter "gemm", handle, {turn_a, turn_b, m, n, k}, alpha, {a, lda}, {b, ldb}, \
                      beta, {c, ldc});                                                                       \
  }                                                                                                          \
  WARPGLASS_API Status cublas##letter##gemmStridedBatched(                                                   \
      Handle* handle, int turn_a, int turn_b, int m, int n, int k, const T* alpha, const T* a, int lda,      \
      long long a_stride, const T* b, int ldb, long long b_stride, const T* beta, T* c, int ldc,             \
      long long c_stride, int count) {                                                                       \
    return gemm<T, T>(__func__, handle, {turn_a, turn_b, m, n, k}, alpha, {a, lda}, {b, ldb}, beta,          \
                      {c, ldc}, {count, {a_stride, b_stride, c_stride}});                                    \
  }                                                                                                          \
  WARPGLASS_API Status cublas##letter##gemmBatched(                                                          \
      Handle* handle, int turn_a, int turn_b, int m, int n, int k, const T* alpha, const T* const* a,        \
      int lda, const T* const* b, int ldb, const T* beta, T* const* c, int ldc, int count) {                 \
    return gemm_of_lists<T>(__func__, handle, {turn_a, turn_b, m, n, k}, alpha, {a, lda}, {b, ldb}, beta,    \
                            {c, ldc}, count);                                                                \
  }                                                                                                          \
  WARPGLASS_API Status cublas##letter##gemv_v2(Handle* handle, int turn, int m, int n, const T* alpha,       \
                                               const T* a, int lda, const T* x, int x_step, const T* beta,   \
                                               T* y, int y_step) {                                           \
    return gemv<T>("cublas" #letter "gemv", handle, turn, alpha, {a, lda, m, n}, x, x_step, beta, y,         \
                   y_step);                                                                                  \
  }                                                                                                          \
  WARPGLASS_API Status cublas##letter##axpy_v2(Handle* handle, int n, const T* alpha, const T* x,            \
                                               int x_step, T* y, int y_step) {                               \
    return axpy("cublas" #letter "axpy", handle, n, alpha, x, x_step, y, y_step);                            \
  }                                                                                                          \
  WARPGLASS_API Status cublas##letter##scal_v2(Handle* handle, int n, const T* alpha, T* x, int step) {      \
    return scale("cublas" #letter "scal", handle, n, alpha, x, step);                                        \
  }                                                                                                          \
  WARPGLASS_API Status cublas##letter##dot_v2(Handle* handle, int n, const T* x, int x_step, const T* y,     \
                                              int y_step, T* result) {                                       \
    return dot("cublas" #letter "dot", handle, n, x, x_step, y, y_step, result);                             \
  }                                                                                                          \
  WARPGLASS_API Status cublas##letter##nrm2_v2(Handle* handle, int n, const T* x, int step, T* result) {     \
    return dot<T>("cublas" #letter "nrm2", handle, n, x, step, nullptr, 0, result);                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

WARPGLASS_BLAS(S, float)
WARPGLASS_BLAS(D, double)

WARPGLASS_API Status cublasHgemm(Handle* handle, int turn_a, int turn_b, int m, int n, int k,
                                 const Half* alpha, const Half* a, int lda, const Half* b, int ldb,
                                 const Half* beta, Half* c, int ldc) {
  return gemm<Half, Half>(__func__, handle, {turn_a, turn_b, m, n, k}, alpha, {a, lda}, {b, ldb}, beta,
                          {c, ldc});
}

WARPGLASS_API Status cublasGemmEx(Handle* handle, int turn_a, int turn_b, int m, int n, int k,
                                  const void* alpha, const void* a, int a_type, int lda, const void* b,
                                  int b_type, int ldb, const void* beta, void* c, int c_type, int ldc,
                                  int computing) {
  // By their numbers in cudaDataType and cublasComputeType_t.
  constexpr int floats = 0;
  constexpr int halves = 2;
  constexpr int in_halves = 64;
  const auto as = [&]<class In, class Out, class Scalar>(In, Out, Scalar) {
    return gemm<In, Out>("cublasGemmEx", handle, {turn_a, turn_b, m, n, k}, static_cast<const Scalar*>(alpha),
                         {static_cast<const In*>(a), lda}, {static_cast<const In*>(b), ldb},
                         static_cast<const Scalar*>(beta), {static_cast<Out*>(c), ldc});
  };
  const std::array types{a_type, b_type, c_type};
  if (types == std::array{floats, floats, floats}) return as(0.0f, 0.0f, 0.0f);
  if (types == std::array{halves, halves, floats}) return as(Half{}, 0.0f, 0.0f);
  if (types != std::array{halves, halves, halves})
    runtime->lacks("cublasGemmEx for types other than float and half");
  return computing == in_halves ? as(Half{}, Half{}, Half{}) : as(Half{}, Half{}, 0.0f);
}

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
