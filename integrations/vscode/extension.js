// Starts `purity server` for each folder of the workspace.

const { workspace } = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { activationEvents } = require('./package.json');

/** @type {LanguageClient[]} */
let clients = [];

/** @param {import('vscode').WorkspaceFolder} folder */
function clientFor(folder) {
  const settings = workspace.getConfiguration('purity', folder);
  const pattern = `${folder.uri.fsPath.replace(/[[\]{}*?]/g, '[$&]')}/**`;
  const languages = activationEvents.map((event) => event.replace('onLanguage:', ''));
  return new LanguageClient(
    'purity',
    { command: settings.get('path', 'purity'), args: ['server', ...settings.get('arguments', [])] },
    {
      workspaceFolder: folder,
      documentSelector: languages.map((language) => ({ scheme: 'file', language, pattern })),
      initializationOptions: { inlayHints: settings.get('inlayHints') },
    },
  );
}

async function deactivate() {
  await Promise.allSettled(clients.splice(0).map((client) => client.stop()));
}

async function restart() {
  await deactivate();
  clients = (workspace.workspaceFolders ?? []).map(clientFor);
  // A client tells the user itself if it cannot start.
  await Promise.allSettled(clients.map((client) => client.start()));
}

/** @param {import('vscode').ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('purity') && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate };
