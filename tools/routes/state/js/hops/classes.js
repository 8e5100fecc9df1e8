// Hops through constructors, accessors, inheritance and static members.

const HOLDER = `class Holder { constructor(item) { this.item = item; } unwrap() { return this.item; } }`;

/** @type {import('../../types').Hops} */
module.exports = {
  'constructor-keeps': { top: [HOLDER], code: 'const OUT = new Holder(IN).unwrap(); NEXT' },
  'setter-getter': {
    top: ['class Slot { setItem(item) { this.item = item; return this; } getItem() { return this.item; } }'],
    code: 'const OUT = new Slot().setItem(IN).getItem(); NEXT',
  },
  'private-accessors': {
    top: ['class Vault { #item; set item(item) { this.#item = item; } get item() { return this.#item; } }'],
    code: 'const vault$ = new Vault(); vault$.item = IN; const OUT = vault$.item; NEXT',
  },
  'setter-acts': { top: ['class Sink$ { set item(OUT) { NEXT } }'], code: 'new Sink$().item = IN;' },
  subclass: {
    top: [HOLDER, 'class Job$ extends Holder { run() { const OUT = super.unwrap(); NEXT } }'],
    code: 'new Job$(IN).run();',
  },
  'template-method': {
    top: [
      'class Task { start(item) { this.step(item); } step() {} }',
      'class Task$ extends Task { step(OUT) { NEXT } }',
    ],
    code: 'new Task$().start(IN);',
  },
  collaborator: {
    top: [
      'class Service { constructor(worker) { this.worker = worker; } serve(item) { this.worker.work(item); } }',
      'class Worker$ { work(OUT) { NEXT } }',
    ],
    code: 'new Service(new Worker$()).serve(IN);',
  },
  'static-member': {
    top: ['class Shared$ { static item; static keep(item) { this.item = item; } }'],
    code: 'Shared$.keep(IN); const OUT = Shared$.item; NEXT',
  },
  'arrow-field': {
    top: ['class View$ { constructor(item) { this.item = item; } onClick = () => { const OUT = this.item; NEXT }; }'],
    code: 'const { onClick: click$ } = new View$(IN); click$();',
  },
  'anonymous-class': { code: 'new (class { constructor(OUT) { NEXT } })(IN);' },
  prototype: {
    top: [
      'function Legacy(item) { this.item = item; }',
      'Legacy.prototype.unwrap = function () { return this.item; };',
    ],
    code: 'const OUT = new Legacy(IN).unwrap(); NEXT',
  },
  'object-create': { code: 'const child$ = Object.create({ item: IN }); const OUT = child$.item; NEXT' },
  'iterable-class': {
    top: ['class Bag { items = []; add(item) { this.items.push(item); } *[Symbol.iterator]() { yield* this.items; } }'],
    code: 'const bag$ = new Bag(); bag$.add(IN); for (const OUT of bag$) { NEXT }',
  },
  'holder-beside-decoy': {
    first: true,
    top: [HOLDER],
    code: 'const kept$ = new Holder(IN); const spare$ = new Holder(MAKE).unwrap(); SPOIL const OUT = kept$.unwrap(); NEXT',
  },
};
