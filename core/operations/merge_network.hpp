// Batcher's odd-even merge, unrolled at compile time, for kernels and for SIMD code alike. A value needs
// lower(other) and higher(other). Comparisons whose results are never used cost nothing.
// A guard, not #pragma once: SIMD code includes this again for each instruction set, in its own namespace.
#ifndef WARPGLASS_MERGE_NETWORK_HPP
#define WARPGLASS_MERGE_NETWORK_HPP

#ifdef __CUDACC__
#define WARPGLASS_NETWORK __device__ __forceinline__
#else
#define WARPGLASS_NETWORK [[gnu::always_inline]] inline
#endif

template <class T, int Count>
struct Run {
  T at[Count];
};

// Every Step-th value from First on.
template <int First, int Step, int Taken, class T, int Count>
WARPGLASS_NETWORK Run<T, Taken> slice(const Run<T, Count>& run) {
  Run<T, Taken> part;
  for (int i = 0; i < Taken; ++i) part.at[i] = run.at[First + i * Step];
  return part;
}

template <class T, int M, int N>
WARPGLASS_NETWORK Run<T, M + N> merge(const Run<T, M>& a, const Run<T, N>& b) {
  Run<T, M + N> out;
  if constexpr (M < N) {
    out = merge(b, a);
  } else if constexpr (N == 1) {
    T carried = b.at[0];
    for (int i = 0; i < M; ++i) {
      out.at[i] = a.at[i].lower(carried);
      carried = a.at[i].higher(carried);
    }
    out.at[M] = carried;
  } else {
    constexpr int evens = (M + 1) / 2 + (N + 1) / 2;
    constexpr int odds = M / 2 + N / 2;
    const Run<T, evens> even = merge(slice<0, 2, (M + 1) / 2>(a), slice<0, 2, (N + 1) / 2>(b));
    const Run<T, odds> odd = merge(slice<1, 2, M / 2>(a), slice<1, 2, N / 2>(b));
    constexpr int pairs = evens > odds ? odds : odds - 1;
    out.at[0] = even.at[0];
    for (int i = 0; i < pairs; ++i) {
      out.at[2 * i + 1] = odd.at[i].lower(even.at[i + 1]);
      out.at[2 * i + 2] = odd.at[i].higher(even.at[i + 1]);
    }
    if constexpr (evens == odds) out.at[M + N - 1] = odd.at[odds - 1];
    if constexpr (evens == odds + 2) out.at[M + N - 1] = even.at[evens - 1];
  }
  return out;
}

template <class T, int Count>
WARPGLASS_NETWORK Run<T, Count> sort(const Run<T, Count>& run) {
  if constexpr (Count == 1) {
    return run;
  } else {
    return merge(sort(slice<0, 1, Count / 2>(run)), sort(slice<Count / 2, 1, Count - Count / 2>(run)));
  }
}

template <int Runs, class T, int Count>
WARPGLASS_NETWORK Run<T, Runs * Count> merge_all(const Run<T, Count>* runs) {
  if constexpr (Runs == 1) {
    return *runs;
  } else {
    return merge(merge_all<Runs / 2>(runs), merge_all<Runs - Runs / 2>(runs + Runs / 2));
  }
}

// The middle value of two sorted runs together. If j of the values up to it come from `few`, it is the
// larger of the last from each; no other j gives a smaller one.
template <class T, int M, int N>
WARPGLASS_NETWORK T median_of(const Run<T, M>& many, const Run<T, N>& few) {
  constexpr int middle = (M + N) / 2;
  T median = many.at[middle];
  for (int j = 1; j <= N; ++j) median = median.lower(many.at[middle - j].higher(few.at[j - 1]));
  return median;
}

#endif
