// The files that are open in the editor, and the analyses that keep their findings current.
#pragma once

#include "finding/Report.h"
#include "lsp/Watch.h"

namespace warplint {

struct EditorBuffer {
  std::string uri;
  std::optional<int64_t> version;
  std::string text;
};

struct Document {
  /// Through symbolic links, a file can be open more than once. The last is the one in use.
  std::vector<EditorBuffer> buffers;
  /// With real paths. It is of the present text if `isCurrent`.
  Report report;
  bool isCurrent = false;
  /// It has errors that it did not have when it was opened or saved.
  bool isHalfTyped = false;
  /// The whole report on its kernels. `report` has only the figures that are quick to work out.
  std::optional<Report> figures;

  std::optional<unsigned> usualErrors;
  /// The findings of the last text that was not half typed.
  std::multiset<std::array<std::string, 3>> trusted;
  Watch watch;
  std::optional<Worker> worker;
  std::optional<Worker> figuresWorker;

  /// Where linked files take long, its findings without them are shown meanwhile.
  struct Preview {
    std::optional<Worker> worker;
    /// Both of the present text.
    bool isTried = false;
    bool isShown = false;
    /// They took long the last time.
    bool goesFirst = false;
    std::chrono::steady_clock::duration took{};
  };
  Preview preview;

  bool isComplete() const { return isCurrent && !preview.isShown; }
};

class Documents {
public:
  explicit Documents(LintOptions options);

  /// By real path.
  std::map<std::string, Document> open;

  void setText(const std::string &path, EditorBuffer buffer);
  /// Makes this the file's buffer in use, if it is one of them.
  void turnTo(const std::string &path, llvm::StringRef uri);
  void noteSave(const std::string &path);
  void close(const std::string &path, llvm::StringRef uri);
  void refreshAll();

  /// Runs analyses until `descriptor` is readable. `done` is called for each that ends.
  void workUntilReadable(int descriptor, llvm::function_ref<void(const std::string &path)> done);

private:
  /// Drops the work on a file and on those that include it.
  void outdate(const std::string &path);
  /// Has analyses read the buffer in use, or with none the disk.
  void showText(const std::string &path);
  void startDue();
  void startFor(const std::string &path, Document &document);
  /// For one file at a time, and only while no findings are awaited.
  void startFigures();
  void noticeChangesOnDisk();
  /// False if there is nothing to show.
  static bool finishPreview(Document &document, const WorkerResult &result);
  static void finish(const std::string &path, Document &document, const WorkerResult &result);

  LintOptions options;
  /// The one that was edited last goes first.
  std::string latest;
  std::chrono::steady_clock::time_point nextLook;
};

} // namespace warplint
