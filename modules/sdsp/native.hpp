#pragma once

/// Private to the DSP.
namespace cyclescope::sdsp {

template <class Work>
[[gnu::flatten, gnu::noinline]] auto run_portably(Work work) {
    return work();
}

#if defined(__x86_64__)
template <class Work>
[[gnu::target("avx"), gnu::flatten, gnu::noinline]] auto run_with_avx(Work work) {
    return work();
}
#endif

/// Does the work with all that it calls inlined, in the best instructions that this processor has.
template <class Work>
auto run_natively(Work work) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx")) {
        return run_with_avx(work);
    }
#endif
    return run_portably(work);
}

} // namespace cyclescope::sdsp
