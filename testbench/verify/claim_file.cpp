// Finds claim files, and the claims in them.

#include "support/text.hpp"
#include "testbench/verify/claim_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cyclescope::verify {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t format_version = 1;

void read_file(const fs::path& path, std::vector<Claim>& claims) {
    const toml::table document = read_document(path);
    Table table(Entry("", document));
    if (const Entry version = table.require("version"); version.number(1, largest) != format_version) {
        version.fail(
            fmt::format("this cyclescope reads version {}; the file needs a newer one", format_version));
    }
    const std::optional<Entry> defaults = table.find("defaults");
    const std::optional<Entry> list = table.find("claim");
    table.finish();
    if (!list || list->items().empty()) {
        throw InputError({path.string()}, "there is no [[claim]] in it");
    }
    for (const Entry& entry : list->items()) {
        claims.push_back(read_claim(entry, defaults));
    }
}

std::vector<fs::path> files_in(const fs::path& path) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
        return {path};
    }
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
        // Hidden files include the "._" companions that macOS leaves in archives.
        if (lower_case(entry.path().extension().string()) == ".toml" &&
            !entry.path().filename().string().starts_with('.')) {
            files.push_back(entry.path());
        }
    }
    if (files.empty()) {
        throw InputError({path.string()}, "there is no .toml file in this folder");
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

std::vector<Claim> read_claims(const std::vector<fs::path>& paths) {
    std::vector<Claim> claims;
    std::set<fs::path> read;
    for (const fs::path& path : paths) {
        for (const fs::path& file : files_in(path)) {
            if (read.insert(fs::absolute(file).lexically_normal()).second) {
                read_file(file, claims);
            }
        }
    }
    std::map<std::string, const Claim*> by_id;
    for (const Claim& claim : claims) {
        if (const auto [earlier, fresh] = by_id.emplace(claim.id, &claim); !fresh) {
            const Location& first = earlier->second->where;
            throw InputError(claim.where, fmt::format("the id '{}' is already used at {}:{}", claim.id,
                                                      first.file, first.line));
        }
    }
    return claims;
}

} // namespace cyclescope::verify
