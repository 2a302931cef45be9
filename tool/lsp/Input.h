// LLVM's reader of messages, made to wait for analyses too and to survive what is not JSON-RPC.
#pragma once

#include <llvm/Support/LSP/Transport.h>

#include <functional>

namespace warplint {

class Input : public llvm::lsp::JSONTransportInput {
public:
  /// `waitForMessage` returns once standard input is readable; `reject` answers a malformed
  /// message.
  Input(std::function<void()> waitForMessage,
        std::function<void(llvm::lsp::ErrorCode, std::string)> reject);

  bool hasError() const override { return file.hasError(); }
  bool isEndOfInput() const override { return file.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &json) override {
    return readStandardMessage(json);
  }
  llvm::LogicalResult readStandardMessage(std::string &json) override;

private:
  llvm::lsp::JSONTransportInputOverFile file{stdin};
  std::function<void()> waitForMessage;
  std::function<void(llvm::lsp::ErrorCode, std::string)> reject;
};

} // namespace warplint
