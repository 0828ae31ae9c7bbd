const { workspace } = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration('naga-ts').get('path'), args: ['lsp'] };
  client = new LanguageClient('naga-ts', server, { documentSelector: [{ language: 'shade' }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
