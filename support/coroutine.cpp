#include "support/coroutine.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <exception>

namespace cyclescope {

namespace context = boost::context;

struct Coroutine::Stacks {
    context::fiber owner;
    context::fiber body;
    std::exception_ptr thrown;
};

Coroutine::Coroutine(std::function<void()> body) : stacks_(std::make_unique<Stacks>()) {
    constexpr std::size_t stack_bytes = 1 << 20;
    const auto start = [&stacks = *stacks_, body = std::move(body)](context::fiber&& owner) {
        stacks.owner = std::move(owner);
        try {
            body();
        } catch (const context::detail::forced_unwind&) {
            throw; // it is being destroyed
        } catch (...) {
            stacks.thrown = std::current_exception();
        }
        return std::move(stacks.owner);
    };
    stacks_->body = {std::allocator_arg, context::protected_fixedsize_stack(stack_bytes), start};
}

Coroutine::~Coroutine() {
    // If a SystemC thread was left waiting inside the body, this stands for that thread's own stack, which is
    // not ours to unwind. Starting its life anew forgets it.
    std::construct_at(&stacks_->owner);
}

void Coroutine::resume() {
    Stacks& stacks = *stacks_;
    if (stacks.body) {
        stacks.body = std::move(stacks.body).resume();
    }
    if (stacks.thrown) {
        std::rethrow_exception(stacks.thrown);
    }
}

void Coroutine::yield() {
    stacks_->owner = std::move(stacks_->owner).resume();
}

} // namespace cyclescope
