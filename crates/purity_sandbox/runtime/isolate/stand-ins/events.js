// The core of `node:events`.

const { hooks } = require('../../watch/monitor');

class EventEmitter {
  /** @type {{ event: unknown, listener: Function, once: boolean }[]} */
  subscriptions = [];

  /**
   * @param {unknown} event
   * @param {Function} listener
   */
  on(event, listener, once = false) {
    hooks.mutate(this).subscriptions = [...this.subscriptions, { event, listener, once }];
    return this;
  }

  /**
   * @param {unknown} event
   * @param {Function} listener
   */
  once(event, listener) {
    return this.on(event, listener, true);
  }

  /**
   * @param {unknown} event
   * @param {Function} listener
   */
  off(event, listener) {
    hooks.mutate(this).subscriptions = this.subscriptions.filter(
      (each) => each.event !== event || each.listener !== listener,
    );
    return this;
  }

  /**
   * @param {unknown} event
   * @param {unknown[]} args
   */
  emit(event, ...args) {
    const due = this.subscriptions.filter((each) => each.event === event);
    for (const { listener, once } of due) {
      if (once) this.off(event, listener);
      listener.apply(this, args);
    }
    return due.length > 0;
  }
}

Object.assign(EventEmitter.prototype, {
  addListener: EventEmitter.prototype.on,
  removeListener: EventEmitter.prototype.off,
});

module.exports = Object.assign(EventEmitter, { EventEmitter });
