const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("puzzle").get("command"), args: ["lsp"] };
  client = new LanguageClient("puzzle", "Puzzle", server, { documentSelector: [{ language: "puzzle" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
