// Usage: luau-types DEFINITIONS FILE...
// Type-checks Luau files strictly, with the analyzer that luau-lsp is built on.

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>

#include "Luau/BuiltinDefinitions.h"
#include "Luau/Frontend.h"

using namespace Luau;

static std::string read(const std::string& path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

struct Files : FileResolver {
    std::optional<SourceCode> readSource(const ModuleName& name) override {
        return SourceCode{read(name), SourceCode::Module};
    }

    std::optional<ModuleInfo> resolveModule(const ModuleInfo* from, AstExpr* path, const TypeCheckLimits&) override {
        const auto* text = path->as<AstExprConstantString>();
        if (!text) return {};
        const auto name = std::string(text->value.data, text->value.size) + ".luau";
        return ModuleInfo{std::filesystem::path(from->name).replace_filename(name).lexically_normal()};
    }
};

int main(int count, char** arguments) {
    // This turns on the new solver too, as Luau's own command does.
    for (auto* flag = FValue<bool>::list; flag; flag = flag->next) {
        if (std::strncmp(flag->name, "Luau", 4) == 0) flag->value = true;
    }
    Files files;
    NullConfigResolver config;
    config.defaultConfig.mode = Mode::Strict;
    Frontend frontend(&files, &config);
    frontend.setLuauSolverMode(SolverMode::New);
    auto& globals = frontend.globals;
    registerBuiltinGlobals(frontend, globals);
    if (!frontend.loadDefinitionFile(globals, globals.globalScope, read(arguments[1]), "@tidehost", false).success) {
        std::cout << arguments[1] << " does not load\n";
        return 1;
    }
    int status = 0;
    for (int at = 2; at < count; at++) {
        for (const auto& error : frontend.check(arguments[at]).errors) {
            std::cout << error.moduleName << ":" << error.location.begin.line + 1 << ": " << toString(error) << "\n";
            status = 1;
        }
    }
    return status;
}
