// The classic example: `reduction` gives each lane its own sum, and adds them up.
#include "portable/openacc/call.hpp"

extern "C" void run_pi(const Call& call) {
  const int n = call.count;
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < n; ++i) {
    const double x = (i + .5) / n;
    sum += 4 / (1 + x * x);
  }

  auto* out = reinterpret_cast<double*>(call.out);
#pragma acc parallel num_gangs(1) deviceptr(out)
  *out = sum / n;
}
