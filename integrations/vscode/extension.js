// Starts `warplint lsp`. Everything else is the server's work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function deactivate() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

async function restart() {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("warplint");
  const server = { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] };
  client = new LanguageClient("warplint", server, {
    documentSelector: ["cuda-cpp", "cpp"].map((language) => ({ scheme: "file", language })),
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `'${server.command}' could not be started. Install warplint, or set 'warplint.path'.`);
  }
}

async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("warplint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("warplint")) {
        restart();
      }
    }));
  await restart();
}

module.exports = { activate, deactivate };
