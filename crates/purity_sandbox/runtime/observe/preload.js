// Runs first in every Node process and worker of the observed command.

const { syncBuiltinESMExports } = require('node:module');
const { types } = require('node:util');
const vm = require('node:vm');
const { opaque } = require('../watch/heap');
const { hooks, switchTo } = require('../watch/monitor');
const { callHooks } = require('./calls');
const { watchModules, watchRealm } = require('./platform');
const { serveCopies, configureRunners } = require('./sources');

const allHooks = {
  ...hooks,
  ...callHooks,

  /**
   * A module's top level is charged to nobody, not even to a function that requires it.
   * @param {object} realm
   */
  loading(realm) {
    const importer = switchTo(undefined);
    watchRealm(realm);
    return importer;
  },

  loaded: switchTo,
};

/** @param {object} realm */
const provideHooks = (realm) =>
  Object.defineProperty(realm, '$purity', { value: allHooks, configurable: true, writable: true });

opaque.has = (object) => types.isProxy(object) || types.isModuleNamespaceObject(object);
provideHooks(globalThis);
vm.createContext = new Proxy(vm.createContext, {
  apply: (create, _, args) => provideHooks(Reflect.apply(create, vm, args)),
});
serveCopies();
configureRunners();
watchModules();
syncBuiltinESMExports();
