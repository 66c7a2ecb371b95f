#include <array>
#include <bit>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

#include "core/media/formats/decoders.hpp"
#include "core/media/formats/orientation.hpp"

namespace warpglass::formats {
namespace {

class Jpeg {
 public:
  Jpeg(Bytes bytes, const Decoding& decoding) : bytes_(bytes), decoding_(&decoding) {
    info_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr info) { owner(info).on_error(); };
    errors_.emit_message = [](j_common_ptr info, int level) {
      if (level < 0) owner(info).on_warning();
    };
    jpeg_create_decompress(&info_);
    info_.client_data = this;
    monitor_.progress_monitor = [](j_common_ptr info) { owner(info).on_progress(); };
    info_.progress = &monitor_;
  }
  Jpeg(const Jpeg&) = delete;
  Jpeg& operator=(const Jpeg&) = delete;
  ~Jpeg() { jpeg_destroy_decompress(&info_); }

  Canvas decode() {
    jpeg_mem_src(&info_, bytes_.data(), bytes_.size());
    jpeg_save_markers(&info_, JPEG_APP0 + 1, 0xFFFF);
    jpeg_save_markers(&info_, JPEG_APP0 + 2, 0xFFFF);
    jpeg_read_header(&info_, TRUE);
    Canvas canvas(decoding_->accept(info_.image_width, info_.image_height));
    const int orientation = find_orientation();
    const bool inks = info_.num_components == 4;
    const bool in_one_scan = jpeg_has_multiple_scans(&info_) == FALSE;

    info_.out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(&info_);
    while (info_.output_scanline < info_.output_height) {
      auto* row = reinterpret_cast<JSAMPROW>(canvas.row(static_cast<int>(info_.output_scanline)));
      jpeg_read_scanlines(&info_, &row, 1);
    }
    check_ending(in_one_scan);
    // Adobe's files store how much of each ink is absent.
    if (inks && info_.saw_Adobe_marker != FALSE) {
      for (Pixel& p : canvas.pixels()) p = std::bit_cast<Pixel>(~std::bit_cast<std::uint32_t>(p));
    }
    if (!apply_profile(canvas, inks) && inks) convert_inks(canvas);
    return made_upright(std::move(canvas), orientation);
  }

 private:
  static Jpeg& owner(j_common_ptr info) { return *static_cast<Jpeg*>(info->client_data); }

  [[noreturn]] void on_error() {
    if (met_end_of_file_) decoding_->truncated();
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (errors_.msg_code == JERR_IMAGE_TOO_BIG)
      static_cast<void>(decoding_->accept(info_.image_width, info_.image_height));
    std::array<char, JMSG_LENGTH_MAX> text{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), text.data());
    if (errors_.msg_code == JERR_BAD_PRECISION || errors_.msg_code == JERR_SOF_UNSUPPORTED)
      decoding_->unsupported(text.data());
    decoding_->damaged(text.data());
  }

  // Some warnings mean that pixels were made up. The rest, such as padding between markers, are harmless.
  void on_warning() {
    switch (errors_.msg_code) {
      case JWRN_JPEG_EOF: met_end_of_file_ = true; break;
      case JWRN_HIT_MARKER:
      case JWRN_HUFF_BAD_CODE:
      case JWRN_ARITH_BAD_CODE:
      case JWRN_MUST_RESYNC: on_error();
      default: break;
    }
  }

  void on_progress() const {
    const double in_pass =
        static_cast<double>(monitor_.pass_counter) / static_cast<double>(std::max(monitor_.pass_limit, 1L));
    decoding_->progress.report(monitor_.completed_passes + in_pass, std::max(monitor_.total_passes, 1));
  }

  // A file that lacks only its end marker is whole. That can be told for one Huffman scan, which warns
  // when it needs bits that are not there, unless the missing part was filled with zeros.
  void check_ending(bool in_one_scan) {
    const std::string_view rest = as_text({info_.src->next_input_byte, info_.src->bytes_in_buffer});
    const bool has_end_marker =
        !met_end_of_file_ && (jpeg_input_complete(&info_) != FALSE || info_.unread_marker != 0 ||
                              rest.find("\xFF\xD9") != std::string_view::npos);
    // A progressive file can be closed after any scan, which leaves a blur.
    if (info_.progressive_mode != FALSE && std::ranges::count(info_.coef_bits[0], -1) != 0)
      decoding_->truncated();
    if (has_end_marker) return;
    const bool zero_filled = as_text(bytes_).ends_with(std::string(32, '\0'));
    if (!in_one_scan || info_.arith_code != FALSE || zero_filled) decoding_->truncated();
  }

  [[nodiscard]] int find_orientation() const {
    for (jpeg_saved_marker_ptr marker = info_.marker_list; marker != nullptr; marker = marker->next) {
      const Bytes data{marker->data, marker->data_length};
      if (as_text(data).starts_with("Exif")) return exif_orientation(data);
    }
    return 1;
  }

  bool apply_profile(const Canvas& canvas, bool inks) {
    JOCTET* profile = nullptr;
    unsigned bytes = 0;
    jpeg_read_icc_profile(&info_, &profile, &bytes);
    const std::unique_ptr<JOCTET, decltype(&std::free)> owned(profile, std::free);
    return decoding_->apply_profile(canvas, {profile, bytes}, inks);
  }

  static void convert_inks(const Canvas& canvas) {
    for (Pixel& p : canvas.pixels()) {
      const auto light = [&](std::uint64_t ink) { return to_byte((255 - ink) * (255 - p.a), 255 * 255); };
      p = {light(p.r), light(p.g), light(p.b), 255};
    }
  }

  Bytes bytes_;
  const Decoding* decoding_;
  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr monitor_{};
  bool met_end_of_file_ = false;
};

}  // namespace

Canvas decode_jpeg(Bytes bytes, const Decoding& decoding) { return Jpeg(bytes, decoding).decode(); }

}  // namespace warpglass::formats
