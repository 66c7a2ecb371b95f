#include "core/media/array_files.hpp"

#include <algorithm>

#include "core/base/failure.hpp"
#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/media/arrays/matrix_market.hpp"
#include "core/media/arrays/npy.hpp"
#include "core/media/save.hpp"
#include "core/model/array_inputs.hpp"
#include "core/model/array_view.hpp"

namespace warpglass {
namespace {

[[noreturn]] void refuse_array_format(std::string_view bytes, bool wants_sparse) {
  if (bytes.starts_with("\x1F\x8B")) fail(Cause::bad_file, "it is compressed with gzip. Unpack it first.");
  if (wants_sparse)
    fail(Cause::bad_file, "it is not a Matrix Market file{}. Save the matrix with scipy.io.mmwrite.",
         is_npy(bytes) ? ", but NumPy's" : "");
  if (bytes.starts_with("PK"))
    fail(Cause::bad_file,
         "it is an archive of arrays, as numpy.savez writes. Save the array alone, with numpy.save.");
  fail(Cause::bad_file, "it is not a NumPy .npy file{}. Save the array with numpy.save.",
       is_matrix_market(bytes) ? ", but a Matrix Market file, which only spmv's a takes" : "");
}

}  // namespace

bool is_array_name(const std::string& path) {
  return is_listed(".npy .npz .mtx", lower_case(file_extension(path)));
}

OpenedArray open_array(const std::string& path, const Operation& operation, const std::string& name) {
  const auto buffers = buffers_given_as(operation, name);
  const bool is_sparse = buffers.size() > 1;
  OpenedArray opened;
  bool rounded = false;
  const auto failure = attempt([&] {
    const MappedFile file = InputFile(path).map();
    const std::string_view bytes(reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size());
    if (!(is_sparse ? is_matrix_market(bytes) : is_npy(bytes))) refuse_array_format(bytes, is_sparse);
    opened.array = is_sparse ? decode_matrix_market(bytes, rounded)
                             : decode_npy(bytes, buffers[0]->element, buffers[0]->axes, rounded);
  });
  if (failure)
    fail(failure->cause(), "Cannot open \"{}\" as {}'s {}: {}", printable(path), operation.name, name,
         failure->message());
  opened.array.path = absolute_path(path);
  if (rounded)
    opened.note = fmt::format("The numbers of {} were rounded to {}-bit floats.", display_name(path),
                              8 * bytes_of(buffers.back()->element));
  return opened;
}

void check_array_name(const std::string& path) {
  if (!lower_case(path).ends_with(".npy"))
    fail(Cause::bad_request,
         "Cannot save \"{}\": the operation yields numbers, not a picture. End the name in .npy.",
         printable(path));
}

void check_output_name(const std::string& path, const Operation& operation) {
  (operation.yields_picture() ? check_save_name : check_array_name)(path);
}

void save_array(const Buffer& buffer, Pixel poison, const std::string& path) {
  const BufferType& type = buffer.type();
  const std::size_t each = bytes_of(type.element);
  // In a float of any size, a NaN has every bit set.
  const char blank =
      type.element == ElementType::float32 || type.element == ElementType::float64 ? '\xFF' : '\0';
  write_file(path, [&](OutputFile& file) {
    write_npy_header(type, file);
    constexpr std::size_t cells_in_piece = 1U << 16U;
    for (std::size_t first = 0; first < type.count(); first += cells_in_piece) {
      const std::size_t count = std::min(cells_in_piece, type.count() - first);
      std::string piece(static_cast<const char*>(buffer.data()) + first * each, count * each);
      for (std::size_t i = 0; i < count; ++i) {
        if (is_unwritten(buffer, first + i, poison)) piece.replace(i * each, each, each, blank);
      }
      file.write(piece);
    }
  });
}

}  // namespace warpglass
