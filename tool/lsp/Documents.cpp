#include "lsp/Documents.h"

#include "lsp/Passes.h"
#include "project/Files.h"
#include "project/Source.h"
#include "run/Part.h"

#include <llvm/ADT/StringExtras.h>

#include <poll.h>

namespace warplint {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Not every editor watches files for its servers, so they are looked at this often.
constexpr std::chrono::milliseconds lookInterval{500};

/// Linked files may keep the findings waiting for this long before there is a preview.
constexpr std::chrono::seconds patience{1};

/// Each keystroke in a header parses these again, the nearest of the files that include it.
constexpr size_t mostIncluders = 4;

/// Each file's own worker, inside this one, has the limit and says so. There may be hundreds.
WorkerLimits outerLimits(WorkerLimits limits) {
  limits.time *= 30;
  return limits;
}

bool awaitsFigures(const Document &document) {
  const auto hasKernels = [](const FileSummary &file) { return !file.instances.empty(); };
  return !document.figures && (llvm::any_of(document.report.files, hasKernels) ||
                               llvm::any_of(document.report.linkedFiles, hasKernels));
}

void useRealPaths(Report &report) {
  const auto resolve = [](std::string &path) { path = realPath(path); };
  for (FileSummary &file : report.files) {
    llvm::for_each(file.includes, resolve);
    for (Note &shape : file.launchShapes)
      resolve(shape.location.file);
  }
  for (Finding &finding : report.findings) {
    resolve(finding.location.file);
    for (Note &note : finding.notes)
      resolve(note.location.file);
    if (finding.fix)
      for (Edit &edit : finding.fix->edits)
        resolve(edit.range.file);
  }
}

std::array<std::string, 3> identityOf(const Finding &finding) {
  return {finding.check, finding.identity.function, finding.identity.code};
}

/// While a statement is being typed, what is missing from it proves nothing.
void keepTrusted(Document &document) {
  const std::vector<FileSummary> &files = document.report.files;
  if (!files.empty() && files.front().status == FileStatus::Failed)
    return;
  const unsigned errors = files.empty() ? 0 : files.front().parseErrors;
  document.usualErrors = std::min(errors, document.usualErrors.value_or(errors));
  document.isHalfTyped = errors > *document.usualErrors;
  if (document.isHalfTyped) {
    std::erase_if(document.report.findings, [&](const Finding &finding) {
      return !document.trusted.contains(identityOf(finding));
    });
    return;
  }
  document.trusted.clear();
  for (const Finding &finding : document.report.findings)
    document.trusted.insert(identityOf(finding));
}

bool hasFailed(const Report &report) {
  return llvm::any_of(report.files,
                      [](const FileSummary &file) { return file.status == FileStatus::Failed; });
}

void showReport(Document &document, Report report) {
  document.report = std::move(report);
  document.isCurrent = true;
  document.isHalfTyped = false;
  useRealPaths(document.report);
  keepTrusted(document);
}

void outdateOne(Document &document) {
  document.isCurrent = false;
  document.worker.reset();
  document.preview.worker.reset();
  document.preview.isTried = document.preview.isShown = false;
  document.figures.reset();
  document.figuresWorker.reset();
}

/// The parse errors that other flags or headers bring are not of the user's typing.
void outdateFromDisk(Document &document) {
  if (document.isCurrent && !document.isHalfTyped)
    document.usualErrors.reset();
  outdateOne(document);
}

} // namespace

Documents::Documents(LintOptions given) : options(std::move(given)) {
  options.isForEditor = true;
  options.showsProgress = options.dumpsTrace = false;
  options.shard.reset();
  options.project.mostIncluders = mostIncluders;
}

void Documents::outdate(const std::string &path) {
  for (auto &[own, document] : open)
    if (own == path || document.watch.mayHold(path))
      outdateOne(document);
}

void Documents::showText(const std::string &path) {
  const auto found = open.find(path);
  setUnsaved(path,
             found != open.end() ? std::optional(found->second.buffers.back().text) : std::nullopt);
  outdate(path);
}

void Documents::setText(const std::string &path, EditorBuffer buffer) {
  std::vector<EditorBuffer> &buffers = open[path].buffers;
  std::erase_if(buffers, [&](const EditorBuffer &other) { return other.uri == buffer.uri; });
  buffers.push_back(std::move(buffer));
  latest = path;
  showText(path);
}

void Documents::turnTo(const std::string &path, llvm::StringRef uri) {
  if (!open.contains(path))
    return;
  std::vector<EditorBuffer> &buffers = open[path].buffers;
  const auto wanted = std::ranges::find(buffers, uri.str(), &EditorBuffer::uri);
  if (wanted == buffers.end())
    return;
  std::iter_swap(wanted, std::prev(buffers.end()));
  if (wanted->text != buffers.back().text)
    showText(path);
}

void Documents::noteSave(const std::string &path) {
  if (const auto found = open.find(path); found != open.end() && found->second.isHalfTyped) {
    found->second.usualErrors.reset();
    outdateOne(found->second);
  }
}

void Documents::close(const std::string &path, llvm::StringRef uri) {
  std::vector<EditorBuffer> &buffers = open[path].buffers;
  std::erase_if(buffers, [&](const EditorBuffer &buffer) { return buffer.uri == uri; });
  if (buffers.empty())
    open.erase(path);
  showText(path);
}

void Documents::refreshAll() { llvm::for_each(llvm::make_second_range(open), outdateFromDisk); }

void Documents::noticeChangesOnDisk() {
  if (Clock::now() < nextLook)
    return;
  nextLook = Clock::now() + lookInterval;
  for (auto &[path, document] : open)
    if (document.watch.look(path, options))
      outdateFromDisk(document);
}

void Documents::startFor(const std::string &path, Document &document) {
  Document::Preview &preview = document.preview;
  if (!document.worker && (!preview.goesFirst || (preview.isTried && !preview.worker))) {
    document.watch.begin(path, options);
    document.worker.emplace(outerLimits(options.limits), [&] {
      if (preview.isShown)
        lowerPriority();
      return analyseDocument(path, options);
    });
  }
  if ((!document.worker || document.worker->age() > patience) &&
      !std::exchange(preview.isTried, true))
    preview.worker.emplace(outerLimits(options.limits),
                           [&] { return previewDocument(path, options); });
}

void Documents::startDue() {
  const auto isBusy = [](const Document &one) { return one.worker || one.preview.worker; };
  const auto hasRoom = [&] {
    return std::cmp_less(llvm::count_if(llvm::make_second_range(open), isBusy),
                         options.limits.processes);
  };
  for (const bool isLatest : {true, false})
    for (auto &[path, document] : open)
      if ((path == latest) == isLatest && !document.isComplete() &&
          (isLatest || isBusy(document) || hasRoom()))
        startFor(path, document);
}

void Documents::startFigures() {
  std::pair<const std::string, Document> *next = nullptr;
  for (auto &entry : open) {
    if (!entry.second.isComplete() || entry.second.figuresWorker)
      return;
    if (awaitsFigures(entry.second) && (next == nullptr || entry.first == latest))
      next = &entry;
  }
  if (next != nullptr)
    next->second.figuresWorker.emplace(outerLimits(options.limits),
                                       [&] { return describeDocument(next->first, options); });
}

bool Documents::finishPreview(Document &document, const WorkerResult &result) {
  Document::Preview &preview = document.preview;
  preview.took = preview.worker->age();
  preview.worker.reset();
  Report report = PartResult::from(result).report;
  preview.goesFirst = preview.isShown = !report.files.empty() && !hasFailed(report);
  if (preview.isShown)
    showReport(document, std::move(report));
  return preview.isShown;
}

void Documents::finish(const std::string &path, Document &document, const WorkerResult &result) {
  const PartResult analysed = PartResult::from(result);
  Document::Preview &preview = document.preview;
  preview.goesFirst =
      std::exchange(preview.isShown, false) && document.worker->age() > preview.took + patience;
  preview.worker.reset();
  document.worker.reset();
  showReport(document, analysed.report);
  std::vector<std::string> files;
  for (const llvm::StringRef other : llvm::split(analysed.printed, '\n'))
    if (!other.empty())
      files.push_back(other.str());
  for (const FileSummary &file : document.report.files) {
    llvm::append_range(files, file.includes);
    // A header that is missing is most likely to appear here.
    if (file.status != FileStatus::Complete)
      files.push_back(fs::path(path).parent_path());
  }
  document.watch.end(files, !hasFailed(document.report));
}

void Documents::workUntilReadable(int descriptor,
                                  llvm::function_ref<void(const std::string &)> done) {
  std::vector<pollfd> waits{{descriptor, POLLIN, 0}};
  // Edits that have queued up are all taken in before any work starts.
  for (poll(waits.data(), 1, 0); waits.front().revents == 0;) {
    noticeChangesOnDisk();
    startDue();
    startFigures();
    waits.resize(1);
    for (const auto &[path, document] : open)
      for (const std::optional<Worker> *worker :
           {&document.worker, &document.preview.worker, &document.figuresWorker})
        if (worker->has_value())
          waits.push_back({(*worker)->descriptor(), POLLIN, 0});
    poll(waits.data(), waits.size(), lookInterval.count());
    const auto resultOf = [&](std::optional<Worker> &worker) {
      return worker && waits.front().revents == 0 ? worker->advance() : std::nullopt;
    };
    for (auto &[path, document] : open) {
      if (const std::optional<WorkerResult> result = resultOf(document.worker)) {
        finish(path, document, *result);
        done(path);
      }
      if (const std::optional<WorkerResult> result = resultOf(document.preview.worker);
          result && finishPreview(document, *result))
        done(path);
      if (const std::optional<WorkerResult> result = resultOf(document.figuresWorker)) {
        document.figures = PartResult::from(*result).report;
        document.figuresWorker.reset();
      }
    }
  }
}

} // namespace warplint
