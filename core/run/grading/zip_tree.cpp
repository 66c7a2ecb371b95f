#include "core/run/grading/zip_tree.hpp"

#include <zip.h>

#include <algorithm>
#include <ranges>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/kernel_file.hpp"

// NOLINTBEGIN(misc-no-recursion): bounded by most_nesting and most_path_parts
namespace warpglass {
namespace {

// Larger files are pictures and data, which would only use up the limit.
constexpr std::size_t most_header_bytes = 1U << 20U;

// For a zip file and all those inside it together.
constexpr zip_int64_t most_entries = 50'000;
constexpr std::uint64_t most_unpacked_bytes = 500'000'000;
constexpr int most_nesting = 3;
constexpr std::size_t most_path_parts = 40;

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

Archive open_archive(std::span<const std::uint8_t> bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> frees_error(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr,
                  zip_discard);
  if (archive) return archive;
  zip_source_free(source);
  fail(Cause::bad_file, "it is damaged, incomplete, or not a zip file ({}).", zip_error_strerror(&error));
}

// Some of Windows' tools write backslashes.
std::vector<std::string> parts_of(std::string name) {
  std::ranges::replace(name, '\\', '/');
  std::vector<std::string> parts;
  for (const auto part : std::views::split(name, '/')) {
    const std::string_view text(part.begin(), part.end());
    if (!text.empty() && text != ".") parts.emplace_back(text == ".." ? "(parent)" : text);
  }
  return parts;
}

class ZipReader {
 public:
  FileNode read(const std::string& path, std::span<const std::uint8_t> bytes, int nesting) {
    if (nesting == most_nesting)
      fail(Cause::bad_file, "it lies inside {} other zip files, which is too deep.", nesting);
    const Archive archive = open_archive(bytes);
    const zip_int64_t count = zip_get_num_entries(archive.get(), 0);
    if (entries_ + count > most_entries)
      fail(Cause::bad_file, "it holds over {} files and folders. Unpack it, and check the folder.",
           grouped(most_entries));
    entries_ += count;
    std::vector<Entry> entries = list(archive.get(), static_cast<zip_uint64_t>(count));
    const auto contents = std::make_shared<ZipContents>();
    for (Entry& entry : entries) {
      entry.node = {
          path + "/" + joined(entry.parts, "/"), entry.is_folder, {}, "", contents, joined(entry.parts, "/")};
      if (entry.is_folder) continue;
      if (const auto failure = attempt([&] { unpack(archive.get(), entry, *contents, nesting); }))
        entry.node.problem = "It cannot be unpacked: " + failure->message();
    }
    FileNode root{path, true};
    fill(root, entries, 0);
    return root;
  }

 private:
  struct Entry {
    std::vector<std::string> parts;
    bool is_folder;
    zip_uint64_t index;
    std::uint64_t bytes;
    FileNode node{};

    // A large picture or report is of no use here.
    [[nodiscard]] bool wanted() const {
      return bytes <= (is_kernel_name(parts.back()) ? most_kernel_bytes : most_header_bytes) ||
             is_zip_name(parts.back());
    }
  };

  // In the order of their paths. The sizes are checked before anything is unpacked.
  std::vector<Entry> list(zip_t* archive, zip_uint64_t count) {
    std::vector<Entry> entries;
    std::uint64_t total = unpacked_bytes_;
    for (zip_uint64_t index = 0; index < count; ++index) {
      zip_stat_t facts;
      if (zip_stat_index(archive, index, 0, &facts) != 0)
        fail(Cause::bad_file, "it is damaged ({}).", zip_strerror(archive));
      const std::string_view name = facts.name;
      Entry entry{parts_of(facts.name), name.ends_with('/') || name.ends_with('\\'), index, facts.size};
      if (entry.parts.size() > most_path_parts)
        fail(Cause::bad_file, "it has folders over {} deep.", most_path_parts);
      // A student's folder that holds only hidden files still gets its row.
      const auto hidden = std::ranges::find_if(entry.parts, is_hidden_name);
      entry.is_folder = entry.is_folder || hidden != entry.parts.end();
      entry.parts.erase(hidden, entry.parts.end());
      if (entry.parts.empty()) continue;
      if (!entry.is_folder && entry.wanted()) total += std::min(entry.bytes, most_unpacked_bytes + 1);
      if (total > most_unpacked_bytes)
        fail(Cause::bad_file, "its contents are over {}. Unpack it, and check the folder.",
             bytes_text(most_unpacked_bytes));
      entries.push_back(std::move(entry));
    }
    unpacked_bytes_ = total;
    std::ranges::stable_sort(entries, {}, &Entry::parts);
    return entries;
  }

  void unpack(zip_t* archive, Entry& entry, ZipContents& contents, int nesting) {
    if (!entry.wanted())
      fail(Cause::bad_file, "it is over {}, too large for a kernel.", bytes_text(most_kernel_bytes));
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(archive, entry.index, 0),
                                                                 zip_fclose);
    if (!file) fail(Cause::bad_file, "{}.", zip_strerror(archive));
    // Reading past the end makes libzip compare the checksum.
    std::string bytes(entry.bytes + 1, '\0');
    const zip_int64_t count = zip_fread(file.get(), bytes.data(), bytes.size());
    if (std::cmp_not_equal(count, entry.bytes) || zip_fread(file.get(), &bytes.back(), 1) != 0)
      fail(Cause::bad_file, "it is damaged.");
    bytes.pop_back();
    if (is_zip_name(entry.parts.back())) {
      entry.node = read(entry.node.path, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                        nesting + 1);
    } else if (!contents.try_emplace(entry.node.path_in_zip, std::move(bytes)).second) {
      fail(Cause::bad_file, "the zip file has another file of the same name.");
    }
  }

  // The entries share their first `depth` parts, which name the folder.
  static void fill(FileNode& folder, std::span<Entry> entries, std::size_t depth) {
    while (!entries.empty()) {
      Entry& first = entries.front();
      if (first.parts.size() == depth || (first.parts.size() == depth + 1 && !first.is_folder)) {
        if (!first.is_folder) folder.children.push_back(std::move(first.node));
        entries = entries.subspan(1);
        continue;
      }
      const auto end = std::ranges::find_if(
          entries, [&](const Entry& each) { return each.parts[depth] != first.parts[depth]; });
      FileNode inner{folder.path + "/" + first.parts[depth], true};
      fill(inner, {entries.begin(), end}, depth + 1);
      folder.children.push_back(std::move(inner));
      entries = {end, entries.end()};
    }
    sort_naturally(folder.children);
  }

  zip_int64_t entries_ = 0;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace

bool is_zip_name(std::string_view path) { return lower_case(std::string(path)).ends_with(".zip"); }

FileNode read_zip_tree(const std::string& path) {
  FileNode root{path, true};
  const auto failure = attempt([&] { root = ZipReader().read(path, InputFile(path).map().bytes(), 0); });
  if (failure) root.problem = "It cannot be unpacked: " + failure->message();
  return root;
}

}  // namespace warpglass
// NOLINTEND(misc-no-recursion)
