#include "project/HeaderTemplate.h"

#include "project/CMakeScript.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace warplint {
namespace {

using llvm::StringRef;

std::map<std::string, std::string> provided;

/// A call is opaque at run time, and an error where a constant or a type is needed.
constexpr const char *unknownValue = "__warplint_value_from_the_build()";
constexpr const char *declaration = R"(#ifdef __CUDA__
__attribute__((host, device))
#endif
__attribute__((const)) int __warplint_value_from_the_build(void);
#line 1
)";

class Filler {
public:
  explicit Filler(const CMakeVariables &values) : values(values) {}

  llvm::SetVector<StringRef> unknown;

  std::string fill(StringRef line, const llvm::StringMap<std::string> &given) {
    StringRef rest = line.ltrim();
    const StringRef directive =
        rest.consume_front("#") ? rest.ltrim().take_while(isNameCharacter) : "";
    rest = rest.ltrim().drop_front(directive.size()).ltrim();
    const StringRef name = rest.take_while(isNameCharacter);
    if (!llvm::is_contained({"define", "undef", "cmakedefine", "cmakedefine01"}, directive))
      return substitute(line);
    if (given.contains(name) && !line.ends_with("\\"))
      return "";
    if (directive == "define")
      return substitute(line);
    if (directive == "undef") {
      unknown.insert(name);
      return line.str();
    }
    const std::optional<StringRef> value = valueOf(name);
    const bool isOn = value && truthOfValue(*value) == Truth::Yes;
    if (directive == "cmakedefine01")
      return "#define " + name.str() + " " + (!value ? unknownValue : isOn ? "1" : "0");
    return isOn ? "#define " + substitute(rest) : "";
  }

private:
  std::optional<StringRef> valueOf(StringRef name) {
    if (const auto found = values.find(name); found != values.end() && isKnown(found->second))
      return found->second;
    unknown.insert(name);
    return std::nullopt;
  }

  std::string substitute(StringRef line) {
    std::string result;
    for (bool isInString = false; !line.empty();) {
      const size_t start = line.starts_with("@") ? 1 : line.starts_with("${") ? 2 : 0;
      const StringRef name = start == 0 ? "" : line.substr(start).take_while(isNameCharacter);
      const bool isVariable =
          !name.empty() && line.substr(start + name.size()).starts_with(start == 1 ? "@" : "}");
      const StringRef spelled = line.take_front(isVariable ? start + name.size() + 1 : 1);
      isInString = isInString != (spelled == "\"");
      result += isVariable && budget.spend(values.lookup(name).size())
                    ? valueOf(name).value_or(isInString ? spelled : unknownValue)
                    : spelled;
      line = line.drop_front(spelled.size());
    }
    return result;
  }

  const CMakeVariables &values;
  Budget budget;
};

} // namespace

FilledTemplate fillTemplate(StringRef text, const CMakeVariables &values,
                            const llvm::StringMap<std::string> &given) {
  Filler filler(values);
  std::string filled = declaration;
  for (const StringRef line : llvm::split(text, '\n'))
    filled += filler.fill(line, given) + '\n';
  return {filled, {filler.unknown.begin(), filler.unknown.end()}};
}

std::string provideHeader(StringRef name, const std::string &text) {
  std::filesystem::path folder = filledTemplatesRoot;
  folder /= llvm::utohexstr(llvm::xxh3_64bits(name.str() + '\0' + text));
  for (size_t count = name.count("../"); count > 0; --count)
    folder /= "below";
  provided.try_emplace(folder / ".folder");
  provided.try_emplace((folder / name.str()).lexically_normal(), text);
  return folder;
}

const std::map<std::string, std::string> &filledTemplates() { return provided; }

} // namespace warplint
