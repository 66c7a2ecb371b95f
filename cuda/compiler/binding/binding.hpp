// Deciding what each of a lone kernel's parameters gets, from its type and its name.
#pragma once

#include "core/run/lone_kernel.hpp"
#include "cuda/compiler/binding/signature.hpp"

namespace warpglass::user {

struct Binding {
  LoneKernel kernel;
  // Where the signature does not tell, and the order has decided.
  bool buffers_by_order = false;
  bool sizes_by_order = false;
  // Where the type does not tell how many bytes a pixel has.
  bool input_bytes_open = false;
  bool output_bytes_open = false;
  // Doubts, each with the way to settle it.
  std::vector<std::string> notes{};
};

// `text` is the file, whose comments give ranges and channels. If the signature does not fit, it fails with
// Cause::bad_request and the reason. If a comment is wrong, it fails with Cause::bad_file.
Binding bind_parameters(const Signature& signature, const Operation& operation, std::string_view text);

// What follows a template's name in its launch, such as "<float>". `code` is the file without its comments.
std::string template_arguments(const Signature& signature, const Operation& operation, std::string_view code);

// "gray gets: in, the input picture (RGBA); ..."
std::string describe(const LoneKernel& kernel, const Operation& operation);
// Whether it is bound as the starter is.
bool is_usual(const LoneKernel& kernel);

}  // namespace warpglass::user
