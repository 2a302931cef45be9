#include "frontend/Preamble.h"

#include "finding/Json.h"
#include "finding/Stopwatch.h"
#include "frontend/Directives.h"
#include "frontend/Preprocessing.h"
#include "frontend/SharedHeaders.h"
#include "project/Files.h"
#include "system/Workers.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint {

using namespace clang;
namespace fs = std::filesystem;

namespace {

/// Of a layer in the store. One with no header records that these inputs give none.
enum Part : uint8_t {
  InputsPart,
  SummaryPart,
  SourcePart,
  DeclarationsPart,
  NamesPart,
  HeaderPart,
  PartCount
};

struct Product {
  std::shared_ptr<PCHBuffer> header = std::make_shared<PCHBuffer>();
  std::vector<uint64_t> declarations;
  /// The headers that were searched for, as they are spelled.
  std::set<std::string> names;
};

class SearchLog : public PPCallbacks {
public:
  explicit SearchLog(std::set<std::string> &names) : names(names) {}

  void InclusionDirective(SourceLocation /*hash*/, const Token & /*keyword*/, StringRef name,
                          bool /*isAngled*/, CharSourceRange /*range*/,
                          OptionalFileEntryRef /*file*/, StringRef /*folder*/,
                          StringRef /*relativePath*/, const Module * /*module*/,
                          bool /*isImported*/, SrcMgr::CharacteristicKind /*kind*/) override {
    names.insert(name.str());
  }
  void HasInclude(SourceLocation /*place*/, StringRef name, bool /*isAngled*/,
                  OptionalFileEntryRef /*file*/, SrcMgr::CharacteristicKind /*kind*/) override {
    names.insert(name.str());
  }

private:
  std::set<std::string> &names;
};

bool isOfProject(const HeaderSearchOptions::Entry &folder) {
  return folder.Group < frontend::System;
}

class Writer : public PCHGenerator {
public:
  Writer(CompilerInstance &compiler, const ErrorCollector &collector, Product &product)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "", "", product.header,
                     compiler.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/true,
                     /*IncludeTimestamps=*/false),
        collector(collector), product(product) {}

  void InitializeSema(Sema &semantics) override {
    sema = &semantics;
    PCHGenerator::InitializeSema(semantics);
  }

  /// Code with an error gives no header, so the rest of it is not worth parsing.
  bool HandleTopLevelDecl(DeclGroupRef /*group*/) override { return collector.errors.empty(); }

  void HandleTranslationUnit(ASTContext &context) override {
    // Clang 22 reads `Types...[index]` back as a type that differs from the one that it names.
    if (!collector.errors.empty() ||
        llvm::any_of(context.getTypes(), llvm::IsaPred<PackIndexingType>))
      return;
    // Every later parse would load all of these, for warnings that nobody reads.
    sema->UndefinedButUsed.clear();
    auto &unused = sema->UnusedFileScopedDecls;
    unused.erase(unused.begin(nullptr, true), unused.end());
    PCHGenerator::HandleTranslationUnit(context);
    if (hasEmittedPCH())
      for (const Decl *declaration : ownDeclarations(context))
        product.declarations.push_back(getWriter().getDeclID(declaration).getRawValue());
  }

private:
  const ErrorCollector &collector;
  Product &product;
  Sema *sema = nullptr;
};

class Precompile : public ASTFrontendAction {
public:
  Precompile(const Compilation &compilation, const Preamble &below, ErrorCollector &collector)
      : compilation(compilation), below(below), collector(collector) {}

  Product product;
  FileSummary summary;

protected:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    preparePreprocessor(compiler, compilation, summary);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<SearchLog>(product.names));
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<Supervisor>(collector));
    supervisor = static_cast<Supervisor *>(consumers.back().get());
    consumers.push_back(std::make_unique<Writer>(compiler, collector, product));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    below.loadDeclarations(getCompilerInstance(), *supervisor);
    ASTFrontendAction::ExecuteAction();
  }

private:
  const Compilation &compilation;
  const Preamble &below;
  ErrorCollector &collector;
  Supervisor *supervisor = nullptr;
};

} // namespace

struct Preamble::Recipe {
  Compilation &compilation;
  const Store &store;
  /// The layer is a file of this path and text, which exists only for Clang.
  std::string path;
  std::string text;
  /// Then files share it, whatever folders each has inferred.
  bool isOfLibraries = false;
  /// And whatever folders their flags name.
  bool ignoresProjectFolders = false;
};

void Preamble::build(const Recipe &recipe, const std::string &key) const {
  Compilation &compilation = recipe.compilation;
  Inputs inputs(true);
  compilation.files.recordIn(inputs);
  compilation.files.add(recipe.path, recipe.text);
  if (recipe.isOfLibraries)
    compilation.inferred.folders.clear();
  if (recipe.ignoresProjectFolders)
    std::erase_if(compilation.invocation->getHeaderSearchOpts().UserEntries, isOfProject);
  FrontendInputFile &input = compilation.invocation->getFrontendOpts().Inputs.front();
  input = FrontendInputFile(recipe.path, input.getKind());
  compilation.invocation->getLangOpts().CompilingPCH = true;
  ErrorCollector collector;
  Precompile action(compilation, *this, collector);
  compilation.run(action, collector);
  const auto &[header, declarations, names] = action.product;
  if (inputs.areSteady())
    recipe.store.put(
        Store::Shelf::Preambles, key,
        {inputs.serialize(), pack({.files = {action.summary}}), recipe.text + '\0',
         StringRef(reinterpret_cast<const char *>(declarations.data()),
                   declarations.size() * sizeof(uint64_t)),
         recipe.ignoresProjectFolders ? llvm::join(names, "\n") : "",
         header->IsComplete ? StringRef(header->Data.data(), header->Data.size()) : ""});
}

std::optional<Store::Entry> Preamble::findOrBuild(const Recipe &recipe) const {
  const Compilation &compilation = recipe.compilation;
  std::vector<std::string> words = compilation.command;
  // The folders come below, once they are resolved.
  std::erase_if(words, [](StringRef word) { return word.starts_with("-I"); });
  words.insert(words.end(), {recipe.path, recipe.text, recipe.ignoresProjectFolders ? "any" : ""});
  for (const HeaderSearchOptions::Entry &folder :
       compilation.invocation->getHeaderSearchOpts().UserEntries)
    if (!recipe.ignoresProjectFolders || !isOfProject(folder))
      words.push_back(folder.Path);
  if (!layers.empty())
    words.push_back(std::to_string(layers.back().checksum));
  if (!recipe.isOfLibraries)
    llvm::append_range(words, compilation.inferred.folders);
  const std::string key = Store::keyOf(words);
  std::optional<Store::Entry> layer;
  const auto find = [&] {
    layer = recipe.store.get(Store::Shelf::Preambles, key, PartCount);
    if (layer && !Inputs::Validator().areUnchanged(layer->parts[InputsPart]))
      layer.reset();
    return layer.has_value();
  };
  if (!find())
    recipe.store.exclusively(key, [&] {
      // In a process of its own, which takes its memory and any crash with it.
      if (!find() &&
          runInWorker({}, [&] { return build(recipe, key), std::string(); }).failure.empty())
        find();
    });
  return layer;
}

std::optional<Store::Entry> Preamble::findForLibraries(Recipe recipe) const {
  const Compilation &compilation = recipe.compilation;
  recipe.ignoresProjectFolders = true;
  std::optional<Store::Entry> layer = findOrBuild(recipe);
  const auto hidesOne = [&](const HeaderSearchOptions::Entry &folder) {
    return isOfProject(folder) &&
           llvm::any_of(llvm::split(layer->parts[NamesPart], '\n'), [&](StringRef name) {
             return !name.contains("..") &&
                    compilation.files.isFile(folder.Path + "/" + name.str());
           });
  };
  recipe.ignoresProjectFolders = false;
  return layer && llvm::any_of(compilation.invocation->getHeaderSearchOpts().UserEntries, hidesOne)
             ? findOrBuild(recipe)
             : std::move(layer);
}

bool Preamble::addLayer(const Recipe &recipe) {
  Compilation &compilation = recipe.compilation;
  std::optional<Store::Entry> layer =
      recipe.isOfLibraries ? findForLibraries(recipe) : findOrBuild(recipe);
  const std::optional<Report> seen = layer ? unpack(layer->parts[SummaryPart]) : std::nullopt;
  if (!seen || layer->parts[HeaderPart].empty())
    return false;
  const FileSummary &headers = seen->files.front();
  // A header that is linted alone may be included again by what it includes.
  const auto isLinted = [&](const fs::path &path) {
    return path.filename() == compilation.unit.realPath.filename() &&
           realPath(path) == compilation.unit.realPath;
  };
  if (llvm::any_of(headers.includes, isLinted))
    return false;
  compilation.files.add(recipe.path, layer->parts[SourcePart].drop_back());
  compilation.continueFrom(layer->parts[HeaderPart], layers.size());
  layers.push_back({std::move(*layer), headers});
  return true;
}

bool Preamble::addLeadingIncludes(Compilation &compilation, const Store &store) {
  std::string &text = compilation.files.textOf(compilation.unit.path);
  const LeadingDirectives leading = leadingDirectivesOf(text);
  if (leading.text.empty())
    return false;
  const fs::path own = realPath(fs::absolute(compilation.unit.path).parent_path());
  const auto share = [&](const std::string &include, bool isOfLibraries) {
    const std::string name = "<shared" + std::to_string(layers.size()) + ">.h";
    addLayer({compilation, store, fs::path(virtualRoot) / name, include, isOfLibraries});
  };
  const SharedHeaders shared = findSharedHeaders(compilation, leading.text, own);
  for (const std::string &include : shared.ofLibraries)
    share(include, true);
  if (!shared.ofProject.empty())
    share(shared.ofProject, false);
  // Files in different folders share a layer, unless it includes something from beside them.
  const bool needsFolder = llvm::any_of(leading.quotedNames, [&](const std::string &name) {
    return name.empty() || compilation.files.isFile(own / name);
  });
  const fs::path folder = needsFolder ? own : fs::path(virtualRoot);
  if (!addLayer({compilation, store, folder / "<includes>.h", leading.text}))
    return false;
  leading.removeFrom(text);
  return true;
}

void Preamble::prepare(Compilation &compilation, const Store &store, Inputs &inputs,
                       FileSummary &summary) {
  const Stopwatch stopwatch(summary, "preambles");
  if (!addLayer({compilation, store, std::string(virtualRoot) + "/implicit.h", "", true}))
    return;
  // An error may come of taking a shared header early, so the file then goes without those.
  if (!addLeadingIncludes(compilation, store)) {
    layers.resize(1);
    compilation.continueFrom(layers.front().parts[HeaderPart], 0);
  }
  for (const Layer &layer : layers) {
    for (const std::string &reason : layer.summary.reasons)
      summary.markPartial(reason);
    llvm::append_range(summary.remarks, layer.summary.remarks);
    llvm::append_range(summary.includes, layer.summary.includes);
    inputs.adopt(layer.parts[InputsPart]);
  }
}

std::vector<Decl *> Preamble::loadDeclarations(CompilerInstance &compiler,
                                               Supervisor &supervisor) const {
  std::vector<Decl *> declarations;
  if (layers.empty())
    return declarations;
  ASTReader &reader = *compiler.getASTReader();
  // The reader lists a header before the one that it builds on.
  for (const auto &[layer, file] : llvm::zip(layers, llvm::reverse(reader.getModuleManager()))) {
    const StringRef bytes = layer.parts[DeclarationsPart];
    for (const uint64_t id : ArrayRef(reinterpret_cast<const uint64_t *>(bytes.data()),
                                      bytes.size() / sizeof(uint64_t)))
      if (Decl *declaration = reader.GetLocalDecl(file, LocalDeclID::get(reader, file, id)))
        supervisor.notePrecompiled(*declarations.emplace_back(declaration));
  }
  return declarations;
}

} // namespace warplint
