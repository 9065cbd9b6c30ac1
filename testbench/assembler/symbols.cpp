#include "testbench/assembler/symbols.hpp"

#include "testbench/assembler/limits.hpp"
#include "testbench/assembler/text.hpp"

#include <algorithm>
#include <ranges>

namespace cyclescope::assembler {
namespace {

/// Starts every key that is not shown to users.
constexpr char hidden = '~';

bool is_local(std::string_view name) {
    return name.starts_with('.') || name.starts_with('@') || name.ends_with('$');
}

bool is_all_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

void require_short_name(const std::string& name) {
    if (name.size() > limits::name) {
        throw Fault{{},
                    "this name, with its scopes, is over the limit of " + std::to_string(limits::name) +
                        " characters"};
    }
}

/// asar's spelling of Parent.local
std::string joined(std::string name) {
    std::ranges::replace(name, '.', '_');
    return name;
}

std::size_t depth_of(std::string_view local) {
    return std::max<std::size_t>(std::min(local.find_first_not_of('.'), local.size()), 1);
}

} // namespace

void SymbolTable::begin_pass() {
    ++pass_;
    series_.clear();
    scopes_.assign(1, {});
    parents_.clear();
    macro_calls_ = 0;
    guessed_ = false;
}

bool SymbolTable::end_pass() {
    unsettled_.clear();
    for (auto at = symbols_.begin(); at != symbols_.end();) {
        auto& [key, symbol] = *at;
        const bool changed = symbol.pass != pass_ || symbol.is_new || symbol.settled != symbol.value.number;
        if (changed && (unsettled_.empty() || key < unsettled_)) {
            unsettled_ = key;
        }
        symbol.is_new = false;
        symbol.settled = symbol.value.number;
        at = symbol.pass == pass_ ? std::next(at) : symbols_.erase(at);
    }
    return !guessed_ || unsettled_.empty();
}

const std::string& SymbolTable::prefix(bool of_macro) const {
    for (const auto& scope : std::views::reverse(scopes_)) {
        if (scope.of_macro == of_macro) {
            return scope.prefix;
        }
    }
    return scopes_.front().prefix;
}

std::string SymbolTable::series_key(const std::string& series, int step) const {
    const auto found = series_.find(series);
    const int passed = found == series_.end() ? 0 : found->second;
    return hidden + series + '#' + std::to_string(step > 0 ? passed + step : passed + step + 1);
}

std::string SymbolTable::full_name(std::string_view name) const {
    if (name.ends_with('+') || name.ends_with('-')) {
        const int direction = name.ends_with('+') ? 1 : -1;
        const int signs = static_cast<int>(name.size());
        if (name.starts_with(':')) {
            return series_key(":", direction * (signs - 1));
        }
        if (name.starts_with('?')) {
            return series_key(prefix(true) + std::string(name), direction);
        }
        return counts_signs_ ? series_key({name.back()}, direction * signs)
                             : series_key(std::string(name), direction);
    }
    if (is_digit(name.front()) && !name.ends_with('$')) {
        return series_key(std::string(name.substr(0, name.size() - 1)), lower(name.back()) == 'f' ? 1 : -1);
    }
    if (!is_local(name)) {
        return std::string(name);
    }
    const std::size_t depth = std::min(depth_of(name), parents_.size());
    return (depth == 0 ? "" : parents_[depth - 1]) + '.' +
           std::string(name.substr(name.ends_with('$') ? 0 : depth_of(name)));
}

SymbolTable::Symbol& SymbolTable::entry(const std::string& key) {
    const auto [at, added] = symbols_.try_emplace(key);
    if (added) {
        spellings_[lower_case(key)] = key;
    }
    return at->second;
}

bool SymbolTable::define_nameless(std::string_view name, const Value& value) {
    if (name == "/") {
        return define_nameless("+", value) && define_nameless("-", value);
    }
    if (!name.ends_with('+') && !name.ends_with('-') && name != ":" && !is_all_digits(name)) {
        return false;
    }
    if (counts_signs_ && name.size() > 1 && !is_digit(name.front())) {
        throw Fault{name,
                    "a nameless label is a single + or -; '++' in an operand means the second + after it"};
    }
    const std::string series = (name.starts_with('?') ? prefix(true) : "") + std::string(name);
    last_defined_ = series_key(series, 1);
    ++series_[series];
    Symbol& symbol = symbols_[last_defined_];
    symbol.value = value;
    symbol.pass = pass_;
    return true;
}

/// A name that serves only if nothing else has it.
void SymbolTable::add_second_name(const std::string& name, const Value& value) {
    Symbol& symbol = entry(hidden + name);
    symbol.ambiguous = symbol.pass == pass_;
    symbol.value = value;
    symbol.pass = pass_;
}

void SymbolTable::define(std::string_view name, const Value& value, Kind kind) {
    if (define_nameless(name, value)) {
        return;
    }
    if (is_digit(name.front()) && !name.ends_with('$')) {
        throw Fault{name, cite(name) + " cannot be a name, since it starts with a digit"};
    }
    const bool is_private = (kind == Kind::private_label || name.starts_with('?')) && !prefix(true).empty();
    last_defined_ = full_name(name);
    const std::string key = (kind == Kind::global_label ? "" : prefix(is_private)) +
                            (is_private ? std::string(name) : last_defined_);
    require_short_name(key);
    Symbol* symbol = kind == Kind::variable ? with_key(key, true) : nullptr;
    if (symbol == nullptr || !symbol->variable) {
        symbol = &entry(key);
    }
    const bool repeats_constant = kind == Kind::constant && symbol->value.number == value.number;
    const bool reassigns = symbol->variable && kind == Kind::variable;
    if (symbol->pass == pass_ && !reassigns && !repeats_constant && (kind != Kind::constant || value.known)) {
        throw Fault{name, cite(name) + " is already defined"};
    }
    symbol->is_new |= symbol->pass != pass_ && kind != Kind::variable && symbol->value.known != value.known;
    symbol->value = value;
    symbol->pass = pass_;
    symbol->variable = kind == Kind::variable;

    if (is_private) {
        add_second_name(last_defined_, value);
    } else if (kind == Kind::constant && is_local(name) && !counts_signs_) {
        add_second_name(joined(key), value);
    } else if (kind != Kind::constant && kind != Kind::variable) {
        parents_.resize(is_local(name) ? depth_of(name) : 0);
        parents_.push_back(last_defined_);
        if (is_local(name) && !counts_signs_) {
            add_second_name(joined(key), value);
        }
    }
}

SymbolTable::Symbol* SymbolTable::with_key(const std::string& key, bool any_case) {
    if (const auto found = symbols_.find(key); found != symbols_.end()) {
        return &found->second;
    }
    const auto spelling = any_case ? spellings_.find(lower_case(key)) : spellings_.end();
    return spelling == spellings_.end() ? nullptr : with_key(spelling->second, false);
}

SymbolTable::Symbol* SymbolTable::look_up(std::string_view name) {
    const bool global = name.starts_with("::");
    const std::string full = full_name(global && name.size() > 2 ? name.substr(2) : name);
    for (const bool any_case : {false, true}) {
        for (std::size_t level = global ? 1 : scopes_.size(); level-- > 0;) {
            const Scope& scope = scopes_[level];
            Symbol* symbol =
                level == 0 ? with_key(full, any_case)
                           : with_key(scope.prefix + (scope.of_macro ? std::string(name) : full), any_case);
            if (symbol != nullptr) {
                return symbol;
            }
            guessed_ = true;
        }
        if (defines_.contains(name)) {
            return nullptr;
        }
    }
    Symbol* symbol = with_key(hidden + full, true);
    if (symbol == nullptr && is_local(name) && !counts_signs_) {
        return with_key(prefix(false) + joined(full), false);
    }
    return symbol != nullptr && !symbol->ambiguous ? symbol : nullptr;
}

std::optional<Value> SymbolTable::find(std::string_view name) {
    Symbol* symbol = look_up(name);
    // A -D value stands until the source comes to its own definition.
    if (symbol == nullptr || (symbol->pass != pass_ && symbol->variable)) {
        auto given = defines_.find(name);
        if (given == defines_.end() && symbol == nullptr) {
            const std::string wanted = lower_case(name);
            given = std::ranges::find_if(defines_,
                                         [&](const auto& entry) { return same_word(entry.first, wanted); });
        }
        if (given != defines_.end()) {
            return Value{given->second};
        }
    }
    if (symbol == nullptr) {
        return std::nullopt;
    }
    symbol->used = true;
    Value value = symbol->value;
    value.symbolic = true;
    value.forward |= symbol->pass != pass_;
    guessed_ |= symbol->pass != pass_;
    return value;
}

bool SymbolTable::is_defined(std::string_view name) {
    const Symbol* symbol = name.empty() ? nullptr : look_up(name);
    return (symbol != nullptr && symbol->pass == pass_) || defines_.contains(name);
}

bool SymbolTable::is_used(std::string_view name) {
    const Symbol* symbol = look_up(name);
    // A use further on shows in the next pass.
    guessed_ = true;
    return symbol != nullptr && symbol->used;
}

void SymbolTable::open_scope(std::string_view name) {
    scopes_.push_back({prefix(false) + std::string(name), false});
    require_short_name(scopes_.back().prefix);
}

void SymbolTable::open_macro_scope() {
    scopes_.push_back({hidden + std::to_string(++macro_calls_) + ':', true});
}

void SymbolTable::close_scope(bool of_macro) {
    for (std::size_t level = scopes_.size(); level-- > 1;) {
        if (scopes_[level].of_macro == of_macro) {
            scopes_.erase(scopes_.begin() + static_cast<std::ptrdiff_t>(level));
            return;
        }
    }
}

Symbols SymbolTable::values() const {
    Symbols all = defines_;
    for (const auto& [key, symbol] : symbols_) {
        if (!key.starts_with(hidden)) {
            all[key] = symbol.value.number;
        }
    }
    return all;
}

} // namespace cyclescope::assembler
