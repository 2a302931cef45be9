#include "frontend/FileSystem.h"

#include "Resources.h"
#include "frontend/Dialect.h"
#include "project/Source.h"

#include <llvm/Support/MemoryBuffer.h>

namespace warplint {
namespace {

using namespace llvm;

class AdaptedFile : public vfs::File {
public:
  AdaptedFile(const vfs::Status &real, std::string text)
      : adapted(vfs::Status::copyWithNewSize(real, text.size())), text(std::move(text)) {}

  ErrorOr<vfs::Status> status() override { return adapted; }
  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &name, int64_t /*size*/, bool /*needsNull*/, bool /*isVolatile*/) override {
    return MemoryBuffer::getMemBufferCopy(text, name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status adapted;
  std::string text;
};

class StandInFileSystem : public vfs::InMemoryFileSystem {
public:
  StandInFileSystem() {
    addFile(standInRoot + Twine("/.folder"), 0, MemoryBuffer::getMemBuffer(""));
  }

  ErrorOr<vfs::Status> status(const Twine &path) override {
    provide(path.str());
    return InMemoryFileSystem::status(path);
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    provide(path.str());
    return InMemoryFileSystem::openFileForRead(path);
  }

private:
  void provide(StringRef path) {
    StringRef name = path;
    if (!name.consume_front(standInRoot) || !name.consume_front("/") ||
        !is_contained({"ATen", "c10", "torch", "THC"}, name.split('/').first))
      return;
    const bool isHeader = name.contains('.');
    addFile(path + (isHeader ? "" : "/.folder"), 0,
            MemoryBuffer::getMemBuffer("#include <warplint_torch.h>\n"));
  }
};

class AdaptingFileSystem : public vfs::ProxyFileSystem {
public:
  explicit AdaptingFileSystem(std::vector<std::string> untouchedFolders)
      : ProxyFileSystem(vfs::getRealFileSystem()), untouchedFolders(std::move(untouchedFolders)) {}

  ErrorOr<vfs::Status> status(const Twine &path) override {
    ErrorOr<vfs::Status> real = ProxyFileSystem::status(path);
    if (!real || !real->isRegularFile() || isUntouched(path.str()))
      return real;
    const auto file = openFileForRead(path);
    return file ? (*file)->status() : real;
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    const std::string name = path.str();
    if (isUntouched(name))
      return ProxyFileSystem::openFileForRead(path);
    const ErrorOr<vfs::Status> real = ProxyFileSystem::status(path);
    if (!real)
      return real.getError();
    if (real->isDirectory())
      return std::make_error_code(std::errc::is_a_directory);
    Expected<std::string> text = readSource(name);
    if (!text)
      return std::make_unique<AdaptedFile>(*real, "#error this header was not read: " +
                                                      toString(text.takeError()));
    adaptDialect(*text);
    return std::make_unique<AdaptedFile>(*real, std::move(*text));
  }

private:
  bool isUntouched(StringRef path) const {
    return any_of(untouchedFolders, [&](StringRef folder) { return path.starts_with(folder); });
  }

  std::vector<std::string> untouchedFolders;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> makeFileSystem(std::vector<std::string> untouchedFolders) {
  const auto embedded = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const Resource &resource : resources())
    if (StringRef name = resource.name; name.consume_front("headers"))
      embedded->addFile(embeddedRoot + name, 0,
                        MemoryBuffer::getMemBuffer(resource.contents, name));
  auto overlay = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(
      makeIntrusiveRefCnt<AdaptingFileSystem>(std::move(untouchedFolders)));
  overlay->pushOverlay(makeIntrusiveRefCnt<StandInFileSystem>());
  overlay->pushOverlay(embedded);
  return overlay;
}

} // namespace warplint
