#pragma once

#include <functional>
#include <memory>

namespace cyclescope {

/// A function with a stack of its own, which runs only while its owner waits for it. A switch costs a tenth
/// of one between SystemC threads, and the kernel takes it for a part of the owner's thread.
class Coroutine {
public:
    /// The body starts at the first resume(), and must not return.
    explicit Coroutine(std::function<void()> body);
    ~Coroutine();

    /// Runs the body until it calls yield(). What it throws comes out of here.
    void resume();
    void yield();

private:
    struct Stacks;

    std::unique_ptr<Stacks> stacks_;
};

} // namespace cyclescope
