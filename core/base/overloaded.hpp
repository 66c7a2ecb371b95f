#pragma once

namespace warpglass {

// Joins lambdas into one visitor for std::visit.
template <class... Lambdas>
struct Overloaded : Lambdas... {  // NOLINT(misc-multiple-inheritance): that is the idiom
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace warpglass
