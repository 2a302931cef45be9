#include "lsp/Input.h"

namespace warplint {
namespace {

using llvm::lsp::ErrorCode;

/// LLVM's parser recurses, and has no limit of its own.
bool isTooDeep(llvm::StringRef json) {
  constexpr int deepest = 200;
  int depth = 0;
  bool isInString = false;
  for (size_t index = 0; index < json.size() && depth <= deepest; ++index) {
    const char one = json[index];
    if (one == '"')
      isInString = !isInString;
    else if (isInString)
      index += one == '\\' ? 1 : 0;
    else
      depth += (one == '[' || one == '{' ? 1 : 0) - (one == ']' || one == '}' ? 1 : 0);
  }
  return depth > deepest;
}

} // namespace

Input::Input(std::function<void()> waitForMessage,
             std::function<void(ErrorCode, std::string)> reject)
    : waitForMessage(std::move(waitForMessage)), reject(std::move(reject)) {
  // poll() cannot see what a buffer holds.
  setvbuf(stdin, nullptr, _IONBF, 0);
}

llvm::LogicalResult Input::readStandardMessage(std::string &json) {
  waitForMessage();
  if (failed(file.readMessage(json)))
    return llvm::failure();
  if (!llvm::json::isUTF8(json))
    json = llvm::json::fixUTF8(json);
  llvm::Expected<llvm::json::Value> message =
      isTooDeep(json) ? llvm::createStringError("it is nested too deeply")
                      : llvm::json::parse(json);
  if (!message) {
    reject(ErrorCode::ParseError, toString(message.takeError()));
    return llvm::failure();
  }
  // LLVM's transport would take any of these for the end of the session.
  const llvm::json::Object *fields = message->getAsObject();
  const bool isValid = fields != nullptr && fields->getString("jsonrpc") == "2.0" &&
                       (fields->getString("method") || fields->get("id") != nullptr);
  if (!isValid)
    reject(ErrorCode::InvalidRequest, "this is not a JSON-RPC 2.0 message");
  return llvm::success(isValid);
}

} // namespace warplint
