// cuRAND's host interface. The numbers have the right distribution, and are not those that cuRAND gives.
#include <algorithm>
#include <memory>
#include <random>

#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter): CUDA's
namespace warpglass::capture {
namespace {

// As curandStatus_t.
// NOLINTNEXTLINE(performance-enum-size): it is an int in CUDA's interface
enum RandomStatus : int { generated = 0, no_generator = 101, odd_length = 105, launch_failed = 201 };

struct Generator {
  bool writes_to_host = false;
  void* stream = nullptr;
  std::mt19937_64 engine{0};  // NOLINT(bugprone-random-generator-seed): cuRAND starts from a fixed seed too
};

template <class T, class Draw>
RandomStatus generate(const char* name, Generator* generator, T* values, std::size_t count, Draw draw) {
  if (generator == nullptr) return no_generator;
  const auto work = [=]() mutable {
    T* first = generator->writes_to_host
                   ? values
                   : static_cast<T*>(runtime->library_access(values, count * sizeof(T), true));
    std::generate_n(first, count, [&] { return static_cast<T>(draw(generator->engine)); });
  };
  return runtime->call(name, [&] { return submit(generator->stream, work); }) == success ? generated
                                                                                         : launch_failed;
}

// Above zero, and up to one.
template <class T>
RandomStatus uniform(const char* name, Generator* generator, T* values, std::size_t count) {
  constexpr unsigned digits = std::numeric_limits<T>::digits;
  return generate(name, generator, values, count, [](auto& engine) {
    return std::ldexp(static_cast<double>((engine() >> (64 - digits)) + 1), -int{digits});
  });
}

template <class T, class Distribution>
RandomStatus in_pairs(const char* name, Generator* generator, T* values, std::size_t count,
                      Distribution distribution) {
  return count % 2 != 0 ? odd_length : generate(name, generator, values, count, distribution);
}

template <class Change>
RandomStatus change(Generator* generator, Change how) {
  if (generator != nullptr) how(*generator);
  return generator != nullptr ? generated : no_generator;
}

RandomStatus create(Generator** generator, int type, bool for_host) {
  constexpr int first_quasirandom_type = 200;
  if (type >= first_quasirandom_type) runtime->lacks("cuRAND's quasirandom generators");
  *generator = std::make_unique<Generator>(Generator{for_host}).release();
  return generated;
}

}  // namespace

WARPGLASS_API RandomStatus curandCreateGenerator(Generator** generator, int type) {
  return create(generator, type, false);
}
WARPGLASS_API RandomStatus curandCreateGeneratorHost(Generator** generator, int type) {
  return create(generator, type, true);
}
WARPGLASS_API RandomStatus curandDestroyGenerator(Generator* generator) {
  return std::unique_ptr<Generator>(generator) ? generated : no_generator;
}
WARPGLASS_API RandomStatus curandSetStream(Generator* generator, void* stream) {
  return change(generator, [&](Generator& own) { own.stream = stream; });
}
WARPGLASS_API RandomStatus curandSetPseudoRandomGeneratorSeed(Generator* generator, unsigned long long seed) {
  return change(generator, [&](Generator& own) { own.engine.seed(seed); });
}
WARPGLASS_API RandomStatus curandSetGeneratorOffset(Generator* generator, unsigned long long offset) {
  return change(generator, [&](Generator& own) { own.engine.seed(own.engine() ^ offset); });
}
WARPGLASS_API RandomStatus curandSetGeneratorOrdering(Generator*, int) { return generated; }
WARPGLASS_API RandomStatus curandGenerateSeeds(Generator*) { return generated; }

WARPGLASS_API RandomStatus curandGenerate(Generator* generator, unsigned* values, std::size_t count) {
  return generate(__func__, generator, values, count, [](auto& engine) { return engine(); });
}
WARPGLASS_API RandomStatus curandGenerateUniform(Generator* generator, float* values, std::size_t count) {
  return uniform(__func__, generator, values, count);
}
WARPGLASS_API RandomStatus curandGenerateUniformDouble(Generator* generator, double* values,
                                                       std::size_t count) {
  return uniform(__func__, generator, values, count);
}
WARPGLASS_API RandomStatus curandGenerateNormal(Generator* generator, float* values, std::size_t count,
                                                float mean, float spread) {
  return in_pairs(__func__, generator, values, count, std::normal_distribution(mean, spread));
}
WARPGLASS_API RandomStatus curandGenerateNormalDouble(Generator* generator, double* values, std::size_t count,
                                                      double mean, double spread) {
  return in_pairs(__func__, generator, values, count, std::normal_distribution(mean, spread));
}
WARPGLASS_API RandomStatus curandGenerateLogNormal(Generator* generator, float* values, std::size_t count,
                                                   float mean, float spread) {
  return in_pairs(__func__, generator, values, count, std::lognormal_distribution(mean, spread));
}
WARPGLASS_API RandomStatus curandGeneratePoisson(Generator* generator, unsigned* values, std::size_t count,
                                                 double mean) {
  return generate(__func__, generator, values, count, std::poisson_distribution<unsigned>(mean));
}

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
